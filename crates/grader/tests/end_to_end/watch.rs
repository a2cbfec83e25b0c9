//! Tests `check --watch` in a real terminal of 80 columns and 24 rows.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::support::{assert_contains, copy_folder, have, repo, write};

struct Terminal {
    child: Child,
    lines: Receiver<String>,
}

impl Terminal {
    /// Starts the watch. The `script` program gives it a terminal, and passes on its input and
    /// output.
    fn watching(folder: &Path) -> Self {
        let command =
            r#"stty rows 24 cols 80; "$GRADER" check knights-tour . --watch --no-repair; stty -a"#;
        let mut child = Command::new("script")
            .args(["-qec", command, "/dev/null"])
            .envs([
                ("GRADER", env!("CARGO_BIN_EXE_grader")),
                ("GRADER_CACHE", ""),
                ("SHELL", "/bin/sh"),
                ("NO_COLOR", "1"),
                ("TERM", "xterm"),
            ])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let shown = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            shown
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    fn press(&mut self, key: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(key.as_bytes())
            .unwrap();
    }

    /// The next whole screen that has this text.
    #[track_caller]
    fn screen_with(&self, wanted: &str) -> String {
        let mut screen = String::new();
        loop {
            let line = self
                .lines
                .recv_timeout(Duration::from_secs(120))
                .expect(&screen);
            screen += &(line.trim_end().to_owned() + "\n");
            screen = screen.rsplit("\x1b[2J").next().unwrap().into();
            if line.contains("q quit") && screen.contains(wanted) {
                return screen;
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn the_first_fix_fits_the_screen_and_keys_show_the_rest() {
    if !have("script") || !have("g++") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repo("fixtures/solutions/knights-tour/cpp"), folder.path());
    let main = folder.path().join("KnightsTour.cpp");
    let right = std::fs::read_to_string(&main).unwrap();
    write(&main, right.replace("board.undo();", ""));
    let mut terminal = Terminal::watching(folder.path());

    let first = terminal.screen_with("Fix this first");
    assert!(first.lines().count() < 24, "{first}");
    assert!(
        first.lines().all(|line| line.chars().count() <= 80),
        "{first}"
    );
    assert_contains(&first, "Undoing a move: KnightsTour.cpp, line");
    terminal.press("w");
    terminal.screen_with("search.html");
    assert!(folder.path().join("search.html").is_file());
    terminal.press("l");
    terminal.screen_with("Failing");
    terminal.press("r");
    terminal.screen_with("No test case was fixed or broken");
    terminal.press("h");
    terminal.screen_with("Fix this first");
    write(&main, right);
    assert_contains(&terminal.screen_with("Your last save fixed"), "100 / 100");

    terminal.press("q");
    let settings = String::from_iter(terminal.lines.iter());
    assert!(
        settings.contains(" icanon") && settings.contains(" echo "),
        "{settings}"
    );
}
