//! Defines the result of checking one requirement. Each check builds a [`CheckOutcome`], and the
//! parent module adds the requirement's name and title to it.

use crate::source::Source;

pub struct CheckOutcome {
    /// Whether the requirement is met, or `None` if the grader cannot tell.
    pub met: Option<bool>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// A reason for a marker to review this result.
    pub unsure: Option<String>,
}

impl CheckOutcome {
    pub fn met(message: impl Into<String>) -> Self {
        Self {
            met: Some(true),
            ..Self::undecided(message)
        }
    }

    pub fn unmet(message: impl Into<String>) -> Self {
        Self {
            met: Some(false),
            ..Self::undecided(message)
        }
    }

    pub fn undecided(message: impl Into<String>) -> Self {
        Self {
            met: None,
            file: None,
            line: None,
            message: message.into(),
            unsure: None,
        }
    }

    pub fn at(self, source: &Source, line: usize) -> Self {
        Self {
            file: Some(source.path.clone()),
            line: Some(line),
            ..self
        }
    }

    pub fn needs_review(self, unsure: impl Into<String>) -> Self {
        Self {
            unsure: Some(unsure.into()),
            ..self
        }
    }
}
