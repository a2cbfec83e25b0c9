//! Compares the class's answer to one call with the correct answer. `finding` calls this module for
//! each step of a sequence, and the student sees the message that it writes about the first
//! difference.

use tourboard::{MAX_SIDE, Point, Size, TourBoard};

use super::call::BoardCall;
use super::expected::{ACCEPTED, CallStep, ExpectedAnswer, NEVER_SET, NONE, REFUSED};
use super::settings::CallsJudge;
use crate::judges::board_class::protocol::HarnessResponse;
use crate::judges::board_class::{moves, picture};
use crate::judges::diff::diff;
use crate::results::{Bug, Finding, Verdict};

/// Returns a finding if the class answered this step wrongly, or `None` if it answered correctly.
/// `responses` must have an answered response for each of the step's requests.
pub fn difference(
    judge: &CallsJudge,
    step: &CallStep,
    responses: &[HarnessResponse],
) -> Option<Finding> {
    let mut finding = of_step(judge, step, responses).or_else(|| of_square(step, &responses[0]))?;
    let mut answers = responses
        .iter()
        .filter_map(|response| response.answer.as_ref());
    if answers.any(|answer| answer.contains(NEVER_SET)) {
        // Memory outside the board need not be initialised. If the class read it, the bug is a
        // missing bounds check, and not a missing initialisation.
        let is_off_the_board =
            matches!(&step.expected, ExpectedAnswer::Answer(none, _) if none == NONE);
        finding.bug = (!is_off_the_board).then_some(Bug::NeverSet);
        finding.add_detail(&format!("`{NEVER_SET}` means a value that was never set."));
    }
    Some(finding)
}

fn of_step(judge: &CallsJudge, step: &CallStep, responses: &[HarnessResponse]) -> Option<Finding> {
    let response = responses.first()?;
    let (code, answer) = (&response.code, response.answer.as_deref()?);
    match &step.expected {
        ExpectedAnswer::Answer(expected, _) if answer == expected => None,
        ExpectedAnswer::Answer(expected, reason) => {
            let reason = reason
                .as_ref()
                .filter(|_| expected == NONE || !answer.contains(NEVER_SET))
                .map_or(String::new(), |reason| format!(": {reason}"));
            Some(wrong(format!(
                "`{code}` should be {}, but is {}{reason}",
                describe_answer(expected),
                describe_answer(answer)
            )))
        }
        ExpectedAnswer::Moves => moves::difference(&format!("`{code}`"), &pairs(answer)),
        ExpectedAnswer::Board(board) if step.call == BoardCall::Print => {
            of_printing(judge, board, response)
        }
        ExpectedAnswer::Board(board) => of_squares(board, responses),
        ExpectedAnswer::RefusedOrCut => None,
        ExpectedAnswer::WithinLimit => {
            let is_within = pairs(answer)
                .first()
                .is_some_and(|sides| sides.x.max(sides.y) <= MAX_SIDE as i32);
            (!is_within).then(|| {
                wrong(format!(
                    "`{code}` is {answer}, but a board must not have more than {MAX_SIDE} rows or \
                     {MAX_SIDE} columns"
                ))
            })
        }
    }
}

/// Returns a finding if a move or an undo returned the wrong square.
fn of_square(step: &CallStep, response: &HarnessResponse) -> Option<Finding> {
    let (expected, square) = (step.returns?.to_string(), response.square.as_ref()?);
    let code = &response.code;
    let message = format!("`{code}` should return {expected}, but returns {square}");
    (expected != *square).then(|| wrong(message).with_bug(Bug::WrongReturn))
}

fn wrong(message: String) -> Finding {
    Finding::new(Verdict::Invalid, message)
}

/// Returns the harness's answer in words that suit both C++ and Rust students.
fn describe_answer(answer: &str) -> &str {
    match answer {
        ACCEPTED => "accepted (true, or Ok)",
        REFUSED => "rejected (false, or Err)",
        NONE => "nothing (-1, or None)",
        NEVER_SET => "the value of a variable that was never initialised",
        other => other,
    }
}

/// Parses the points in text such as `(2, 1) (1, 2)`.
fn pairs(answer: &str) -> Vec<Point> {
    answer
        .split_inclusive(')')
        .filter_map(|pair| pair.parse().ok())
        .collect()
}

/// Returns a finding if any square's visit number differs from its number on `board`.
fn of_squares(board: &TourBoard, responses: &[HarnessResponse]) -> Option<Finding> {
    let size = board.size();
    let expected: Vec<String> = size
        .squares()
        .map(|square| board.visit_number(square).unwrap_or(0).to_string())
        .collect();
    let answered: Vec<String> = responses
        .iter()
        .filter_map(|response| response.answer.clone())
        .collect();
    let first = (0..expected.len()).find(|&index| expected[index] != answered[index])?;
    let message = format!(
        "`{}` should be {}, but is {}",
        responses[first].code,
        expected[first],
        describe_answer(&answered[first])
    );
    let picture = diff(&drawn(&expected, size), &drawn(&answered, size));
    let mut finding = wrong(message);
    // `NONE` means "off the board", and no square can store it. So the bug is in the bounds check
    // of the method that reads a square, and not in an earlier move.
    finding.bug = (answered[first] == NONE).then_some(Bug::WrongEdges);
    Some(finding.with_detail(format!(
        "The number on each square, with (0, 0) at the bottom left:\n{picture}"
    )))
}

fn drawn(cells: &[String], size: Size) -> String {
    let mut text = String::new();
    for row in cells.chunks(size.cols).rev() {
        text.extend(row.iter().map(|cell| format!(" {cell:>3}")));
        text.push('\n');
    }
    text
}

fn of_printing(
    judge: &CallsJudge,
    board: &TourBoard,
    response: &HarnessResponse,
) -> Option<Finding> {
    let finding = picture::difference(&response.printed, board, judge.either_way_up)?;
    Some(Finding {
        message: format!("`{}` {}", response.code, finding.message),
        ..finding
    })
}
