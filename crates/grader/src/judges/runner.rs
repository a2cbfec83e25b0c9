//! A program, as a judge sees it.

use std::sync::Arc;
use std::time::Duration;

use super::checker::Checker;
use crate::build::UnbuiltHarnessPart;
use crate::results::{CaseResult, Exchange};
use crate::sandbox::{AfterInput, Limits, Run, SandboxError};
use crate::source::class::ClassOutline;
use crate::text::{SourceFile, excerpt};
use crate::trace::Trace;

/// A program that sleeps for ever should not get the whole wall time for each short run.
const WALL_FOR_EACH_CPU: u32 = 10;

/// Feedback keeps at least this much of a case's input. That is enough for all the moves of a game.
const LEAST_KEPT_INPUT_BYTES: usize = 8000;

/// A built submission in the sandbox or, in a test, a script that imitates one.
pub trait Runner {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError>;

    fn conditions(&self) -> &Conditions;

    /// Runs an instrumented copy of the program. Returns `None` if no such copy can be made.
    fn trace(&mut self, _input: &Input, _limits: Limits) -> Result<Option<Trace>, SandboxError> {
        Ok(None)
    }

    /// Tells of runs that will probably be asked for, which may then be made several at a time.
    fn expect(&mut self, _runs: &[(Input, Limits)]) {}

    /// Whoever wants to hear of each case as it is run, if anyone does.
    fn listener(&self) -> Option<Listener<'_>> {
        None
    }
}

/// What a judge tells while it is still running cases.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// The case with this title is about to be run.
    Starting(&'a str),
    /// A run has failed. Its hint and its points are settled only after all the cases.
    Failed(&'a CaseResult),
}

pub type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// All that one run is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub args: Vec<String>,
    pub lines: Vec<String>,
    pub after: AfterInput,
    /// Put in the folder that it runs in.
    pub files: Vec<SourceFile>,
}

impl Input {
    /// A program that asks for more than these lines is stopped.
    pub fn typed(lines: Vec<String>) -> Self {
        Self {
            args: Vec::new(),
            lines,
            after: AfterInput::Stop,
            files: Vec::new(),
        }
    }

    /// The input as feedback shows it. `input_file` holds the lines, if they are not typed.
    fn as_text(&self, input_file: Option<&str>) -> String {
        let mut lines = Vec::new();
        if !self.args.is_empty() {
            lines.push(format!("(arguments) {}", self.args.join(" ")));
        }
        lines.extend(input_file.map(|name| format!("(in the file {name})")));
        lines.extend(self.lines.iter().cloned());
        lines.join("\n")
    }

    /// These lines, and then an end of file.
    pub fn ending(lines: Vec<String>, limits: Limits) -> Self {
        Self::typed(lines).then_the_end(limits)
    }
    pub fn then_the_end(self, limits: Limits) -> Self {
        Self {
            after: AfterInput::EndOfFile { cpu: limits.cpu },
            ..self
        }
    }
}

/// The files that take the place of the keyboard and the screen, if the handout asks for any.
#[derive(Clone, Debug, Default)]
pub struct CaseFiles {
    /// Each case's input is written into this file, and nothing is typed.
    pub input: Option<String>,
    /// The grader reads the program's answer from this file, and ignores the program's standard output.
    pub output: Option<String>,
}

impl CaseFiles {
    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }
}

/// What holds for every run of one program.
#[derive(Clone)]
pub struct Conditions {
    /// The assignment's limits for a run, with time scaled for the language.
    pub limits: Limits,
    pub time_scale: f64,
    /// How much of each output to keep for feedback.
    pub kept_bytes: usize,
    /// The parts of the harness that had to be left out of the program.
    pub unbuilt_parts: Vec<UnbuiltHarnessPart>,
    /// The class that the harness was written for, if it was written for this program.
    pub class: Option<ClassOutline>,
    /// Whether a program that passes most cases is also given some that are not listed.
    pub tries_unlisted: bool,
    /// Whether the program's search is to be followed, by means of [`Runner::trace`].
    pub follows_search: bool,
    /// Whether the assignment requires a recursive search.
    pub requires_recursion: bool,
    pub case_files: CaseFiles,
    /// The instructor's own checker, if the assignment has one.
    pub checker: Option<Arc<dyn Checker>>,
}

impl Conditions {
    /// The limits with at most this much processor time, scaled for the language.
    pub fn limits_within(&self, cpu: Duration) -> Limits {
        let cpu = cpu.mul_f64(self.time_scale).min(self.limits.cpu);
        Limits {
            cpu,
            wall: self.limits.wall.min(cpu * WALL_FOR_EACH_CPU),
            ..self.limits
        }
    }

    /// What to keep of a run.
    pub fn exchange(&self, input: &Input, run: &Run) -> Exchange {
        let typed = input.as_text(self.case_files.input.as_deref());
        Exchange {
            for_harness: false,
            input: excerpt(
                typed.as_bytes(),
                self.kept_bytes.max(LEAST_KEPT_INPUT_BYTES),
            ),
            output: excerpt(&run.stdout, self.kept_bytes),
            errors: excerpt(&run.stderr, self.kept_bytes),
            conversation: (run.asked_at.as_ref())
                .filter(|reads| self.kept_bytes == usize::MAX && !reads.is_empty())
                .map(|reads| conversation(&run.stdout, reads, &input.lines)),
        }
    }
}

/// As a terminal would show it.
fn conversation(output: &[u8], reads: &[usize], lines: &[String]) -> String {
    let (mut shown, mut from) = (Vec::new(), 0);
    for (&read, line) in reads.iter().zip(lines) {
        let read = read.clamp(from, output.len());
        shown.extend(&output[from..read]);
        shown.extend(format!("«{line}»\n").bytes());
        from = read;
    }
    shown.extend(&output[from..]);
    excerpt(&shown, usize::MAX)
}
