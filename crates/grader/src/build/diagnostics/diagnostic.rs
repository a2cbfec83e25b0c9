//! One error or warning.

use crate::source::OURS;

/// A line of one of the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: usize,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    pub place: Option<SourceLine>,
    /// One line.
    pub message: String,
    /// As the compiler shows it, with the source line.
    pub text: String,
    /// What the compiler adds about other lines of the sources, in the same form.
    pub notes: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Warning,
    Error,
    /// The linker has no body for this function.
    Undefined(String),
    DefinedTwice,
}

impl Diagnostic {
    pub fn is_in_students_file(&self) -> bool {
        self.place
            .as_ref()
            .is_some_and(|place| !place.file.starts_with(OURS))
    }
}
