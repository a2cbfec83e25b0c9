//! One submission from its files to an [`Examination`]: build, probe, run, judge and explain.
//! This is the only place where what a program did decides what is run next.

mod calls;
mod doubts;
mod explain;
mod game;
mod subject;
mod text;
mod tour;

use crate::assignment::{Assignment, Case, Judge, Task, with_every_case};
use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::results::{Bug, Doubt, Examination, Finding, Verdict};
use crate::sandbox::{Sandbox, SandboxError};
use crate::submission::Submission;
use subject::Subject;

/// A failure of the grader or the machine. A student's failure is never an error.
#[derive(Debug, thiserror::Error)]
enum ExamineError {
    #[error("its files cannot be read: {0}")]
    Files(#[from] std::io::Error),
    #[error(transparent)]
    Compile(#[from] BuildError),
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

/// Examines submissions on one set of cases. Many threads may share it.
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    pub sandbox: &'a Sandbox,
    pub cases: &'a [Case],
    pub builder: Builder<'a>,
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
            keep,
        }
    }

    pub fn examine(&self, submission: &Submission) -> Examination {
        if let Some(reason) = &submission.refused {
            return with_every_case(self.cases, &Finding::new(Verdict::Skipped, reason));
        }
        self.conclude(self.build_and_run(submission))
    }

    /// Examines a program that is already built.
    pub fn examine_program(&self, program: &Program) -> Examination {
        self.conclude(
            self.run_cases(program, self.cases)
                .map_err(ExamineError::from),
        )
    }

    /// What is recorded when the grader or the machine failed.
    pub fn grader_error(&self, cause: &str) -> Examination {
        Examination {
            error: Some(cause.to_owned()),
            doubts: vec![Doubt::GraderError {
                cause: cause.into(),
            }],
            unrepeatable: true,
            ..with_every_case(self.cases, &Finding::new(Verdict::GraderError, cause))
        }
    }

    fn conclude(&self, outcome: Result<Examination, ExamineError>) -> Examination {
        let mut examination = match outcome {
            Ok(examination) => examination,
            Err(error) => return self.grader_error(&error.to_string()),
        };
        let doubts = doubts::doubts(&examination.cases);
        examination.doubts.extend(doubts);
        if self.keep == Keep::Excerpts {
            examination
                .cases
                .iter_mut()
                .filter(|case| case.passed)
                .for_each(|case| case.exchange = None);
        }
        examination
    }

    fn build_and_run(&self, submission: &Submission) -> Result<Examination, ExamineError> {
        let mut examination = match submission.sources(self.assignment)? {
            Ok(sources) => self.examine_sources(&sources)?,
            Err(reason) => with_every_case(self.cases, &build_failed(&reason)),
        };
        let language = submission.language.as_ref();
        examination.language = language.map(|key| self.assignment.languages[key].name.clone());
        Ok(examination)
    }

    fn examine_sources(&self, sources: &Sources) -> Result<Examination, ExamineError> {
        let build = self.builder.build(sources, Variant::Optimised)?;
        let mut examination = match &build.program {
            Ok(program) => self.run_cases(program, self.cases)?,
            Err(reason) => with_every_case(self.cases, &build_failed(reason)),
        };
        if build.program.is_ok()
            && examination
                .cases
                .iter()
                .all(|case| !case.finding.verdict.is_answer())
        {
            // Perhaps nothing in this language can run here, which is not the student's fault.
            self.builder.test_toolchain(&sources.language)?;
        }
        examination.compiler_messages = build.messages;
        examination.notes.splice(0..0, build.notes);
        examination.doubts.splice(0..0, build.doubts);
        explain::explain(self, sources, &mut examination)?;
        Ok(examination)
    }

    /// The results come in the order of `cases`.
    fn run_cases(&self, program: &Program, cases: &[Case]) -> Result<Examination, SandboxError> {
        let subject = Subject::new(self, program);
        let mut examination = match &self.assignment.judge {
            _ if cases.iter().all(|case| case.task == Task::Build) => Examination::default(),
            Judge::Tour(settings) => tour::examine(&subject, settings, cases)?,
            Judge::Game(settings) => game::examine(&subject, settings, cases)?,
            Judge::Text(settings) => text::examine(&subject, settings, cases)?,
            Judge::Calls(settings) => calls::examine(&subject, settings, cases, program.misfits())?,
        };
        let builds = cases.iter().filter(|case| case.task == Task::Build);
        examination
            .cases
            .extend(builds.map(|case| case.result(Finding::new(Verdict::Correct, "it builds"))));
        examination
            .cases
            .sort_by_cached_key(|result| cases.iter().position(|case| case.gave(result)));
        examination.unrepeatable |= subject.hit_wall_limit();
        if subject.hit_wall_limit() && examination.main_bug().is_some() {
            examination.doubts.push(Doubt::Paused);
        }
        Ok(examination)
    }
}

fn build_failed(reason: &str) -> Finding {
    Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::DoesNotBuild)
}
