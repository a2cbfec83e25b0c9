//! Reads what a harness prints.
//!
//! For each call, a harness prints a line `@@call` that says what it is about to run. It then makes
//! the call, and prints a line `@@answer` with the outcome. Anything between the two lines was printed
//! by the student's class.

#[derive(Default)]
pub struct HarnessResponse {
    /// The rest of the `@@call` line.
    pub code: String,
    /// What the class printed during the call.
    pub printed: Vec<u8>,
    /// The rest of the `@@answer` line. It is missing if the call never returned.
    pub answer: Option<String>,
    /// The square that the call returned as well, if the harness printed a line `@@square`.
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
