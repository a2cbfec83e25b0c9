//! What a program printed for one puzzle, and how it ended.

use tourboard::Size;

use crate::judges::ending::failure;
use crate::judges::runner::{Input, Runner};
use crate::results::{Finding, Verdict};
use crate::sandbox::{AfterInput, Ending, Limits, Run, SandboxError};
use crate::transcript::{self, Board, Reading, Remark};

/// One run of a program that was asked for a board of some size.
pub struct Asked {
    pub input: Input,
    pub run: Run,
    pub reply: Reply,
}

pub fn ask(
    program: &mut dyn Runner,
    input: Input,
    size: Size,
    limits: Limits,
) -> Result<Asked, SandboxError> {
    let run = program.run(&input, limits)?;
    let reply = Reply::new(&run, &input, size, &limits);
    Ok(Asked { input, run, reply })
}

/// A run, read. It is small, so a whole submission's replies can be kept and compared.
pub struct Reply {
    pub reading: Reading,
    /// What stopped the run, unless it ended by itself.
    pub failure: Option<Finding>,
    pub exit_code: Option<i32>,
    pub printed_nothing: bool,
    /// Whether the program went on for as long as it was allowed.
    pub ran_on: bool,
}

impl Reply {
    /// Reads what was printed up to the first read beyond the input, unless that has an end of
    /// file.
    pub fn new(run: &Run, input: &Input, size: Size, limits: &Limits) -> Self {
        let asked_for_more = run
            .asked_for_more(input.lines.len())
            .filter(|_| input.after == AfterInput::Stop);
        let stdout = &run.stdout[..asked_for_more.unwrap_or(run.stdout.len())];
        let failure = failure(run, limits);
        let mut reading = past_the_banner(stdout, run.first_read(), size);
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
            ran_on: run.ran_on(),
        }
    }

    /// For an output that was saved, with nothing known of its run.
    pub fn of_output(output: &[u8], size: Size) -> Self {
        Self {
            reading: past_the_banner(output, None, size),
            failure: None,
            exit_code: None,
            printed_nothing: output.trim_ascii().is_empty(),
            ran_on: false,
        }
    }

    /// Whether the program had said all that it had to say.
    pub fn finished(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| failure.verdict == Verdict::WaitingForInput)
    }

    pub fn has_full_board(&self) -> bool {
        self.reading.board.as_ref().is_some_and(Board::is_full)
    }

    /// The remarks that are known ways of saying "no tour". With no board to go by, a later word of
    /// success takes them back.
    pub fn denials(&self) -> impl Iterator<Item = &Remark> {
        let Reading { board, remarks } = &self.reading;
        let success = remarks
            .iter()
            .rposition(|remark| board.is_none() && remark.says_found());
        remarks[success.unwrap_or(0)..]
            .iter()
            .filter(|remark| remark.denial)
    }

    /// Whether it holds an answer that can be read without knowing the program's own wording.
    pub fn has_answer(&self) -> bool {
        self.has_full_board() || self.denials().next().is_some()
    }
}

/// What was printed before the program had read anything cannot be about this board. Where its
/// reads were not seen, its first prompt stands for the first of them.
fn past_the_banner(output: &[u8], first_read: Option<usize>, size: Size) -> Reading {
    let mut reading = transcript::read(output, size);
    if let Some((banner, rest)) = first_read.and_then(|at| output.split_at_checked(at)) {
        if transcript::read(banner, size)
            .remarks
            .iter()
            .any(|remark| remark.denial)
        {
            reading.remarks = transcript::read(rest, size).remarks;
        }
    } else if let Some(prompt) = reading.remarks.iter().position(Remark::asks_for_board) {
        // They stay as remarks, since comparing replies may yet show one to be the answer.
        for remark in &mut reading.remarks[..prompt] {
            remark.denial = false;
        }
    }
    reading
}

fn merge(stdout: &mut Reading, stderr: Reading) {
    if !stdout.board.as_ref().is_some_and(Board::is_full)
        && stderr.board.as_ref().is_some_and(Board::is_full)
    {
        stdout.board = stderr.board;
    }
    stdout.remarks.extend(stderr.remarks);
}
