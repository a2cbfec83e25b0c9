//! Output functions and exit codes that all subcommands share. Results go to stdout, so that they
//! can be piped. Progress, warnings and errors go to stderr.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Context;

use crate::text::{printable, wrap, write_atomically};

/// The outcome of a command. The number is the process's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommandStatus {
    Success = 0,
    /// The checked work has a mistake, or no answer could be read from its output.
    ProblemFound = 1,
    /// The arguments or input files were wrong, or the grader or the machine failed.
    Error = 2,
}

/// Wraps long lines to the terminal's width. Returns the text unchanged if stdout is not a
/// terminal.
pub fn wrapped(text: &str) -> String {
    if io::stdout().is_terminal() {
        wrap(text, textwrap::termwidth())
    } else {
        text.to_owned()
    }
}

/// Writes results to stdout. Colour codes are removed if stdout is not a terminal, or if the user
/// has turned colours off.
pub fn print(text: &str) -> io::Result<()> {
    ignore_broken_pipe(anstream::stdout().write_all(text.as_bytes()))
}

/// Turns a broken pipe error into success. A reader that stops early, as `head` does, is not a
/// failure of the command.
pub fn ignore_broken_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of progress, warning or error to stderr. Control characters are removed, so the
/// line may safely quote a student's text.
pub fn print_to_stderr(line: &str) {
    // Ignore a failure, because there is nowhere else to report it.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Creates or replaces a file atomically. The error message names the file.
pub fn write_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn warn(warning: &str) {
    print_to_stderr(&format!("warning: {warning}"));
}
