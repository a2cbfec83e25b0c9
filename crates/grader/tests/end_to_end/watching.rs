//! Runs `check --watch` with its output in a pipe, and reads the scores that it prints.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

pub struct Watching(Child, Receiver<String>);

impl Watching {
    /// `grader` is the command that starts the grader in the student's folder.
    pub fn start(grader: &mut Command) -> Self {
        grader
            .args(["check", "--watch"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = grader.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let (sender, scores) = mpsc::channel();
        thread::spawn(move || {
            lines
                .filter(|line| line.starts_with("Score"))
                .try_for_each(|line| sender.send(line))
        });
        Self(child, scores)
    }

    pub fn next_score(&self) -> String {
        self.1
            .recv_timeout(Duration::from_secs(120))
            .expect("another check")
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
