//! What a command prints, and how it ends.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Context;

use crate::text::{printable, wrap, write_atomically};

/// How a command ended, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommandStatus {
    Success = 0,
    /// The student's work has a fault, or no answer could be read.
    ProblemFound = 1,
    /// Bad usage or input, or a failure of the grader or the machine.
    Error = 2,
}

/// Breaks long lines between words, if stdout is a terminal.
pub fn wrapped(text: &str) -> String {
    if io::stdout().is_terminal() {
        wrap(text, textwrap::termwidth())
    } else {
        text.to_owned()
    }
}

/// Writes results to stdout, with their colours only where those are wanted.
pub fn print(text: &str) -> io::Result<()> {
    ignore_broken_pipe(anstream::stdout().write_all(text.as_bytes()))
}

/// A reader that stops early, as `head` does, is no error.
pub fn ignore_broken_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of progress, warning or error to stderr. It may quote anyone's text.
pub fn print_to_stderr(line: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Replaces a file atomically. An error names the file.
pub fn write_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn warn(warning: &str) {
    print_to_stderr(&format!("warning: {warning}"));
}
