//! Makes calls on the class through its harness, thousands to a run. `trials.h` is the other side.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use crate::build::class::part_of_call;
use crate::judges::runner::{Input, Runner};
use crate::sandbox::{Run, SandboxError};
use crate::source::class::{ClassOutline, Takes};
use crate::text::SourceFile;

/// What new memory holds.
pub const DIRT: i64 = 99;
const ARGUMENTS: usize = 6;
/// Each death of the harness costs a run.
const MOST_DEATHS: usize = 40;
const MOST_DEATHS_OF_ONE: usize = 4;

/// A method's or a table's number, or one of the harness's own calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    which: i32,
    pub arguments: [i32; ARGUMENTS],
}

/// A call, on the board that some others have set up.
#[derive(Clone)]
pub struct MethodCall {
    pub base: Rc<[Call]>,
    pub call: Call,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    Returned,
    Threw,
    Exited,
    Aborted,
    /// A sanitizer or the system stopped it.
    Faulted,
    NoBody,
    Endless,
    #[default]
    Untried,
}

/// An element of `m_board`, by its first and second index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub place: [i32; 2],
    pub value: i64,
}

/// What came of a trial.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub end: End,
    pub rows: i64,
    pub cols: i64,
    /// What it returned, and then what it left in its reference parameters.
    pub numbers: Vec<i64>,
    /// Those that it changed, in order.
    pub cells: Vec<Cell>,
    pub printed: Vec<u8>,
}

pub struct HarnessClient<'a> {
    program: &'a mut dyn Runner,
    class: &'a ClassOutline,
    /// How often each call has killed the harness.
    deaths: HashMap<Suspect, usize>,
}

/// A call that dies of a bad square may still set a board up well.
#[derive(PartialEq, Eq, Hash)]
struct Suspect {
    which: i32,
    is_in_base: bool,
}

impl Call {
    /// Gives the ending of the calls so far, and every element that is not 0.
    pub const LOOK: Self = Self::own(-1, [0; 3]);
    pub const SHAPE: Self = Self::own(-2, [0; 3]);
    /// Zeroes what was never set.
    pub const WIPE: Self = Self::own(-3, [0; 3]);

    pub fn new(which: usize, given: &[i32]) -> Self {
        let mut arguments = [0; ARGUMENTS];
        arguments[..given.len()].copy_from_slice(given);
        Self {
            which: which as i32,
            arguments,
        }
    }

    pub const fn set_square(first: i32, second: i32, value: i32) -> Self {
        Self::own(-4, [first, second, value])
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

    pub fn method(self) -> Option<usize> {
        self.which.try_into().ok()
    }

    pub fn sets_a_square(self) -> bool {
        self.which == Self::set_square(0, 0, 0).which
    }

    fn write(self, text: &mut String) {
        for number in [self.which].into_iter().chain(self.arguments) {
            let _ = write!(text, " {number}");
        }
    }
}

impl MethodCall {
    pub fn look(base: Vec<Call>) -> Self {
        Self {
            base: base.into(),
            call: Call::LOOK,
        }
    }

    /// The call that is blamed if the harness dies.
    fn suspect(&self) -> Suspect {
        let mut calls = self.base.iter().chain([&self.call]);
        let last = calls
            .rfind(|call| call.method().is_some())
            .unwrap_or(&self.call);
        Suspect {
            which: last.which,
            is_in_base: self.call.method().is_none(),
        }
    }
}

impl End {
    /// Whether the student chose to stop.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::Threw | Self::Exited | Self::Aborted)
    }
}

impl<'a> HarnessClient<'a> {
    pub fn new(program: &'a mut dyn Runner, class: &'a ClassOutline) -> Self {
        Self {
            program,
            class,
            deaths: HashMap::new(),
        }
    }

    /// Whether the harness has the call of this number.
    pub fn can_call(&self, which: usize) -> bool {
        let mut parameters = self
            .class
            .methods
            .get(which)
            .into_iter()
            .flat_map(|method| &method.parameters);
        let unbuilt_parts = &self.program.conditions().unbuilt_parts;
        parameters.all(|parameter| parameter.takes != Takes::Unknown)
            && unbuilt_parts
                .iter()
                .all(|unbuilt_part| unbuilt_part.part != part_of_call(which))
    }

    /// Whether a method killed the harness so often that it is tried no more.
    pub fn has_given_up_on(&self, method: usize) -> bool {
        let suspect = Suspect {
            which: method as i32,
            is_in_base: false,
        };
        self.deaths.values().sum::<usize>() >= MOST_DEATHS
            || self.deaths.get(&suspect) >= Some(&MOST_DEATHS_OF_ONE)
    }

    /// What came of each, in order. The harness is started again after a trial that kills it.
    pub fn try_all(&mut self, trials: &[MethodCall]) -> Result<Vec<Seen>, SandboxError> {
        let mut seen = vec![Seen::default(); trials.len()];
        let mut waiting: Vec<usize> = (0..trials.len()).collect();
        let mut has_died = false;
        loop {
            waiting.retain(|&index| self.is_worth_trying(&trials[index]));
            if waiting.is_empty() {
                return Ok(seen);
            }
            let run = self.run(waiting.iter().map(|&index| &trials[index]), has_died)?;
            let answers = answers(&run.stdout);
            let answered = answers.len().min(waiting.len());
            for (index, answer) in waiting.drain(..answered).zip(answers) {
                seen[index] = answer;
            }
            // The first death loses what was not flushed, and a limit may be used up by many trials
            // together. Neither shows whose fault it was.
            if !waiting.is_empty() && has_died && (answered == 0 || !run.ran_on()) {
                let index = waiting.remove(0);
                seen[index].end = if run.ran_on() {
                    End::Endless
                } else {
                    End::Faulted
                };
                *self.deaths.entry(trials[index].suspect()).or_default() +=
                    if run.ran_on() { MOST_DEATHS_OF_ONE } else { 1 };
            }
            has_died = true;
        }
    }

    /// A method that has killed the harness is spared the squares outside the array, and then all.
    fn is_worth_trying(&self, trial: &MethodCall) -> bool {
        let is_safe = trial
            .call
            .arguments
            .iter()
            .all(|argument| !matches!(argument, ..0 | 15 | 16));
        let deaths = self.deaths.get(&trial.suspect()).copied().unwrap_or(0);
        self.deaths.values().sum::<usize>() < MOST_DEATHS
            && deaths < if is_safe { MOST_DEATHS_OF_ONE } else { 2 }
    }

    fn run<'t>(
        &mut self,
        trials: impl Iterator<Item = &'t MethodCall>,
        flushes: bool,
    ) -> Result<Run, SandboxError> {
        let mut text = u8::from(flushes).to_string();
        let mut base: &[Call] = &[];
        for trial in trials {
            if !std::ptr::eq(base, &*trial.base) {
                base = &trial.base;
                text += &format!("\nB {}", base.len());
                base.iter().for_each(|call| call.write(&mut text));
            }
            text += "\nT";
            trial.call.write(&mut text);
        }
        let limits = self.program.conditions().limits;
        let input = Input {
            files: vec![SourceFile::new("trials.txt", text + "\n")],
            ..Input::ending(Vec::new(), limits)
        };
        self.program.run(&input, limits)
    }
}

fn answers(output: &[u8]) -> Vec<Seen> {
    let (mut answers, mut printed) = (Vec::new(), Vec::new());
    for line in output
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| line.ends_with(b"\n"))
    {
        let mark = line
            .strip_prefix(b"@@")
            .and_then(|rest| str::from_utf8(rest).ok());
        match mark.map(|mark| (mark.trim_end(), answer(mark))) {
            Some(("-", _)) => printed.clear(),
            Some((_, Some(seen))) => answers.push(Seen {
                printed: std::mem::take(&mut printed),
                ..seen
            }),
            _ => printed.extend(line),
        }
    }
    answers
}

fn answer(line: &str) -> Option<Seen> {
    let (letter, rest) = line.split_once(' ')?;
    let end = match letter {
        "r" => End::Returned,
        "t" => End::Threw,
        "e" => End::Exited,
        "a" => End::Aborted,
        "f" => End::Faulted,
        "m" => End::NoBody,
        "n" => End::Untried,
        _ => return None,
    };
    let mut parts = rest.split('|').map(|part| {
        part.split_whitespace()
            .map(|number| number.parse().ok())
            .collect::<Option<Vec<i64>>>()
    });
    let (size, numbers, cells) = (parts.next()??, parts.next()??, parts.next()??);
    let cells = cells.chunks_exact(3).map(|cell| Cell {
        place: [cell[0] as i32, cell[1] as i32],
        value: cell[2],
    });
    Some(Seen {
        end,
        rows: *size.first()?,
        cols: *size.get(1)?,
        numbers,
        cells: cells.collect(),
        printed: Vec::new(),
    })
}
