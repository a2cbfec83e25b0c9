//! The wording around boards, and which of it says that there is no tour.

use std::fs;

use grader::judges::tour::Puzzle;
use grader::transcript::{Remark, read};

use crate::printing::{Path, outcome};

#[test]
fn remarks_are_split_masked_and_placed() {
    let puzzle = Puzzle::new(5, 5, 0, 0);
    let path = Path::solving(puzzle);
    let output = format!(
        "Hello. Rows: Start (0-4): {}No tour in 0.25 s!\nError 12\nHello.\n",
        path.plain()
    );
    let remarks = read(output.as_bytes(), puzzle.size).remarks;
    let those = |wanted: fn(&Remark) -> bool| {
        Vec::from_iter(remarks.iter().filter(|r| wanted(r)).map(|r| &*r.masked))
    };
    assert_eq!(
        those(|_| true),
        [
            "hello.",
            "rows:",
            "start (##):",
            "no tour in # s!",
            "error #"
        ]
    );
    assert_eq!(
        those(|remark| remark.beside_board),
        ["start (##):", "no tour in # s!"]
    );
    assert_eq!(those(|remark| remark.denial), ["no tour in # s!"]);
    assert_eq!(those(|remark| remark.error), ["error #"]);
}

#[test]
fn a_denial_survives_a_spin_at_the_end_of_input() {
    let output = format!(
        "Start: {}No tour.\n{}",
        "tried 5\n".repeat(500),
        "Again? Invalid choice 7. ".repeat(500)
    );
    assert_eq!(outcome(output, Puzzle::new(4, 4, 0, 0)), "no-tour");
}

#[track_caller]
fn assert_each_line_is(file: &str, wanted: &str) {
    let lines = fs::read_to_string(crate::support::repo("fixtures/transcripts/wording").join(file))
        .unwrap();
    let judged = |line: &str| {
        outcome(
            format!("Rows: Columns: Start: {line}\n"),
            Puzzle::new(4, 4, 0, 0),
        )
    };
    let misread: Vec<&str> = lines
        .lines()
        .filter(|line| judged(line) != wanted)
        .collect();
    assert!(
        lines.lines().count() > 50 && misread.is_empty(),
        "not {wanted}: {misread:#?}"
    );
}

#[test]
fn denials_are_recognised() {
    assert_each_line_is("denials.txt", "no-tour");
}

#[test]
fn other_wording_is_no_denial() {
    assert_each_line_is("not-denials.txt", "unreadable");
    let banner = "Small boards have no tour.\nRows: Columns: Start: ";
    assert_eq!(outcome(banner, Puzzle::new(4, 4, 0, 0)), "unreadable");
}
