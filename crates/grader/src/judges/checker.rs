//! The instructor's own checker, as a judge sees it.
//!
//! A checker is a program that decides whether an output is right, for a task that has many right
//! answers. `examine/checker.rs` builds it and runs it.

use crate::sandbox::SandboxError;
use crate::text::SourceFile;

/// What `assignment.toml` says about the checker.
#[derive(Clone, Debug)]
pub struct CheckerSettings {
    /// The checker's main file or its folder, from the assignment's folder.
    pub path: String,
    /// The words that follow the three usual arguments.
    pub arguments: Vec<String>,
}

pub trait Checker: Send + Sync {
    /// Fails if the checker does not build, or gives no verdict.
    fn check(&self, request: &CheckerRequest) -> Result<CheckerVerdict, SandboxError>;
}

/// One output to check.
pub struct CheckerRequest<'a> {
    pub input: &'a str,
    /// The case's stored answer. It is empty if the case has none.
    pub answer: &'a str,
    /// The files that the case gave to the program.
    pub files: &'a [SourceFile],
    pub output: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct CheckerVerdict {
    pub is_right: bool,
    /// The message for the student, which the checker wrote into `teammessage.txt`.
    pub for_student: Option<String>,
    /// The message that only staff may see, which the checker wrote into `judgemessage.txt`.
    pub for_staff: Option<String>,
}
