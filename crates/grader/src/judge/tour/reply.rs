//! What a program printed for one puzzle, and how it ended.

use tourboard::Size;

use crate::judge::ending::failure;
use crate::results::{Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run};
use crate::transcript::{self, Board, Reading, Remark};

/// A run, read. It is small, so a whole submission's replies can be kept and compared.
pub struct Reply {
    pub reading: Reading,
    /// What stopped the run, unless it ended by itself.
    pub failure: Option<Finding>,
    pub exit_code: Option<i32>,
    pub printed_nothing: bool,
}

impl Reply {
    /// Reads what was printed up to the first read beyond the `lines` of input, if that is given.
    pub fn new(run: &Run, lines: Option<usize>, size: Size, limits: &Limits) -> Self {
        let end = lines
            .and_then(|lines| run.asked_for_more(lines))
            .unwrap_or(run.stdout.len());
        let failure = failure(run, limits);
        let mut reading = transcript::read(&run.stdout[..end], size);
        let first_read = run.asked_at.as_ref().and_then(|offsets| offsets.first());
        if let Some((banner, rest)) =
            first_read.and_then(|&offset| run.stdout[..end].split_at_checked(offset))
            && transcript::read(banner, size)
                .remarks
                .iter()
                .any(|remark| remark.denial)
        {
            // What was printed before the program had read anything cannot be about this board.
            reading.remarks = transcript::read(rest, size).remarks;
        }
        // At a terminal both streams show alike. An exception's text, though, is no answer.
        if failure
            .as_ref()
            .is_none_or(|failure| failure.verdict != Verdict::Crashed)
        {
            merge(&mut reading, transcript::read(&run.stderr, size));
        }
        Self {
            reading,
            failure,
            exit_code: if let Ending::Exited(code) = run.ending {
                Some(code)
            } else {
                None
            },
            printed_nothing: run.stdout.trim_ascii().is_empty()
                && run.stderr.trim_ascii().is_empty(),
        }
    }

    /// Whether the program had said all that it had to say.
    pub fn finished(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| failure.verdict == Verdict::WaitingForInput)
    }

    /// Whether the program went on for as long as it was allowed.
    pub fn ran_on(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| {
            matches!(failure.verdict, Verdict::Timeout | Verdict::OutputFlood)
        })
    }

    pub fn has_full_board(&self) -> bool {
        self.reading.board.as_ref().is_some_and(Board::is_full)
    }

    /// The remarks that are known ways of saying "no tour".
    pub fn denials(&self) -> impl Iterator<Item = &Remark> {
        self.reading.remarks.iter().filter(|remark| remark.denial)
    }

    /// Whether it holds an answer that can be read without knowing the program's own wording.
    pub fn has_answer(&self) -> bool {
        self.has_full_board() || self.denials().next().is_some()
    }
}

fn merge(stdout: &mut Reading, stderr: Reading) {
    if !stdout.board.as_ref().is_some_and(Board::is_full)
        && stderr.board.as_ref().is_some_and(Board::is_full)
    {
        stdout.board = stderr.board;
    }
    stdout.remarks.extend(stderr.remarks);
}
