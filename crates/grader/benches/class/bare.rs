//! The baseline: compile with the assignment's flags and run its cases, with no checks and no
//! containment.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use grader::assignment::Assignment;
use grader::judges::Case;
use grader::judges::tour::Task;
use rayon::prelude::*;

pub fn class(assignment: &Assignment, submissions: &[PathBuf], cases: &[Case], scratch: &Path) {
    submissions
        .par_iter()
        .with_max_len(1)
        .for_each(|submission| {
            let folder = scratch.join(submission.file_name().unwrap());
            let binary = folder.join("program");
            compile(assignment, submission, &folder, &binary);
            cases.iter().for_each(|case| run(&binary, case));
        });
}

/// `supplied` is a new folder, for the instructor's files.
pub fn compile(assignment: &Assignment, submission: &Path, supplied: &Path, binary: &Path) {
    fs::create_dir_all(supplied).unwrap();
    assignment
        .files_under("supplied/cpp")
        .iter()
        .for_each(|file| file.write_under(supplied).unwrap());
    let cpp = &assignment.languages["cpp"];
    let line = cpp
        .build
        .as_ref()
        .unwrap()
        .words()
        .join(" ")
        .replace("{tool} ", "")
        .replace("{standard}", &cpp.standards[0])
        .replace("{sources}", "KnightsTour.cpp tourboard.cpp")
        .replace("-o {program}", "");
    let mut compiler = Command::new("g++");
    compiler
        .current_dir(submission)
        .args(line.split_whitespace())
        .arg("-I")
        .arg(supplied)
        .arg("-o")
        .arg(binary);
    assert!(compiler.status().unwrap().success());
}

pub fn run(binary: &Path, case: &Case) {
    let (puzzle, limit) = match case.task.get() {
        Some(&(Task::Solve(puzzle) | Task::Backtrack(puzzle) | Task::Refuse(puzzle))) => {
            (puzzle, None)
        }
        Some(&Task::Attempt(puzzle, limit)) => (puzzle, Some(limit)),
        _ => return,
    };
    let mut child = Command::new(binary)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let input = format!(
        "{}\n{}\n{}\n",
        puzzle.size.rows, puzzle.size.cols, puzzle.start
    );
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    if let Some(limit) = limit {
        let start = Instant::now();
        while child.try_wait().unwrap().is_none() && start.elapsed() < limit {
            thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
    }
    child.wait().unwrap();
}
