//! Talks to the user in a terminal. Prompts go to standard output, answers come from standard
//! input, and other messages go to standard error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// The most bytes of one input line that are kept, so that a large file on standard input cannot
/// fill the memory.
const LONGEST_LINE: usize = 1000;

/// Prints `prompt` and returns the trimmed answer, or `None` at the end of input.
pub fn ask(prompt: &str) -> io::Result<Option<String>> {
    let mut out = io::stdout();
    write!(out, "{prompt}")?;
    out.flush()?;
    let answer = read_line(&mut io::stdin().lock())?;
    // In a terminal, the user's Enter ends the prompt's line. With a pipe or at the end of input,
    // nothing does, so print a line break.
    if answer.is_none() || !io::stdin().is_terminal() || !out.is_terminal() {
        writeln!(out)?;
    }
    Ok(answer)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input
        .take(LONGEST_LINE as u64)
        .read_until(b'\n', &mut line)?
        == 0
    {
        return Ok(None);
    }
    if line.len() == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        // The shortened line could look valid although the whole line was not. Adding dots makes
        // the parser reject it.
        line.extend(b"...");
    }
    // Some Windows programs start their text with a byte order mark, and text pasted from a handout
    // may have the Unicode minus sign.
    let line = String::from_utf8_lossy(&line).replace('\u{2212}', "-");
    Ok(Some(line.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// Returns standard output as a plain file. `io::stdout` searches every write for a line break,
/// which is a tenth of the cost of printing a large board.
pub fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// Prints a message to standard error, and ignores the failure if standard error is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A count and its noun, such as `1 move` or `8,250,732 moves`.
pub fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}
