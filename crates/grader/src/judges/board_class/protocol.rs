//! Parses the output of a harness, which is the grader's test code that calls a student's class.
//!
//! For each call, a harness prints a line `@@call` that says what it is about to run. It then makes
//! the call, and prints a line `@@answer` with the result. Anything else between the two lines,
//! apart from a line `@@square`, was printed by the student's class.

/// The output of the harness for one call.
#[derive(Default)]
pub struct HarnessResponse {
    /// The call as source code, such as `board.undo()`. The test code prints it after `@@call`.
    pub code: String,
    /// What the class printed during the call.
    pub printed: Vec<u8>,
    /// The rest of the `@@answer` line, or `None` if the call never returned.
    pub answer: Option<String>,
    /// The rest of the `@@square` line, if there is one. It gives the square that a move or an undo
    /// returned.
    pub square: Option<String>,
}

pub fn responses(output: &[u8]) -> Vec<HarnessResponse> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    let mut responses: Vec<HarnessResponse> = Vec::new();
    for line in output.split_inclusive(|byte| *byte == b'\n') {
        if let Some(code) = line.strip_prefix(b"@@call ") {
            responses.push(HarnessResponse {
                code: text(code),
                ..HarnessResponse::default()
            });
        } else if let Some(response) = responses
            .last_mut()
            .filter(|response| response.answer.is_none())
        {
            if let Some(answer) = line.strip_prefix(b"@@answer ") {
                response.answer = Some(text(answer));
            } else if let Some(square) = line.strip_prefix(b"@@square ") {
                response.square = Some(text(square));
            } else {
                response.printed.extend(line);
            }
        }
    }
    responses
}
