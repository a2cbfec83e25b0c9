//! Runs scripts of calls on the student's class. `build/class/trials.h` is the other side.
//!
//! Many scripts go into one run of the harness, which gives each a fresh process. A script's
//! answers are remembered, so asking for it again costs nothing.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::rc::Rc;

use crate::build::class::part_of_call;
use crate::judges::board_class::protocol::{self, HarnessResponse};
use crate::judges::runner::{Input, Runner};
use crate::sandbox::{Run, SandboxError};
use crate::source::class::{ClassOutline, Takes};
use crate::text::SourceFile;

/// What the harness puts in each `int` of a new board, so that a value that is never set shows.
pub const UNSET_VALUE: i64 = 99;
const ARGUMENTS: usize = 6;
/// After this many scripts have broken the harness itself or run out of time, no more are run.
const MOST_BROKEN_SCRIPTS: usize = 8;

/// The number of a method or of a table of moves, or one of the harness's own calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HarnessCall {
    which: i32,
    pub arguments: [i32; ARGUMENTS],
}

/// How a call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CallEnd {
    Returned,
    Threw,
    Exited,
    Aborted,
    /// A sanitizer or the system stopped it.
    Faulted,
    NoBody,
    Endless,
    /// The script had stopped before this call.
    #[default]
    Untried,
}

/// An element of `m_board`, by its first and second index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardElement {
    pub place: [i32; 2],
    pub value: i64,
}

/// What the harness reported about one call of the student's class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallResult {
    pub end: CallEnd,
    pub rows: i64,
    pub cols: i64,
    /// The call's result, and then the values that the call left in its reference parameters.
    pub numbers: Vec<i64>,
    /// The elements of `m_board` that the call changed.
    pub cells: Vec<BoardElement>,
    pub printed: Vec<u8>,
}

pub struct HarnessClient<'a> {
    program: &'a mut dyn Runner,
    answers: HashMap<Vec<HarnessCall>, Rc<[CallResult]>>,
    /// The methods that have failed to finish. No later script that calls one is run.
    endless: Vec<usize>,
    broken_scripts: usize,
}

impl HarnessCall {
    /// Answers with the types of the three members.
    pub const SHAPE: Self = Self::own(-2, [0; 3]);
    /// Zeroes the elements of `m_board` that were never set.
    pub const WIPE: Self = Self::own(-3, [0; 3]);

    pub fn new(which: usize, given: &[i32]) -> Self {
        let mut arguments = [0; ARGUMENTS];
        arguments[..given.len()].copy_from_slice(given);
        Self {
            which: which as i32,
            arguments,
        }
    }

    pub const fn set_square(cell: BoardElement) -> Self {
        Self::own(-4, [cell.place[0], cell.place[1], cell.value as i32])
    }

    pub const fn set_size(rows: i32, cols: i32) -> Self {
        Self::own(-5, [rows, cols, 0])
    }

    const fn own(which: i32, [a, b, c]: [i32; 3]) -> Self {
        Self {
            which,
            arguments: [a, b, c, 0, 0, 0],
        }
    }

    /// Returns `None` for one of the harness's own calls.
    pub fn method(self) -> Option<usize> {
        self.which.try_into().ok()
    }

    pub fn sets_a_square(self) -> bool {
        self.which == -4
    }
}

impl CallEnd {
    /// Whether the student's code chose to stop, with an exception, `exit` or an assertion.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::Threw | Self::Exited | Self::Aborted)
    }
}

impl CallResult {
    /// The number that the call returned.
    pub fn answer(&self) -> Option<i64> {
        self.numbers.first().copied()
    }

    /// The board after a whole script: its size, its elements that are not 0, and how the first call
    /// that did not return ended.
    pub fn after_all(answers: &[Self]) -> Self {
        let changes = answers.iter().flat_map(|seen| &seen.cells);
        let board = BTreeMap::from_iter(changes.map(|cell| (cell.place, *cell)));
        let stopped = answers.iter().find(|seen| seen.end != CallEnd::Returned);
        Self {
            cells: board.into_values().filter(|cell| cell.value != 0).collect(),
            ..stopped.or(answers.last()).cloned().unwrap_or_default()
        }
    }

    fn read(response: HarnessResponse) -> Option<Self> {
        let (letter, rest) = response.answer.as_ref()?.split_once(' ')?;
        let end = match letter {
            "r" => CallEnd::Returned,
            "t" => CallEnd::Threw,
            "e" => CallEnd::Exited,
            "a" => CallEnd::Aborted,
            "m" => CallEnd::NoBody,
            "l" => CallEnd::Endless,
            _ => CallEnd::Faulted,
        };
        let mut parts = rest.split('|').map(|part| {
            let numbers = part
                .split_ascii_whitespace()
                .map(|number| number.parse().ok());
            numbers.collect::<Option<Vec<i64>>>()
        });
        let (size, numbers, cells) = (parts.next()??, parts.next()??, parts.next()??);
        let cells = cells.chunks_exact(3).map(|cell| BoardElement {
            place: [cell[0] as i32, cell[1] as i32],
            value: cell[2],
        });
        Some(Self {
            end,
            rows: *size.first()?,
            cols: *size.get(1)?,
            numbers,
            cells: cells.collect(),
            // The harness prints a line break before each answer.
            printed: if response.printed.trim_ascii().is_empty() {
                Vec::new()
            } else {
                response.printed
            },
        })
    }
}

impl<'a> HarnessClient<'a> {
    pub fn new(program: &'a mut dyn Runner) -> Self {
        Self {
            program,
            answers: HashMap::new(),
            endless: Vec::new(),
            broken_scripts: 0,
        }
    }

    /// Whether the harness has the call of this number.
    pub fn can_call(&self, class: &ClassOutline, which: usize) -> bool {
        let mut parameters =
            (class.methods.get(which).into_iter()).flat_map(|method| &method.parameters);
        let mut unbuilt_parts = self.program.conditions().unbuilt_parts.iter();
        parameters.all(|parameter| parameter.takes != Takes::Unknown)
            && unbuilt_parts.all(|unbuilt_part| unbuilt_part.part != part_of_call(which))
    }

    /// Whether so many scripts broke the harness that some were never run.
    pub fn has_given_up(&self) -> bool {
        self.broken_scripts >= MOST_BROKEN_SCRIPTS
    }

    /// For each script, one answer for each of its calls.
    pub fn run(
        &mut self,
        scripts: &[Vec<HarnessCall>],
    ) -> Result<Vec<Rc<[CallResult]>>, SandboxError> {
        loop {
            let waiting = Vec::from_iter(scripts.iter().filter(|script| self.should_run(script)));
            if waiting.is_empty() {
                break;
            }
            let run = self.run_harness(&waiting)?;
            self.take_answers(&waiting, &run);
        }
        let answers = scripts.iter().map(|script| match self.answers.get(script) {
            Some(answers) => answers.clone(),
            None => vec![CallResult::default(); script.len()].into(),
        });
        Ok(answers.collect())
    }

    /// The board that each script leaves.
    pub fn boards_after(
        &mut self,
        scripts: &[Vec<HarnessCall>],
    ) -> Result<Vec<CallResult>, SandboxError> {
        let runs = self.run(scripts)?;
        Ok(runs.iter().map(|run| CallResult::after_all(run)).collect())
    }

    fn should_run(&self, script: &[HarnessCall]) -> bool {
        let mut methods = script.iter().filter_map(|call| call.method());
        !self.has_given_up()
            && !self.answers.contains_key(script)
            && methods.all(|method| !self.endless.contains(&method))
    }

    fn run_harness(&mut self, scripts: &[&Vec<HarnessCall>]) -> Result<Run, SandboxError> {
        let mut text = String::new();
        for script in scripts {
            text += &script.len().to_string();
            for number in script
                .iter()
                .flat_map(|call| [call.which].into_iter().chain(call.arguments))
            {
                let _ = write!(text, " {number}");
            }
            text.push('\n');
        }
        let limits = self.program.conditions().limits;
        let input = Input {
            files: vec![SourceFile::new("trials.txt", text)],
            ..Input::ending(Vec::new(), limits)
        };
        self.program.run(&input, limits)
    }

    /// A limit may be used up by many scripts together. So a script that the run did not finish is
    /// blamed only if it was the first, and is otherwise run again.
    fn take_answers(&mut self, scripts: &[&Vec<HarnessCall>], run: &Run) {
        let mut responses = protocol::responses(&run.stdout).into_iter();
        for (place, script) in scripts.iter().enumerate() {
            let mut is_finished = false;
            let own = responses.by_ref().take_while(|response| {
                is_finished = response.code == "end";
                !is_finished
            });
            let mut answers = Vec::from_iter(own.map(CallResult::read));
            if !is_finished && place > 0 {
                return;
            }
            if answers.is_empty() {
                answers.push(None);
            }
            let end = if !is_finished && run.ran_on() {
                CallEnd::Endless
            } else {
                CallEnd::Faulted
            };
            let unanswered = CallResult {
                end,
                ..CallResult::default()
            };
            let or_unanswered =
                |seen: Option<CallResult>| seen.unwrap_or_else(|| unanswered.clone());
            let mut answers = Vec::from_iter(answers.into_iter().map(or_unanswered));
            answers.resize(script.len(), CallResult::default());
            let endless = answers.iter().position(|seen| seen.end == CallEnd::Endless);
            self.endless
                .extend(endless.and_then(|at| script[at].method()));
            self.broken_scripts += usize::from(!is_finished || endless.is_some());
            self.answers.insert(script.to_vec(), answers.into());
        }
    }
}
