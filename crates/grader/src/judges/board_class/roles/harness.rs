//! Runs scripts on the student's class, where a script is a list of method calls. This module
//! writes the scripts to a file for the harness (the grader's test code, in
//! `build/class/trials.h`), and parses what the harness prints.
//!
//! One run of the harness takes many scripts, and gives each a new process. The results of each
//! script are cached, so a repeated script is not run again.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::rc::Rc;

use crate::build::class::part_of_call;
use crate::judges::board_class::protocol::{self, HarnessResponse};
use crate::judges::runner::{Input, Runner};
use crate::sandbox::{Run, SandboxError};
use crate::source::class::{ClassOutline, ParameterKind};
use crate::text::SourceFile;

/// The value that the harness puts in each `int` of a new board's memory, so that a member that is
/// never initialised can be detected. It is `DIRT` in `trials.h`.
pub const UNSET_VALUE: i64 = 99;
const ARGUMENTS: usize = 6;
/// The number of scripts that may crash the harness itself or time out. After that, no more scripts
/// are run.
const MOST_BROKEN_SCRIPTS: usize = 8;

/// One call in a script. `which` is the index of a method, or of a table of moves (numbered after
/// the methods). A negative `which` is a command to the harness itself.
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
    /// The call crashed: a sanitizer or the operating system stopped it.
    Faulted,
    /// The call needed a function that is declared but never defined.
    NoBody,
    Endless,
    /// The call was never made, because its script stopped earlier or was not run.
    #[default]
    Untried,
}

/// An element of `m_board`: its first and second index, and its value.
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
    /// The call's return value, followed by the values that the call left in its reference
    /// parameters.
    pub numbers: Vec<i64>,
    /// The elements of `m_board` that the call changed.
    pub cells: Vec<BoardElement>,
    pub printed: Vec<u8>,
}

pub struct HarnessClient<'a> {
    program: &'a mut dyn Runner,
    answers: HashMap<Vec<HarnessCall>, Rc<[CallResult]>>,
    /// The indexes of the methods that have timed out. No later script that calls one of them is
    /// run.
    endless: Vec<usize>,
    broken_scripts: usize,
}

impl HarnessCall {
    /// A command that makes the harness report the types of `m_rows`, `m_cols` and `m_board`.
    pub const SHAPE: Self = Self::own(-2, [0; 3]);
    /// A command that makes the harness set every uninitialised element of `m_board` to 0.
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

    /// Returns the index of the method (or table of moves) that is called, or `None` if this is a
    /// command to the harness itself.
    pub fn method(self) -> Option<usize> {
        self.which.try_into().ok()
    }

    pub fn sets_a_square(self) -> bool {
        self.which == -4
    }
}

impl CallEnd {
    /// Whether the student's code stopped on purpose, with an exception, `exit` or a failed
    /// assertion.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::Threw | Self::Exited | Self::Aborted)
    }
}

impl CallResult {
    /// Returns the first number that the call reported, which is normally its return value, or
    /// `None` if it reported no number.
    pub fn answer(&self) -> Option<i64> {
        self.numbers.first().copied()
    }

    /// Combines the results of a whole script into one result, whose `cells` are all the elements
    /// of `m_board` that are not 0 at the end. The other fields come from the first call that did
    /// not return, or from the last call if all returned.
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
            // The harness prints a line break before each answer, so output that is only white
            // space counts as no output.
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

    /// Whether the harness can make call number `which`. It cannot if a parameter has an unknown
    /// type, or if the harness's code for that call did not compile.
    pub fn can_call(&self, class: &ClassOutline, which: usize) -> bool {
        let mut parameters =
            (class.methods.get(which).into_iter()).flat_map(|method| &method.parameters);
        let mut unbuilt_parts = self.program.conditions().unbuilt_parts.iter();
        parameters.all(|parameter| parameter.takes != ParameterKind::Unknown)
            && unbuilt_parts.all(|unbuilt_part| unbuilt_part.part != part_of_call(which))
    }

    /// Whether so many scripts have crashed the harness or timed out that no more will be run.
    pub fn has_given_up(&self) -> bool {
        self.broken_scripts >= MOST_BROKEN_SCRIPTS
    }

    /// Runs the scripts that are not cached yet. Returns a list for each script, with one result
    /// for each call. The calls of a script that was skipped end as `Untried`.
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

    /// Runs the scripts, and returns the state of the board at the end of each.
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

    /// Parses the results of `scripts` from `run`, and caches them. The scripts share the run's
    /// time and output limits, so an unfinished script counts as failed only if it was the first in
    /// the run. Otherwise it is left uncached, to be run again.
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
