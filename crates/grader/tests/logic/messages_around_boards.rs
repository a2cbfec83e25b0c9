//! Tests how the text around a board is read, and which sentences count as saying that there is no
//! tour.

use crate::solvers::solve;

use crate::scripts::printing;
use crate::support::repo;
use grader::assignment::Assignment;
use grader::judges::{Input, ScriptedRunner};
use grader::sandbox::Ending;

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

/// Returns the verdict for an otherwise correct solver that prints `output` for 4x4, on a system
/// that cannot report when it reads.
fn as_graded(output: &str, assignment: &Assignment) -> String {
    let case = assignment.case_named("4x4@0,0").unwrap();
    let mut program =
        ScriptedRunner::new(|input: &Input, _| match input.lines.join(" ").as_str() {
            "4 4 (0, 0)" => printing(output, Ending::Exited(0)),
            _ => solve("as-in-the-handout", input),
        });
    let judgement = assignment.judge_program(&mut program, &[case]).unwrap();
    judgement.cases[0].result.finding.verdict.to_string()
}

/// Checks that both `verify` and grading give each output the `wanted` verdict.
#[track_caller]
fn assert_each_is(outputs: &[String], wanted: &str) {
    let assignment = Assignment::built_in("knights-tour").unwrap();
    let mut misread = Vec::new();
    for output in outputs {
        let verdicts = [
            outcome(output, Puzzle::new(4, 4, 0, 0)),
            as_graded(output, &assignment),
        ];
        if verdicts != [wanted; 2] {
            misread.push((output, verdicts));
        }
    }
    assert!(misread.is_empty(), "not {wanted}: {misread:#?}");
}

#[track_caller]
fn assert_each_line_is(file: &str, wanted: &str) {
    let lines = fs::read_to_string(repo("fixtures/transcripts/wording").join(file)).unwrap();
    let outputs: Vec<String> = lines
        .lines()
        .map(|line| format!("Rows: Columns: Start: {line}\n"))
        .collect();
    assert!(outputs.len() > 50);
    assert_each_is(&outputs, wanted);
}

#[test]
fn denials_are_recognised() {
    assert_each_line_is("denials.txt", "no-tour");
}

#[test]
fn other_wording_is_no_denial() {
    assert_each_line_is("not-denials.txt", "unreadable");
    let banner = "Small boards have no tour.\nRows: Columns: Start: ";
    assert_each_is(&[banner.into()], "unreadable");
}

#[test]
fn the_last_claim_stands() {
    assert_each_is(&["No tour found.\nA tour exists.\n".into()], "unreadable");
    let denials = [
        "A tour exists.\nNo tour found.\n",
        "No tour found.\nA tour exists only on larger boards.\n",
        "No tour found.\nA tour exists from other squares.\n",
    ];
    assert_each_is(&denials.map(String::from), "no-tour");
}

#[test]
fn a_sentence_is_not_a_board_with_one_row() {
    let output = "There is no tour of a 4 x 1 board.\n";
    assert_eq!(outcome(output, Puzzle::new(4, 1, 0, 3)), "no-tour");
}
