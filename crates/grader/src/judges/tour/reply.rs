//! What a program printed for one puzzle, and how it ended.

use tourboard::Size;

use super::settings::{Prints, TourJudge};
use super::tour_summary::TourSummary;
use crate::judges::ending::failure;
use crate::judges::runner::{Input, Runner};
use crate::results::{Finding, Verdict};
use crate::sandbox::{AfterInput, Ending, Limits, Run, SandboxError};
use crate::transcript::{self, Board, Counts, Reading, Remark};

/// One run of a program that was asked for a board of some size.
pub struct PuzzleRun {
    pub input: Input,
    pub run: Run,
    pub reply: Reply,
}

/// What to look for in an output.
#[derive(Clone, Copy)]
pub struct ReplyContext<'a> {
    pub size: Size,
    pub judge: &'a TourJudge,
    /// What the program is known to print before every answer.
    pub banner: &'a [u8],
    /// How many of the input's last lines may be read after the answer has been printed.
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

/// A run, read. It is small, so a whole submission's replies can be kept and compared.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub reading: Reading,
    /// Empty unless every tour was asked for.
    pub tour_summary: TourSummary,
    /// Empty unless their number was.
    pub counts: Counts,
    /// What stopped the run, unless it ended by itself.
    pub failure: Option<Finding>,
    pub exit_code: Option<i32>,
    pub printed_nothing: bool,
    /// Where the system can tell.
    pub read: Option<InputRead>,
    /// Whether the program went on for as long as it was allowed.
    pub ran_on: bool,
}

impl Reply {
    pub fn new(run: &Run, input: &Input, limits: &Limits, context: ReplyContext) -> Self {
        let ReplyContext { size, judge, .. } = context;
        let failure = failure(run, limits);
        let parts = OutputParts::of(run, input, context);
        let mut reading = parts.read(size);
        // A list that is cut out of a trace says nothing of where the search began or ended.
        let is_cut_out = |board: &mut Board| board.is_list() && (run.ran_on() || !board.is_sound());
        reading
            .board
            .take_if(|board| reading.has_trace && is_cut_out(board));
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

    /// For an output that was saved, with nothing known of its run.
    pub fn of_output(output: &[u8], size: Size) -> Self {
        Self {
            reading: read_without_offsets(output, size),
            printed_nothing: output.trim_ascii().is_empty(),
            ..Self::default()
        }
    }

    /// Whether the program had said all that it had to say.
    pub fn finished(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| failure.verdict == Verdict::WaitingForInput)
    }

    pub fn board(&self) -> Option<&Board> {
        self.reading.board.as_ref()
    }

    pub fn has_sound_board(&self) -> bool {
        self.board()
            .is_some_and(|board| board.is_full() && board.is_sound())
    }

    pub fn has_full_board(&self) -> bool {
        self.board().is_some_and(Board::is_full)
    }

    pub fn has_a_count(&self) -> bool {
        self.finished() && !self.counts.values.is_empty()
    }

    /// The remarks that are known ways of saying "no tour". With no board to go by, a later word of
    /// success takes them back.
    pub fn denials(&self) -> impl Iterator<Item = &Remark> {
        let Reading { board, remarks, .. } = &self.reading;
        let success = remarks
            .iter()
            .rposition(|remark| board.is_none() && remark.says_found());
        remarks[success.unwrap_or(0)..]
            .iter()
            .filter(|remark| remark.denial)
    }

    /// Whether it holds an answer that can be read without knowing the program's own wording.
    pub fn has_answer(&self) -> bool {
        self.has_full_board() || self.denials().next().is_some() || self.has_a_count()
    }
}

/// An output, cut where the program read. What came before it had read the whole puzzle is never its
/// answer, and neither is what came after it asked for more than the case has.
struct OutputParts<'a> {
    /// Between its first read and its last, if those were seen.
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

    fn read(&self, size: Size) -> Reading {
        let Some(questions) = self.questions else {
            return read_without_offsets(self.answer, size);
        };
        let mut questions = transcript::read(questions, size);
        let mut answer = transcript::read(self.answer, size);
        // They stay as remarks, which show what the program says to bad input.
        for remark in &mut questions.remarks {
            (remark.beside_board, remark.denial) = (false, false);
        }
        answer.remarks.splice(0..0, questions.remarks);
        answer
    }
}

/// Where a program's reads were not seen, its first prompt stands for the first of them.
fn read_without_offsets(output: &[u8], size: Size) -> Reading {
    let mut reading = transcript::read(output, size);
    if let Some(prompt) = reading.remarks.iter().position(Remark::asks_for_board) {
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
    stdout.signs.extend(stderr.signs);
}
