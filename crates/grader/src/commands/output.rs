//! What a command prints, and how it ends.

use std::io::{self, IsTerminal, Write};

use crate::text::{printable, wrap};

/// How a command ended, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// The student's work has a fault, or no answer could be read.
    FaultFound = 1,
    /// Bad usage or input, or a failure of the grader or the machine.
    Trouble = 2,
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
    forgive_closed_pipe(anstream::stdout().write_all(text.as_bytes()))
}

/// A reader that stops early, as `head` does, is no error.
pub fn forgive_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of progress, warning or error to stderr. It may quote anyone's text.
pub fn tell(line: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

pub fn warn(warning: &str) {
    tell(&format!("warning: {warning}"));
}
