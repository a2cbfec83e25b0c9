//! Defines the [`Examiner`], which holds everything that is needed to examine programs: the
//! assignment, the sandbox, the test cases and the compilers. A command creates one examiner and
//! shares it among all submissions. The methods that do the examining are in the neighbouring
//! modules, starting with `compile_and_run`.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::checker::SandboxedChecker;
use super::limited::LimitedRunner;
use super::runner::SandboxedRunner;
use crate::assignment::Assignment;
use crate::build::{Builder, Program};
use crate::judges::{Case, OutputChecker};
use crate::results::Examination;
use crate::sandbox::Sandbox;

/// The bytes of each run's output that are kept as an excerpt. This is enough for a 15x15 board
/// with its prompts, and small enough to store for a thousand students.
const EXCERPT_BYTES: usize = 2000;

/// How much of each run's input and output an examination keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptOutput {
    /// Keep excerpts only, and only for the test cases that did not pass.
    Excerpts,
    Everything,
}

/// A cache of the results of a program that passed, keyed by the compiled program. The results stay
/// valid after an edit to comments or layout, which compiles to the same bytes.
pub trait PassingRunCache: Sync {
    fn runs_of(&self, program: &Program) -> Option<Examination>;
    fn keep_runs(&self, program: &Program, runs: &Examination);
}

/// Examines submissions on one set of test cases. Many threads may share one examiner.
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    pub sandbox: &'a Sandbox,
    pub cases: &'a [Case],
    pub builder: Builder<'a>,
    /// The assignment's remaining test cases, when the user asks for only some. They are run only
    /// if they could change the results of `cases`.
    pub other_cases: &'a [Case],
    /// The time by which all runs must finish. It is set where the grader itself has a time limit,
    /// as in an autograder.
    pub deadline: Option<Instant>,
    /// The number of runs of one program that may be made in parallel.
    pub lanes: usize,
    pub last_pass: Option<&'a dyn PassingRunCache>,
    /// A folder with a copy of the grader for the instructor's checker to call. If it is `None`,
    /// the checker calls the running executable.
    pub grader_folder: Option<PathBuf>,
    checker: OnceLock<Option<Arc<dyn OutputChecker>>>,
    pub(super) keep: KeptOutput,
}

impl<'a> Examiner<'a> {
    pub fn new(
        assignment: &'a Assignment,
        sandbox: &'a Sandbox,
        cases: &'a [Case],
        keep: KeptOutput,
    ) -> Self {
        Self {
            assignment,
            sandbox,
            cases,
            builder: assignment.builder(sandbox),
            other_cases: &[],
            deadline: None,
            lanes: 1,
            last_pass: None,
            grader_folder: None,
            checker: OnceLock::new(),
            keep,
        }
    }

    /// Returns an examiner for a different assignment or set of test cases, with the same sandbox,
    /// build cache, deadline and parallelism.
    pub fn for_cases<'b>(&'b self, assignment: &'b Assignment, cases: &'b [Case]) -> Examiner<'b> {
        let mut examiner = Examiner::new(assignment, self.sandbox, cases, KeptOutput::Excerpts);
        examiner
            .builder
            .build_cache
            .clone_from(&self.builder.build_cache);
        (examiner.deadline, examiner.lanes) = (self.deadline, self.lanes);
        examiner
    }

    /// Returns the instructor's checker program, or `None` if the assignment has no checker. All
    /// submissions share one checker.
    pub fn checker(&self) -> Option<Arc<dyn OutputChecker>> {
        let checker = self.checker.get_or_init(|| {
            let mut checker = SandboxedChecker::of(self.assignment, self.sandbox)?;
            checker.build_cache.clone_from(&self.builder.build_cache);
            checker.grader_folder.clone_from(&self.grader_folder);
            Some(Arc::new(checker))
        });
        checker.clone()
    }

    /// Returns a runner that runs `program` in the sandbox and keeps to the examiner's deadline.
    pub fn runner<'p>(&'p self, program: &'p Program) -> LimitedRunner<SandboxedRunner<'p>> {
        let kept_bytes = match self.keep {
            KeptOutput::Excerpts => EXCERPT_BYTES,
            KeptOutput::Everything => usize::MAX,
        };
        let mut sandboxed = SandboxedRunner::new(
            self.assignment,
            self.sandbox,
            program,
            self.checker(),
            kept_bytes,
        );
        sandboxed.lanes = self.lanes;
        let mut runner = LimitedRunner::new(sandboxed);
        runner.deadline = self.deadline;
        runner
    }
}
