//! The stored result of checking one requirement. A *requirement* is something that the handout
//! says the source code must have, such as recursion, whatever the program prints.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequirementResult {
    pub name: String,
    pub title: String,
    /// Whether the requirement is met, or `None` if the grader could not tell.
    pub met: Option<bool>,
    /// The file that contains the evidence, if the evidence is on one line.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// What the grader saw, worded to follow the file name and line number.
    pub message: String,
    /// A note for staff on why `met` may be wrong or incomplete.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsure: Option<String>,
}

impl RequirementResult {
    /// Returns the message, preceded by the file and line if they are known.
    pub fn seen(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file} line {line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}
