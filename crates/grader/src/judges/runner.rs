//! The interface through which a judge runs a program. A judge gives an [`Input`] to a [`Runner`]
//! and gets a finished run back, so it knows nothing about compilers or the sandbox. [`Conditions`]
//! has the settings that apply to every run of one program.

use std::sync::Arc;
use std::time::Duration;

use super::checker::OutputChecker;
use crate::build::UnbuiltHarnessPart;
use crate::results::{CaseResult, Exchange};
use crate::sandbox::{AfterInput, Limits, Run, SandboxError};
use crate::source::class::ClassOutline;
use crate::text::{SourceFile, excerpt};
use crate::trace::Trace;

/// The most seconds of wall-clock time that a short run gets for each second of processor time.
/// Without this, a program that sleeps for ever would use the full wall-clock limit on every trial.
const WALL_FOR_EACH_CPU: u32 = 10;

/// Feedback keeps at least this many bytes of a test case's input, which is enough for all the
/// moves of a game.
const LEAST_KEPT_INPUT_BYTES: usize = 8000;

/// A program that can be run: a compiled submission in the sandbox or, in a test, a script that
/// imitates a program.
pub trait Runner {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError>;

    fn conditions(&self) -> &Conditions;

    /// Runs a copy of the program that records its calls and array accesses. Returns `None` if such
    /// a copy cannot be made.
    fn trace(&mut self, _input: &Input, _limits: Limits) -> Result<Option<Trace>, SandboxError> {
        Ok(None)
    }

    /// Announces runs that the judge will probably request, so that the runner can start several of
    /// them in parallel.
    fn expect(&mut self, _runs: &[(Input, Limits)]) {}

    /// Returns the callback that receives progress reports, if there is one.
    fn listener(&self) -> Option<CaseListener<'_>> {
        None
    }
}

/// A report that a judge sends while it is still running test cases.
#[derive(Clone, Copy)]
pub enum CaseProgress<'a> {
    /// The test case with this title is about to run.
    Starting(&'a str),
    /// A test case has failed. Its hint and its points are decided only after all the cases have
    /// run.
    Failed(&'a CaseResult),
}

pub type CaseListener<'a> = &'a (dyn Fn(CaseProgress) + Sync);

/// Everything that a program is given for one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub args: Vec<String>,
    pub lines: Vec<String>,
    pub after: AfterInput,
    /// The files to put in the program's working folder.
    pub files: Vec<SourceFile>,
}

impl Input {
    /// Makes an input of these lines. The program is stopped if it tries to read more.
    pub fn typed(lines: Vec<String>) -> Self {
        Self {
            args: Vec::new(),
            lines,
            after: AfterInput::Stop,
            files: Vec::new(),
        }
    }

    /// Formats the input for feedback. `input_file` names the file that has the lines, if the
    /// program reads a file instead of standard input.
    fn as_text(&self, input_file: Option<&str>) -> String {
        let mut lines = Vec::new();
        if !self.args.is_empty() {
            lines.push(format!("(arguments) {}", self.args.join(" ")));
        }
        lines.extend(input_file.map(|name| format!("(in the file {name})")));
        lines.extend(self.lines.iter().cloned());
        lines.join("\n")
    }

    /// Makes an input of these lines, followed by end-of-file.
    pub fn ending(lines: Vec<String>, limits: Limits) -> Self {
        Self::typed(lines).with_end_of_file(limits)
    }
    pub fn with_end_of_file(self, limits: Limits) -> Self {
        Self {
            after: AfterInput::EndOfFile { cpu: limits.cpu },
            ..self
        }
    }
}

/// The files that replace standard input and output, if the handout asks for files.
#[derive(Clone, Debug, Default)]
pub struct CaseFiles {
    /// Each test case's input is written into this file, and nothing is sent to standard input.
    pub input: Option<String>,
    /// The grader reads the program's answer from this file, and ignores its standard output.
    pub output: Option<String>,
}

impl CaseFiles {
    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }
}

/// The settings that apply to every run of one program.
#[derive(Clone)]
pub struct Conditions {
    /// The assignment's limits for one run, with the time scaled for the program's language.
    pub limits: Limits,
    pub time_scale: f64,
    /// The number of bytes of each output to keep for feedback.
    pub kept_bytes: usize,
    /// The parts of the grader's test code that were left out, because they did not compile with
    /// the student's code.
    pub unbuilt_parts: Vec<UnbuiltHarnessPart>,
    /// The student's class, if the test code was generated from that class's declaration.
    pub class: Option<ClassOutline>,
    /// Whether a program that passes most test cases also gets some cases that the assignment does
    /// not list, to detect hard-coded answers.
    pub tries_unlisted: bool,
    /// Whether the judge should check the program's search step by step, using [`Runner::trace`].
    pub follows_search: bool,
    /// Whether the assignment requires a recursive search.
    pub requires_recursion: bool,
    pub case_files: CaseFiles,
    /// The instructor's own output checker, if the assignment has one.
    pub checker: Option<Arc<dyn OutputChecker>>,
}

impl Conditions {
    /// Returns the limits with the processor time lowered to `cpu`, which is first scaled for the
    /// language. The result never exceeds the assignment's limits.
    pub fn limits_within(&self, cpu: Duration) -> Limits {
        let cpu = cpu.mul_f64(self.time_scale).min(self.limits.cpu);
        Limits {
            cpu,
            wall: self.limits.wall.min(cpu * WALL_FOR_EACH_CPU),
            ..self.limits
        }
    }

    /// Returns the parts of a run's input and output that are kept for feedback.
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

/// Merges the input lines into the output, as a terminal would show them. `reads` has the offset in
/// the output at which the program read each line.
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
