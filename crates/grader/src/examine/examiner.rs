//! Builds one program, has the judge run it, and explains its failures.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::checker::SandboxedChecker;
use super::limited::LimitedRunner;
use super::runner::SandboxedRunner;
use crate::assignment::Assignment;
use crate::build::{Builder, Program};
use crate::judges::{Case, Checker};
use crate::results::Examination;
use crate::sandbox::Sandbox;

/// Enough for a 15x15 board with its prompts, and little enough to keep for a thousand students.
const EXCERPT_BYTES: usize = 2000;

/// How much of each run's input and output an examination keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Excerpts, for the cases that did not pass.
    Excerpts,
    Everything,
}

/// Keeps the runs of a program that passed. They stand after an edit to comments or layout, which
/// builds to the same bytes.
pub trait LastPass: Sync {
    fn runs_of(&self, program: &Program) -> Option<Examination>;
    fn keep_runs(&self, program: &Program, runs: &Examination);
}

/// Examines submissions on one set of cases. Many threads may share it.
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    pub sandbox: &'a Sandbox,
    pub cases: &'a [Case],
    pub builder: Builder<'a>,
    /// The assignment's other cases, when only some are asked for. They are run if they could
    /// change what those show.
    pub other_cases: &'a [Case],
    /// When every run must be over, where the grader itself would be stopped.
    pub deadline: Option<Instant>,
    /// How many runs of one program may be made at one time.
    pub lanes: usize,
    pub last_pass: Option<&'a dyn LastPass>,
    /// A folder with a copy of the grader for a checker to call, if it cannot call the running one.
    pub grader_folder: Option<PathBuf>,
    checker: OnceLock<Option<Arc<dyn Checker>>>,
    pub(super) keep: Keep,
}

impl<'a> Examiner<'a> {
    pub fn new(
        assignment: &'a Assignment,
        sandbox: &'a Sandbox,
        cases: &'a [Case],
        keep: Keep,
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

    /// Another examiner with the same means.
    pub fn for_cases<'b>(&'b self, assignment: &'b Assignment, cases: &'b [Case]) -> Examiner<'b> {
        let mut examiner = Examiner::new(assignment, self.sandbox, cases, Keep::Excerpts);
        examiner
            .builder
            .build_cache
            .clone_from(&self.builder.build_cache);
        (examiner.deadline, examiner.lanes) = (self.deadline, self.lanes);
        examiner
    }

    /// The instructor's checker, if the assignment has one. All submissions share it.
    pub fn checker(&self) -> Option<Arc<dyn Checker>> {
        let checker = self.checker.get_or_init(|| {
            let mut checker = SandboxedChecker::of(self.assignment, self.sandbox)?;
            checker.build_cache.clone_from(&self.builder.build_cache);
            checker.grader_folder.clone_from(&self.grader_folder);
            Some(Arc::new(checker))
        });
        checker.clone()
    }

    pub fn runner<'p>(&'p self, program: &'p Program) -> LimitedRunner<SandboxedRunner<'p>> {
        let kept_bytes = match self.keep {
            Keep::Excerpts => EXCERPT_BYTES,
            Keep::Everything => usize::MAX,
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
