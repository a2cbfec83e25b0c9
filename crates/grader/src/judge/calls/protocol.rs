//! What the grader types into a harness, and how the harness replies.
//!
//! A request is a name and two numbers, and `end 0 0` follows the last. For each, the harness prints
//! `@@call` and the code that it is about to run, and then `@@answer` and the outcome.

use super::expected::{self, Expected, Step};
use crate::assignment::calls::{Call, Task};
use crate::text::one_line;

pub const ACCEPTED: &str = "accepted";
pub const REFUSED: &str = "refused";
pub const NONE: &str = "none";
pub const DONE: &str = "done";

/// A terminal takes lines of a limited length: 1024 bytes on macOS.
const REQUESTS_TO_A_LINE: usize = 40;
const LONGEST_REPLY: usize = 200;

pub struct Reply {
    /// The call as the student would write it.
    pub code: String,
    /// What the class printed during the call.
    pub printed: Vec<u8>,
    /// Missing if the call never returned.
    pub answer: Option<String>,
}

/// The lines that make a harness carry out a task.
pub fn input(task: &Task) -> Vec<String> {
    let mut all: Vec<String> = expected::steps(task).iter().flat_map(requests).collect();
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

pub fn replies(output: &[u8]) -> Vec<Reply> {
    let text = |bytes: &[u8]| {
        one_line(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_REPLY)]).trim())
    };
    let mut replies: Vec<Reply> = Vec::new();
    for line in output.split_inclusive(|byte| *byte == b'\n') {
        if let Some(code) = line.strip_prefix(b"@@call ") {
            replies.push(Reply {
                code: text(code),
                printed: Vec::new(),
                answer: None,
            });
        } else if let Some(reply) = replies.last_mut().filter(|reply| reply.answer.is_none()) {
            match line.strip_prefix(b"@@answer ") {
                Some(answer) => reply.answer = Some(text(answer)),
                None => reply.printed.extend(line),
            }
        }
    }
    replies
}

/// A harness's output for a person: each call with its answer, and then whatever it printed.
pub fn readable(output: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for reply in replies(output) {
        text.extend(
            format!(
                "{} → {}\n",
                reply.code,
                reply.answer.as_deref().unwrap_or("no answer")
            )
            .bytes(),
        );
        if !reply.printed.trim_ascii().is_empty() {
            text.extend(reply.printed.trim_ascii_end());
            text.push(b'\n');
        }
    }
    text
}
