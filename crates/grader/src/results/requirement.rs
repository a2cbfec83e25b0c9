//! Whether the source has something that the handout requires.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequirementResult {
    pub name: String,
    pub title: String,
    /// Absent when it cannot be told.
    pub met: Option<bool>,
    /// The place that shows it, if one does.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// What was seen, to follow the place.
    pub message: String,
    /// For staff: why there may be more to it than `met` says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsure: Option<String>,
}

impl RequirementResult {
    /// The message, after its place.
    pub fn seen(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file} line {line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}
