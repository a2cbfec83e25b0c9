//! Classes of correct submissions, no two alike.

use std::fs;
use std::path::{Path, PathBuf};

use grader::judges::Dice;
use tourboard::{MOVES, Move};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");

/// The handout's three files and its search, each with its own order of moves and width of column.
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

/// One file each, with a search that is quick on 8x8.
pub fn c_class(folder: &Path, count: usize) -> Vec<PathBuf> {
    let source = fs::read_to_string(format!("{FIXTURES}/benchmark/tour.c")).unwrap();
    class(folder, count, |number, submission| {
        let source = with_moves(&source, number, |step| {
            format!("{{{}, {}}}", step.x, step.y)
        });
        fs::write(submission.join("tour.c"), source).unwrap();
    })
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
    let mut moves = MOVES;
    Dice::new(&number.to_string()).shuffle(&mut moves);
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
