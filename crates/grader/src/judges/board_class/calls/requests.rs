//! Writes the input for the harness (the grader's test code) of the `calls` judge, and cleans up
//! the harness's responses so that they can be shown to a student.
//!
//! The input is a list of requests. Each request is a name and two numbers, such as `move 2 1`, and
//! `end 0 0` follows the last.

use super::call::BoardCall;
use super::expected::{self, CallStep, ExpectedAnswer, NEVER_SET};
use crate::judges::board_class::protocol::{self, HarnessResponse};
use crate::text::{one_line, pattern};

/// The number of requests on each line of input. A terminal limits the length of a line: on macOS,
/// to 1024 bytes.
const REQUESTS_TO_A_LINE: usize = 40;
const LONGEST_RESPONSE: usize = 200;

/// A request that tells the harness to create each board in memory that is filled with zeros. It
/// gets no response, and a harness may ignore it.
pub const ZEROS: &str = "zeros 0 0";

// Matches 99, the value that the C++ harness puts in each `int` of a new board's memory unless it
// is sent `ZEROS`. An answer of 99 shows that the class never initialised the value.
pattern!(UNSET = r"\b99\b");

/// Returns the lines of input that tell the harness to make these calls.
pub fn input(calls: &[BoardCall]) -> Vec<String> {
    let mut all: Vec<String> = expected::steps(calls).iter().flat_map(for_step).collect();
    all.push("end 0 0".into());
    all.chunks(REQUESTS_TO_A_LINE)
        .map(|line| line.join(" "))
        .collect()
}

/// Returns the requests for one step. `Squares` needs a request for each square, and every other
/// call needs one request.
pub fn for_step(step: &CallStep) -> Vec<String> {
    let name = step.call.name();
    match (step.call, &step.expected) {
        (BoardCall::Squares, ExpectedAnswer::Board(board)) => board
            .size()
            .squares()
            .map(|square| format!("{name} {} {}", square.x, square.y))
            .collect(),
        (BoardCall::New(rows, cols), _) => vec![format!("{name} {rows} {cols}")],
        (
            BoardCall::Number(x, y)
            | BoardCall::Place(x, y)
            | BoardCall::Legal(x, y)
            | BoardCall::Move(x, y),
            _,
        ) => {
            vec![format!("{name} {x} {y}")]
        }
        _ => vec![format!("{name} 0 0")],
    }
}

/// Parses `output`, which the harness printed for `calls`. In answers, the value that fills
/// uninitialised memory is replaced by [`NEVER_SET`].
pub fn responses(calls: &[BoardCall], output: &[u8]) -> Vec<HarnessResponse> {
    // After 98 or more moves, 99 can be a real visit number, so it is not replaced.
    let moves = calls
        .iter()
        .filter(|call| matches!(call, BoardCall::Move(..)));
    let unset = if moves.count() < 98 { NEVER_SET } else { "$0" };
    let mut responses = protocol::responses(output);
    for response in &mut responses {
        response.code = tidied(&response.code);
        response.square = response.square.as_deref().map(tidied);
        response.answer = (response.answer.as_deref())
            .map(|answer| UNSET.replace_all(&tidied(answer), unset).into());
    }
    responses
}

fn tidied(text: &str) -> String {
    one_line(&text[..text.floor_char_boundary(LONGEST_RESPONSE)])
}

/// Rewrites the harness's output for a person to read: each call with its answer, followed by
/// anything that the call printed.
pub fn readable(calls: &[BoardCall], output: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for response in responses(calls, output) {
        text.extend(
            format!(
                "{} → {}\n",
                response.code,
                response.answer.as_deref().unwrap_or("no answer")
            )
            .bytes(),
        );
        if !response.printed.trim_ascii().is_empty() {
            text.extend(response.printed.trim_ascii_end());
            text.push(b'\n');
        }
    }
    text
}
