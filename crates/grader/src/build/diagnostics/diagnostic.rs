//! The types for one error or warning from a compiler or linker. `formats` creates them from the
//! compiler's output, and they are the same for every language.

use crate::source::GRADER_FOLDER;

/// A file name and a line number in that file, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: usize,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// The line that the message is about, or `None` if it names no line in the submission or the
    /// grader's test code.
    pub place: Option<SourceLine>,
    /// The message alone, on one line, without the file name or the quoted source.
    pub message: String,
    /// The whole message as the compiler prints it, including the quoted source line.
    pub text: String,
    /// Extra lines that point to related places in the source, such as `note: candidate is: ...`.
    pub notes: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Warning,
    Error,
    /// The linker found no definition of the named function or variable.
    Undefined(String),
    DefinedTwice,
}

impl Diagnostic {
    pub fn is_in_students_file(&self) -> bool {
        self.place
            .as_ref()
            .is_some_and(|place| !place.file.starts_with(GRADER_FOLDER))
    }
}
