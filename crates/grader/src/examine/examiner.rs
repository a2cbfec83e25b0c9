//! Takes one submission through every step.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::first_look::FirstLook;
use super::runner::Sandboxed;
use super::{doubts, earlier_part, explain, places};
use crate::assignment::Assignment;
use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::judges::{Case, Judgement, Runner};
use crate::requirements::{self, Behaviour};
use crate::results::{Bug, Doubt, Examination, Finding, Verdict};
use crate::sandbox::{Sandbox, SandboxError};
use crate::source::Family;
use crate::submission::Submission;

/// Enough for a 15x15 board with its prompts, and little enough to keep for a thousand students.
const EXCERPT_BYTES: usize = 2000;

/// A failure of the grader or the machine. A student's failure is never an error.
#[derive(Debug, thiserror::Error)]
enum ExamineError {
    #[error("its files cannot be read: {0}")]
    Files(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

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
    pub first_look: Option<FirstLook<'a>>,
    pub last_pass: Option<&'a dyn LastPass>,
    keep: Keep,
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
            first_look: None,
            last_pass: None,
            keep,
        }
    }

    pub fn examine(&self, submission: &Submission) -> Examination {
        match &submission.refused {
            Some(reason) => self.without_a_run(Finding::new(Verdict::Skipped, reason)),
            None => self.conclude(|| self.examine_files(submission)),
        }
    }

    /// Examines an edited copy, with no second build to explain a failure.
    pub fn examine_sources(&self, sources: &Sources) -> Examination {
        self.conclude(|| self.build_and_run(sources, false))
    }

    /// Examines a program that is already built.
    pub fn examine_program(&self, program: &Program) -> Examination {
        self.conclude(|| {
            let mut runner = self.runner(program);
            let judgement = self.judge(&mut runner)?;
            Ok(examination_of(judgement, runner.hit_wall_limit))
        })
    }

    /// Examines whatever stands in for a program.
    pub fn examine_scripted(&self, program: &mut dyn Runner) -> Examination {
        self.conclude(|| {
            let judgement = self
                .assignment
                .judge_among(program, self.cases, self.other_cases)?;
            Ok(examination_of(judgement, false))
        })
    }

    /// What is recorded when the grader or the machine failed.
    fn grader_error(&self, cause: &str) -> Examination {
        Examination {
            error: Some(cause.to_owned()),
            doubts: vec![Doubt::GraderError {
                cause: cause.into(),
            }],
            unrepeatable: true,
            ..self.without_a_run(Finding::new(Verdict::GraderError, cause))
        }
    }

    fn conclude(&self, examine: impl FnOnce() -> Result<Examination, ExamineError>) -> Examination {
        // A bug of ours that one submission brings out costs it nothing, and stops no other.
        let mut examination = match catch_unwind(AssertUnwindSafe(examine)) {
            Ok(Ok(examination)) => examination,
            Ok(Err(error)) => return self.grader_error(&error.to_string()),
            Err(_) => return self.grader_error("the grader failed; please report this"),
        };
        if examination.requirements.is_empty() {
            let checks = self.assignment.source_checks();
            let untold = checks
                .iter()
                .map(|check| check.untold("there is no source to read"));
            examination.requirements = untold.collect();
        }
        let Examination { doubts, cases, .. } = &mut examination;
        doubts.extend(doubts::doubts(self.cases, cases));
        if doubts.is_empty() {
            doubts.extend(doubts::unexplained(cases));
        }
        if self.keep == Keep::Excerpts {
            for case in examination.cases.iter_mut().filter(|case| case.passed) {
                case.exchange = None;
            }
        }
        examination
    }

    fn examine_files(&self, submission: &Submission) -> Result<Examination, ExamineError> {
        let mut examination = match submission.sources(self.assignment)? {
            Ok(sources) => self.build_and_run(&sources, true)?,
            Err(reason) => self.unbuilt(&reason),
        };
        let language = submission.language.as_ref();
        examination.language = language.map(|key| self.assignment.languages[key].name.clone());
        Ok(examination)
    }

    fn build_and_run(
        &self,
        sources: &Sources,
        explains: bool,
    ) -> Result<Examination, ExamineError> {
        let build = self.builder.build(sources, Variant::Optimised)?;
        let mut behaviour = Behaviour {
            builds: build.program.is_ok(),
            unlisted_failure: None,
            has_no_input: self.assignment.judge.gives_no_input(),
        };
        let family = self.assignment.languages[&sources.language].family;
        // In another language the program may be a launcher, which no edit changes.
        let is_compiled = matches!(family, Some(Family::C | Family::Rust));
        let last_pass = self.last_pass.filter(|_| explains && is_compiled);
        let mut examination = match &build.program {
            Ok(program) if let Some(runs) = last_pass.and_then(|last| last.runs_of(program)) => {
                runs
            }
            Ok(program) => {
                let mut runner = self.runner(program);
                let mut judgement = self.run(&mut runner, sources, explains)?;
                if explains {
                    self.explain(sources, &mut judgement, !build.messages.is_empty())?;
                }
                behaviour.unlisted_failure = judgement.unlisted_failure.take();
                let mut runs = examination_of(judgement, runner.hit_wall_limit);
                // A class with any names has its methods located when their roles are matched.
                if program.class().is_none() {
                    places::add_to(&mut runs, sources);
                }
                if let Some(last) = last_pass.filter(|_| behaviour.unlisted_failure.is_none()) {
                    last.keep_runs(program, &runs);
                }
                runs
            }
            Err(reason) => self.unbuilt(reason),
        };
        examination.requirements = requirements::check(
            &self.assignment.source_checks(),
            sources,
            family,
            &behaviour,
        );
        let runs_and_fails = behaviour.builds && examination.failures().next().is_some();
        examination.compiler_messages = if runs_and_fails {
            build.messages_on_failure
        } else {
            build.messages
        };
        if runs_and_fails && explains && self.other_cases.is_empty() {
            self.consult_earlier_part(sources, &mut examination);
        }
        examination.notes.splice(0..0, build.notes);
        examination.doubts.splice(0..0, build.doubts);
        Ok(examination)
    }

    /// Adds what the assignment that this one builds on says of the class in these sources.
    pub fn consult_earlier_part(&self, sources: &Sources, examination: &mut Examination) {
        let examine = |earlier: &Assignment, class: &Sources| {
            let cases = earlier.all_cases();
            self.set_to(earlier, &cases).examine_sources(class)
        };
        earlier_part::consult(&self.assignment.builds_on, sources, examine, examination);
    }

    /// Another examiner with the same means.
    pub fn set_to<'b>(&'b self, assignment: &'b Assignment, cases: &'b [Case]) -> Examiner<'b> {
        let mut examiner = Examiner::new(assignment, self.sandbox, cases, Keep::Excerpts);
        examiner
            .builder
            .build_cache
            .clone_from(&self.builder.build_cache);
        (examiner.deadline, examiner.lanes) = (self.deadline, self.lanes);
        examiner
    }

    fn run(
        &self,
        runner: &mut Sandboxed,
        sources: &Sources,
        explains: bool,
    ) -> Result<Judgement, ExamineError> {
        let judgement = match self.first_look.as_ref().filter(|_| explains) {
            Some(look) => {
                let own = self.runner(runner.program);
                look.beside(self.assignment, self.cases, own, || self.judge(runner))?
            }
            None => self.judge(runner)?,
        };
        if !judgement
            .results()
            .any(|case| case.finding.verdict.is_answer())
        {
            // Perhaps nothing in this language can run here, which is not the student's fault.
            self.builder.test_toolchain(&sources.language)?;
        }
        Ok(judgement)
    }

    fn explain(
        &self,
        sources: &Sources,
        judgement: &mut Judgement,
        has_warnings: bool,
    ) -> Result<(), ExamineError> {
        let can_debug = !self.assignment.languages[&sources.language]
            .debug
            .is_empty();
        if can_debug
            && let Some(suspect) = explain::suspect(judgement, has_warnings)
            && let Ok(debug) = self.builder.build(sources, Variant::Debug)?.program
        {
            explain::explain(&mut self.runner(&debug), &suspect, self.cases, judgement)?;
        }
        Ok(())
    }

    fn judge(&self, runner: &mut Sandboxed) -> Result<Judgement, SandboxError> {
        let mut judgement = self
            .assignment
            .judge_among(runner, self.cases, self.other_cases)?;
        runner.mark_deadline_skips(&mut judgement);
        let has_cost_marks = judgement
            .results()
            .any(|case| case.is_failure() && case.finding.bug.is_some());
        if runner.hit_wall_limit && has_cost_marks {
            judgement.doubts.push(Doubt::Paused);
        }
        Ok(judgement)
    }

    pub fn runner<'p>(&'p self, program: &'p Program) -> Sandboxed<'p> {
        let kept_bytes = match self.keep {
            Keep::Excerpts => EXCERPT_BYTES,
            Keep::Everything => usize::MAX,
        };
        let mut runner = Sandboxed::new(self.assignment, self.sandbox, program, kept_bytes);
        (runner.deadline, runner.lanes) = (self.deadline, self.lanes);
        runner
    }

    fn unbuilt(&self, reason: &str) -> Examination {
        self.without_a_run(Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::DoesNotBuild))
    }

    /// The same finding for every case.
    fn without_a_run(&self, finding: Finding) -> Examination {
        Examination {
            cases: self
                .cases
                .iter()
                .map(|case| case.result(finding.clone()))
                .collect(),
            ..Examination::default()
        }
    }
}

fn examination_of(judgement: Judgement, unrepeatable: bool) -> Examination {
    Examination {
        convention: judgement.convention,
        notes: judgement.notes,
        doubts: judgement.doubts,
        roles: judgement.roles,
        advice: judgement.advice,
        cases: judgement
            .cases
            .into_iter()
            .map(|case| case.result)
            .collect(),
        unrepeatable,
        ..Examination::default()
    }
}
