//! Generates classes of submissions that all differ. The submissions are correct, except where a
//! function says otherwise.

use std::fs;
use std::path::{Path, PathBuf};

use grader::judges::SeededRandom;
use tourboard::{MOVES, Move};

use crate::sample_slips;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

/// Writes C++ submissions that follow the handout. Each has its own order of moves and column
/// width.
pub fn cpp_class(folder: &Path, count: usize) -> Vec<PathBuf> {
    class(folder, count, |number, submission| {
        for name in ["tourboard.h", "tourboard.cpp", "KnightsTour.cpp"] {
            let source =
                fs::read_to_string(format!("{FIXTURES}/class/handout-order/{name}")).unwrap();
            let source = with_moves(&source, number, |step| format!("Move{step}"));
            fs::write(
                submission.join(name),
                source.replace("setw(4)", &format!("setw({})", 3 + number % 4)),
            )
            .unwrap();
        }
    })
}

/// Writes C submissions of one file each, whose search is quick on 8x8.
pub fn c_class(folder: &Path, count: usize) -> Vec<PathBuf> {
    let source = fs::read_to_string(format!("{FIXTURES}/benchmark/tour.c")).unwrap();
    class(folder, count, |number, submission| {
        let source = with_moves(&source, number, |step| {
            format!("{{{}, {}}}", step.x, step.y)
        });
        fs::write(submission.join("tour.c"), source).unwrap();
    })
}

pub fn java_class(folder: &Path, count: usize) -> Vec<PathBuf> {
    let source = fs::read_to_string(format!("{FIXTURES}/languages/java/Solver.java")).unwrap();
    class(folder, count, |number, submission| {
        let moves = shuffled_moves(number).map(|step| format!("{{{}, {}}}", step.x, step.y));
        let source = with_line(&source, "MOVES = ", &format!("{{{}}};", moves.join(", ")));
        fs::write(submission.join("Solver.java"), source).unwrap();
    })
}

pub fn python_class(folder: &Path, count: usize) -> Vec<PathBuf> {
    let original = Path::new(FIXTURES).join("languages/python");
    let source = fs::read_to_string(original.join("search.py")).unwrap();
    class(folder, count, |number, submission| {
        let moves = shuffled_moves(number).map(|step| step.to_string());
        let source = with_line(&source, "MOVES = ", &format!("[{}]", moves.join(", ")));
        fs::write(submission.join("search.py"), source).unwrap();
        fs::copy(original.join("tour.py"), submission.join("tour.py")).unwrap();
    })
}

/// Like [`cpp_class`], but every third submission has one of the sample one-line bugs. The bugs are
/// picked evenly from all batches.
pub fn cpp_class_with_slips(folder: &Path, count: usize) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for batch in crate::batches("slips") {
        let solvers = sample_slips::read(&batch)
            .into_iter()
            .filter(|slip| slip.assignment == "knights-tour" && slip.program.starts_with("cpp-"));
        all.extend(solvers.map(|slip| (slip, batch.clone())));
    }
    let submissions = cpp_class(folder, count);
    let chosen = all.iter().step_by(all.len() / (count / 3));
    for (submission, (slip, batch)) in submissions.iter().skip(1).step_by(3).zip(chosen) {
        fs::remove_dir_all(submission).unwrap();
        slip.write(batch, submission);
    }
    submissions
}

/// Replaces the rest of the line after `start`.
fn with_line(source: &str, start: &str, rest: &str) -> String {
    let (before, after) = source.split_once(start).unwrap();
    format!(
        "{before}{start}{rest}\n{}",
        after.split_once('\n').unwrap().1
    )
}

fn shuffled_moves(number: usize) -> [Move; 8] {
    let mut moves = MOVES;
    SeededRandom::new(&number.to_string()).shuffle(&mut moves);
    moves
}

fn class(folder: &Path, count: usize, write: impl Fn(usize, &Path)) -> Vec<PathBuf> {
    let submission = |number| {
        let submission = folder.join(format!("student-{number:04}"));
        fs::create_dir_all(&submission).unwrap();
        write(number, &submission);
        submission
    };
    (0..count).map(submission).collect()
}

/// Signs the source with its number, and shuffles its array of moves if it has one.
fn with_moves(source: &str, number: usize, spell: impl Fn(Move) -> String) -> String {
    let moves = shuffled_moves(number);
    let shuffled = source.split_once("] = {").and_then(|(before, rest)| {
        Some(format!(
            "{before}] = {{{}}};{}",
            moves.map(spell).join(", "),
            rest.split_once("};")?.1
        ))
    });
    format!(
        "// Student {number}\n{}",
        shuffled.as_deref().unwrap_or(source)
    )
}
