//! What the grader types into a harness, and how the harness responds.
//!
//! A request is a name and two numbers, and `end 0 0` follows the last. For each, the harness
//! prints `@@call` and the code that it is about to run, and then `@@answer` and the outcome.

use super::call::Call;
use super::expected::{self, Expected, NEVER_SET, Step};
use crate::text::{one_line, pattern};

/// A terminal takes lines of a limited length: 1024 bytes on macOS.
const REQUESTS_TO_A_LINE: usize = 40;
const LONGEST_RESPONSE: usize = 200;

/// Has each board made in memory that is zeroed. It gets no response, and a harness may ignore it.
pub const ZEROS: &str = "zeros 0 0";

// What the C++ harness otherwise puts in each `int` of that memory.
pattern!(UNSET = r"\b99\b");

pub struct Response {
    /// The call as the student would write it.
    pub code: String,
    /// What the class printed during the call.
    pub printed: Vec<u8>,
    /// Missing if the call never returned.
    pub answer: Option<String>,
    /// The square that it returned as well, if the harness says.
    pub square: Option<String>,
}

/// The lines that make a harness carry out a task.
pub fn input(calls: &[Call]) -> Vec<String> {
    let mut all: Vec<String> = expected::steps(calls).iter().flat_map(requests).collect();
    all.push("end 0 0".into());
    all.chunks(REQUESTS_TO_A_LINE)
        .map(|line| line.join(" "))
        .collect()
}

pub fn requests(step: &Step) -> Vec<String> {
    let name = step.call.name();
    match (step.call, &step.expected) {
        (Call::Squares, Expected::Board(board)) => board
            .size()
            .squares()
            .map(|square| format!("{name} {} {}", square.x, square.y))
            .collect(),
        (Call::New(rows, cols), _) => vec![format!("{name} {rows} {cols}")],
        (Call::Number(x, y) | Call::Place(x, y) | Call::Legal(x, y) | Call::Move(x, y), _) => {
            vec![format!("{name} {x} {y}")]
        }
        _ => vec![format!("{name} 0 0")],
    }
}

/// `output` is what came of these `calls`.
pub fn responses(calls: &[Call], output: &[u8]) -> Vec<Response> {
    // Only on a long path can 99 be a right answer.
    let moves = calls.iter().filter(|call| matches!(call, Call::Move(..)));
    let unset = if moves.count() < 98 { NEVER_SET } else { "$0" };
    let mut responses: Vec<Response> = Vec::new();
    for line in output.split_inclusive(|byte| *byte == b'\n') {
        if let Some(code) = line.strip_prefix(b"@@call ") {
            responses.push(Response {
                code: text(code),
                printed: Vec::new(),
                answer: None,
                square: None,
            });
        } else if let Some(response) = responses
            .last_mut()
            .filter(|response| response.answer.is_none())
        {
            if let Some(answer) = line.strip_prefix(b"@@answer ") {
                response.answer = Some(UNSET.replace_all(&text(answer), unset).into());
            } else if let Some(square) = line.strip_prefix(b"@@square ") {
                response.square = Some(text(square));
            } else {
                response.printed.extend(line);
            }
        }
    }
    responses
}

fn text(bytes: &[u8]) -> String {
    one_line(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_RESPONSE)]).trim())
}

/// A harness's output for a person: each call with its answer, and then whatever it printed.
pub fn readable(calls: &[Call], output: &[u8]) -> Vec<u8> {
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
