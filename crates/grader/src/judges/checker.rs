//! The interface through which a judge calls the instructor's own output checker.
//!
//! A checker is a program that decides whether an output is correct, for a task that has many
//! correct answers. `examine/checker.rs` compiles and runs it.

use crate::sandbox::SandboxError;
use crate::text::SourceFile;

/// What `assignment.toml` says about the checker.
#[derive(Clone, Debug)]
pub struct CheckerSettings {
    /// The checker's main file or its folder, relative to the assignment's folder.
    pub path: String,
    /// Extra command-line arguments, passed after the three that every checker gets.
    pub arguments: Vec<String>,
}

pub trait OutputChecker: Send + Sync {
    /// Runs the checker on one output. Returns an error if the checker does not compile, or ends
    /// without a verdict.
    fn check(&self, request: &CheckerRequest) -> Result<CheckerVerdict, SandboxError>;
}

/// A program's output for one test case, with everything that the checker needs to judge it.
pub struct CheckerRequest<'a> {
    pub input: &'a str,
    /// The test case's expected output. It is empty if the test case has none.
    pub answer: &'a str,
    /// The data files that the program was given for this test case.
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
