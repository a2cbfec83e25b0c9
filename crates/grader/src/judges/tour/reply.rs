//! Runs a program on one puzzle, and parses the run into a [`Reply`]. A reply has the board and the
//! messages (*remarks*) that the program printed, and how the run ended. Where the system shows
//! when the program read its input, that is used to separate its prompts from its answer.

use tourboard::Size;

use super::settings::{Prints, TourJudge};
use super::tour_summary::TourSummary;
use crate::judges::ending::failure;
use crate::judges::runner::{Input, Runner};
use crate::results::{Finding, Verdict};
use crate::sandbox::{AfterInput, Ending, Limits, Run, SandboxError};
use crate::transcript::{self, Board, Counts, OutputReading, Remark};

/// One run of a program on a puzzle: its input, its raw result and its parsed output.
pub struct PuzzleRun {
    pub input: Input,
    pub run: Run,
    pub reply: Reply,
}

/// What the parser needs to know to find the answer in an output.
#[derive(Clone, Copy)]
pub struct ReplyContext<'a> {
    pub size: Size,
    pub judge: &'a TourJudge,
    /// The text that the program is known to print before every answer, which is skipped.
    pub banner: &'a [u8],
    /// The number of lines at the end of the input that the program may read after it has printed
    /// its answer.
    pub closing_lines: usize,
}

pub fn ask(
    program: &mut dyn Runner,
    input: Input,
    limits: Limits,
    context: ReplyContext,
) -> Result<PuzzleRun, SandboxError> {
    let run = program.run(&input, limits)?;
    let reply = Reply::new(&run, &input, &limits, context);
    Ok(PuzzleRun { input, run, reply })
}

/// How much of its input a program read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputRead {
    None,
    Part,
    All,
}

impl InputRead {
    fn of(run: &Run, input: &Input) -> Option<Self> {
        Some(match run.lines_asked_for()? {
            count if count >= input.lines.len() => Self::All,
            0 => Self::None,
            _ => Self::Part,
        })
    }
}

/// A program's parsed output for one puzzle. It is much smaller than the raw output, so all of a
/// submission's replies can be kept and compared.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub reading: OutputReading,
    /// A summary of all the printed boards. It is empty unless the handout asks for every tour.
    pub tour_summary: TourSummary,
    /// The printed numbers that may be the count of tours. It is empty unless the handout asks for
    /// a count.
    pub counts: Counts,
    /// Why the run crashed or was stopped, or `None` if it ended normally.
    pub failure: Option<Finding>,
    pub exit_code: Option<i32>,
    pub printed_nothing: bool,
    /// How much of its input the program read, or `None` if this system cannot show that.
    pub read: Option<InputRead>,
    /// Whether the program was stopped by its time limit or its output limit.
    pub ran_on: bool,
}

impl Reply {
    pub fn new(run: &Run, input: &Input, limits: &Limits, context: ReplyContext) -> Self {
        let ReplyContext { size, judge, .. } = context;
        let failure = failure(run, limits);
        let parts = OutputParts::of(run, input, context);
        let mut reading = parts.read(size);
        // Ignore a list of squares that is only an extract from debugging output, because it does
        // not show where the search began or ended.
        let is_cut_out =
            |board: &mut Board| board.is_list() && (run.ran_on() || !board.is_valid_tour());
        reading
            .board
            .take_if(|board| reading.has_trace && is_cut_out(board));
        // A terminal shows stdout and stderr alike, so the answer may be in either. After a crash,
        // stderr has the exception's text, which is not an answer.
        if failure
            .as_ref()
            .is_none_or(|failure| failure.verdict != Verdict::Crashed)
        {
            merge(&mut reading, transcript::read(&run.stderr, size));
        }
        Self {
            reading,
            failure,
            tour_summary: match judge.prints {
                Prints::EveryTour => TourSummary::of(transcript::read_all(parts.answer, size)),
                _ => TourSummary::default(),
            },
            counts: match judge.prints {
                Prints::Count => transcript::read_counts(parts.answer, size, judge.circuit),
                _ => Counts::default(),
            },
            exit_code: match run.ending {
                Ending::Exited(code) => Some(code),
                _ => None,
            },
            printed_nothing: run.stdout.trim_ascii().is_empty()
                && run.stderr.trim_ascii().is_empty(),
            read: InputRead::of(run, input),
            ran_on: run.ran_on(),
        }
    }

    /// Parses a saved output, when nothing is known about the run that produced it.
    pub fn of_output(output: &[u8], size: Size) -> Self {
        Self {
            reading: read_without_offsets(output, size),
            printed_nothing: output.trim_ascii().is_empty(),
            ..Self::default()
        }
    }

    /// Whether the program finished printing: it ended normally, or it was waiting for more input.
    pub fn finished(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| failure.verdict == Verdict::WaitingForInput)
    }

    pub fn board(&self) -> Option<&Board> {
        self.reading.board.as_ref()
    }

    /// Whether the output has a full board on which every step is a knight's move.
    pub fn has_sound_board(&self) -> bool {
        self.board()
            .is_some_and(|board| board.is_full() && board.is_valid_tour())
    }

    pub fn has_full_board(&self) -> bool {
        self.board().is_some_and(Board::is_full)
    }

    pub fn has_a_count(&self) -> bool {
        self.finished() && !self.counts.values.is_empty()
    }

    /// Returns the messages that are well-known ways of saying "no tour". If no board was printed,
    /// a later message of success cancels the earlier ones.
    pub fn denials(&self) -> impl Iterator<Item = &Remark> {
        let OutputReading { board, remarks, .. } = &self.reading;
        let success = remarks
            .iter()
            .rposition(|remark| board.is_none() && remark.says_found());
        remarks[success.unwrap_or(0)..]
            .iter()
            .filter(|remark| remark.denial)
    }

    /// Whether the output has an answer that can be recognised without knowing the program's own
    /// wording.
    pub fn has_answer(&self) -> bool {
        self.has_full_board() || self.denials().next().is_some() || self.has_a_count()
    }
}

/// An output, split at the points where the program read its input. Text printed before the program
/// had read the whole puzzle is never its answer. Neither is text printed after it asked for more
/// input than the test case has.
struct OutputParts<'a> {
    /// The text printed between the program's first and last reads, or `None` if no reads were
    /// seen.
    questions: Option<&'a [u8]>,
    answer: &'a [u8],
}

impl<'a> OutputParts<'a> {
    fn of(run: &'a Run, input: &Input, context: ReplyContext) -> Self {
        let banner = context.banner;
        let asked_for_more = run.asked_for_more(input.lines.len());
        let end = asked_for_more.filter(|_| input.after == AfterInput::Stop);
        let stdout = &run.stdout[..end.unwrap_or(run.stdout.len())];
        let past_banner = if stdout.starts_with(banner) {
            banner.len()
        } else {
            0
        };
        let opening_lines = input.lines.len().saturating_sub(context.closing_lines);
        let reads = run.asked_at.iter().flatten().take(opening_lines);
        let mut reads = reads.map(|&at| at.clamp(past_banner, stdout.len()));
        let Some(first) = reads.next() else {
            return Self {
                questions: None,
                answer: &stdout[past_banner..],
            };
        };
        let last = reads.last().unwrap_or(first).max(first);
        Self {
            questions: Some(&stdout[first..last]),
            answer: &stdout[last..],
        }
    }

    fn read(&self, size: Size) -> OutputReading {
        let Some(questions) = self.questions else {
            return read_without_offsets(self.answer, size);
        };
        let mut questions = transcript::read(questions, size);
        let mut answer = transcript::read(self.answer, size);
        // Keep the prompts, but never as "no tour". They show what the program says about bad
        // input.
        for remark in &mut questions.remarks {
            (remark.beside_board, remark.denial) = (false, false);
        }
        answer.remarks.splice(0..0, questions.remarks);
        answer
    }
}

/// Parses an output when the grader could not see where the program read its input. The first
/// prompt for a size or start is taken as the first read, so nothing before it counts as "no tour".
fn read_without_offsets(output: &[u8], size: Size) -> OutputReading {
    let mut reading = transcript::read(output, size);
    if let Some(prompt) = reading.remarks.iter().position(Remark::asks_for_board) {
        // Keep these messages, because comparing outputs may still show that one of them is the
        // answer.
        for remark in &mut reading.remarks[..prompt] {
            remark.denial = false;
        }
    }
    reading
}

fn merge(stdout: &mut OutputReading, stderr: OutputReading) {
    if !stdout.board.as_ref().is_some_and(Board::is_full)
        && stderr.board.as_ref().is_some_and(Board::is_full)
    {
        stdout.board = stderr.board;
    }
    stdout.remarks.extend(stderr.remarks);
    stdout.signs.extend(stderr.signs);
}
