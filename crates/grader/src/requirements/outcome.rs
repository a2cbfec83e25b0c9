//! What one check found.

use crate::source::Source;

pub struct CheckOutcome {
    pub met: Option<bool>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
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
