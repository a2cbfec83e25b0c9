//! Implements the baseline: a loop that compiles each submission and runs its test cases, with no
//! checks and no sandbox. Its commands and its time limit on 8x8 are fixed here, so that the
//! baseline stays the same when the built-in assignment changes.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use grader::assignment::Assignment;
use grader::judges::Case;
use grader::judges::tour::TourTask;
use rayon::prelude::*;

/// The time for each of the two starts on 8x8.
const GOAL_TIME: Duration = Duration::from_millis(500);
const CASE_TIME: Duration = Duration::from_secs(10);

/// The shell commands that build and run a submission in its own folder.
pub struct Commands {
    pub build: &'static str,
    pub run: &'static str,
}

pub const CPP: Commands = Commands {
    build: "g++ -std=gnu++17 -O2 -I. *.cpp -o program",
    run: "./program",
};
pub const JAVA: Commands = Commands {
    build: "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -d . *.java",
    run: "java -XX:+UseSerialGC course.tour.Solver",
};
pub const PYTHON: Commands = Commands {
    build: "true",
    run: "python3 tour.py",
};

/// The time that the loop spent on each kind of work, added up over its cores.
#[derive(Default)]
pub struct Shares {
    pub compiling: Duration,
    pub cases: Duration,
    pub goal: Duration,
}

/// Runs the baseline on a class, using copies in `scratch`. A submission's remaining test cases are
/// skipped after one that never ends.
pub fn class(
    assignment: &Assignment,
    commands: &Commands,
    submissions: &[PathBuf],
    cases: &[Case],
    scratch: &Path,
) -> Shares {
    let run_line = run_line(commands);
    let each = submissions.par_iter().with_max_len(1).map(|submission| {
        let folder = scratch.join(submission.file_name().unwrap());
        let (start, mut shares) = (Instant::now(), Shares::default());
        let builds = compile(assignment, commands, submission, &folder);
        shares.compiling = start.elapsed();
        for case in cases.iter().filter(|_| builds) {
            let start = Instant::now();
            let has_ended = run(&run_line, &folder, case);
            match case.task.get() {
                Some(TourTask::Attempt(..)) => shares.goal += start.elapsed(),
                _ => shares.cases += start.elapsed(),
            }
            if !has_ended && start.elapsed() >= CASE_TIME {
                break;
            }
        }
        shares
    });
    each.reduce(Shares::default, |first, second| Shares {
        compiling: first.compiling + second.compiling,
        cases: first.cases + second.cases,
        goal: first.goal + second.goal,
    })
}

/// Returns the command that runs a submission. For Python it names the real interpreter, because a
/// shim such as pyenv's would add time to every run.
pub fn run_line(commands: &Commands) -> Vec<String> {
    let mut words = Vec::from_iter(commands.run.split(' ').map(String::from));
    if words[0] == "python3" {
        let asked = Command::new("python3")
            .args(["-c", "import sys; print(sys.executable)"])
            .output();
        words[0] = String::from_utf8(asked.unwrap().stdout)
            .unwrap()
            .trim()
            .into();
    }
    words
}

/// Copies the submission into `folder`, and builds it there.
pub fn compile(
    assignment: &Assignment,
    commands: &Commands,
    submission: &Path,
    folder: &Path,
) -> bool {
    for file in assignment.files_under("supplied/cpp") {
        file.write_under(folder).unwrap();
    }
    for file in fs::read_dir(submission).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", commands.build]).current_dir(folder);
    shell.output().unwrap().status.success()
}

/// Returns whether the program ended in time.
pub fn run(line: &[String], folder: &Path, case: &Case) -> bool {
    let (puzzle, limit) = match case.task.get() {
        Some(
            &(TourTask::Solve(puzzle) | TourTask::Backtrack(puzzle) | TourTask::Refuse(puzzle)),
        ) => (puzzle, CASE_TIME),
        Some(&TourTask::Attempt(puzzle, _)) => (puzzle, GOAL_TIME),
        _ => return true,
    };
    let mut child = Command::new(&line[0])
        .args(&line[1..])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let input = format!(
        "{}\n{}\n{}\n",
        puzzle.size.rows, puzzle.size.cols, puzzle.start
    );
    // A faulty program may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    // Standard error closes when the program ends, so reading it to the end detects that without
    // polling.
    let (mut errors, (sender, ended)) = (child.stderr.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || sender.send(std::io::copy(&mut errors, &mut std::io::sink())));
    let has_ended = ended.recv_timeout(limit).is_ok();
    child.kill().unwrap();
    child.wait().unwrap();
    has_ended
}
