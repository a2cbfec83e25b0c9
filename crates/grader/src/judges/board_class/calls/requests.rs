//! What the grader types into the harness, and how its responses are tidied for a person.
//!
//! A request is a name and two numbers, and `end 0 0` follows the last.

use super::call::BoardCall;
use super::expected::{self, CallStep, ExpectedAnswer, NEVER_SET};
use crate::judges::board_class::protocol::{self, HarnessResponse};
use crate::text::{one_line, pattern};

/// A terminal takes lines of a limited length: 1024 bytes on macOS.
const REQUESTS_TO_A_LINE: usize = 40;
const LONGEST_RESPONSE: usize = 200;

/// Has each board made in memory that is zeroed. It gets no response, and a harness may ignore it.
pub const ZEROS: &str = "zeros 0 0";

// What the C++ harness otherwise puts in each `int` of that memory.
pattern!(UNSET = r"\b99\b");

/// The lines that make a harness carry out a task.
pub fn input(calls: &[BoardCall]) -> Vec<String> {
    let mut all: Vec<String> = expected::steps(calls).iter().flat_map(for_step).collect();
    all.push("end 0 0".into());
    all.chunks(REQUESTS_TO_A_LINE)
        .map(|line| line.join(" "))
        .collect()
}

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

/// `output` is what came of these `calls`.
pub fn responses(calls: &[BoardCall], output: &[u8]) -> Vec<HarnessResponse> {
    // Only on a long path can 99 be a right answer.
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

/// A harness's output for a person: each call with its answer, and then whatever it printed.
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
