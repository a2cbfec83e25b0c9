//! Builds one program, has the judge run it, and explains its failures.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use super::checker::SandboxedChecker;
use super::leaks::{LeakOutcome, is_leak_case};
use super::limited::LimitedRunner;
use super::runner::Sandboxed;
use super::traced::TracedCopy;
use super::{earlier_part, explain, places};
use crate::assignment::Assignment;
use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::judges::{Case, Checker, Judgement, Listener, Progress, Runner};
use crate::leaks::InstrumentedCopy;
use crate::requirements::{self, Behaviour};
use crate::results::{Bug, Doubt, Examination, Finding, SearchKind, SearchReport, Verdict};
use crate::sandbox::{Sandbox, SandboxError};
use crate::source::Family;
use crate::submission::Submission;

/// Enough for a 15x15 board with its prompts, and little enough to keep for a thousand students.
const EXCERPT_BYTES: usize = 2000;

/// A failure of the grader or the machine. A student's failure is never an error.
#[derive(Debug, thiserror::Error)]
pub(super) enum ExamineError {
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

/// How far an examination goes.
#[derive(Clone, Copy)]
enum Depth<'s> {
    /// It looks for the line and the file behind each failure.
    Explained,
    /// It only runs the cases. A report of the search, if there is one, stands in for following it.
    Verdicts(Option<&'s SearchReport>),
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
            last_pass: None,
            grader_folder: None,
            checker: OnceLock::new(),
            keep,
        }
    }

    /// Examines one of a submission's programs. The `listener` hears of each case as it is run.
    pub(super) fn examine_in_full(
        &self,
        sources: &Sources,
        listener: Option<Listener>,
    ) -> Examination {
        let mut examination =
            self.conclude(|| self.build_and_run(sources, Depth::Explained, listener));
        examination.language = Some(self.assignment.languages[&sources.language].name.clone());
        examination
    }

    /// Examines a copy of some sources, with no second build to explain a failure. If `seen` is the
    /// report on a program that is one edit away, and shows a real search, the copy is not followed.
    pub fn examine_sources(&self, sources: &Sources, seen: Option<&SearchReport>) -> Examination {
        let seen = seen.filter(|seen| match seen.is_recursive {
            Some(true) => !seen.is_absent(),
            Some(false) => seen.kind == Some(SearchKind::Backtracking),
            None => false,
        });
        self.conclude(|| self.build_and_run(sources, Depth::Verdicts(seen), None))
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

    /// Does `work`, and turns any failure of the grader or the machine into an examination with no
    /// score. A bug of ours that one submission brings out then costs it nothing, and stops no other.
    pub(super) fn guarded<T>(
        &self,
        work: impl FnOnce() -> Result<T, ExamineError>,
    ) -> Result<T, Box<Examination>> {
        let cause = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the grader failed; please report this".into(),
        };
        Err(Box::new(self.grader_error(&cause)))
    }

    pub(super) fn conclude(
        &self,
        examine: impl FnOnce() -> Result<Examination, ExamineError>,
    ) -> Examination {
        let mut examination = match self.guarded(examine) {
            Ok(examination) => examination,
            Err(failure) => return *failure,
        };
        if examination.requirements.is_empty() {
            let checks = self.assignment.source_checks();
            let untold = checks
                .iter()
                .map(|check| check.untold("there is no source to read"));
            examination.requirements = untold.collect();
        }
        // The same files will get another result once the package is installed.
        let mut findings = examination.cases.iter().map(|case| &case.finding);
        examination.unrepeatable |= findings.any(|finding| finding.bug == Some(Bug::NeedsPackage));
        if self.keep == Keep::Excerpts {
            for case in examination.cases.iter_mut().filter(|case| case.passed) {
                case.exchange = None;
            }
        }
        examination
    }

    /// With a core to spare, the traced copy is built beside the program itself.
    fn build_and_run(
        &self,
        sources: &Sources,
        depth: Depth,
        listener: Option<Listener>,
    ) -> Result<Examination, ExamineError> {
        let family = self.assignment.languages[&sources.language].family;
        let traced = TracedCopy::new(&self.builder, sources, family);
        let will_be_traced =
            self.assignment.judge.demands_backtracking() && matches!(depth, Depth::Explained);
        let examination = thread::scope(|scope| {
            if self.lanes > 1 && will_be_traced {
                scope.spawn(|| traced.build_ahead());
            }
            self.build_and_run_with(sources, &traced, depth, listener)
        })?;
        traced.finish()?;
        Ok(examination)
    }

    fn build_and_run_with(
        &self,
        sources: &Sources,
        traced: &TracedCopy,
        depth: Depth,
        listener: Option<Listener>,
    ) -> Result<Examination, ExamineError> {
        let (explains, seen) = match depth {
            Depth::Explained => (true, None),
            Depth::Verdicts(seen) => (false, seen),
        };
        let build = self.builder.build(sources, Variant::Optimised)?;
        let mut behaviour = Behaviour {
            builds: build.program.is_ok(),
            passes_every_case: false,
            unlisted_failure: None,
            search: None,
            has_no_input: self.assignment.judge.gives_no_input(),
        };
        let family = self.assignment.languages[&sources.language].family;
        // In another language the program may be a launcher, which no edit changes.
        let is_compiled = matches!(family, Some(Family::C | Family::Rust));
        // The optimiser can remove a leak, so a program with one may build to the same bytes.
        let checks_leaks = self.cases.iter().any(is_leak_case);
        let last_pass = self
            .last_pass
            .filter(|_| explains && is_compiled && !checks_leaks);
        let mut examination = match &build.program {
            Ok(program) if let Some(runs) = last_pass.and_then(|last| last.runs_of(program)) => {
                runs
            }
            Ok(program) => {
                let mut runner = self.runner(program);
                runner.inner.listener = listener;
                if seen.is_none() {
                    runner.inner.offer_traces(traced);
                }
                let mut judgement = self.run(&mut runner, sources)?;
                let mut hit_wall_limit = runner.hit_wall_limit;
                drop(runner);
                if explains {
                    self.explain(sources, &mut judgement, !build.messages.is_empty())?;
                }
                if checks_leaks {
                    hit_wall_limit |= self.check_leaks(sources, program, &mut judgement)?;
                }
                behaviour.unlisted_failure = judgement.unlisted_failure.take();
                let mut runs = examination_of(judgement, hit_wall_limit);
                // A class with any names has its methods located when their roles are matched.
                if program.class().is_none() {
                    places::add_to(&mut runs, sources);
                }
                let is_sound = behaviour.unlisted_failure.is_none() && !traced.has_met_an_error();
                if let Some(last) = last_pass.filter(|_| is_sound) {
                    last.keep_runs(program, &runs);
                }
                runs
            }
            Err(reason) if build.needs_newer_tool => self.without_a_run(
                Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::NeedsNewerTool),
            ),
            Err(reason) => self.unbuilt(reason),
        };
        behaviour.passes_every_case = examination.failures().next().is_none();
        behaviour.search = examination.search.clone().or(seen.cloned());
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

        examination.notes.splice(0..0, build.notes);
        examination.doubts.splice(0..0, build.doubts);
        Ok(examination)
    }

    /// Adds what the assignment that this one builds on says of a failing program's class.
    pub fn consult_earlier_part(
        &self,
        submission: &Submission,
        program: usize,
        examination: &mut Examination,
    ) {
        let runs_and_fails = !examination.main_bug().is_some_and(Bug::is_a_failed_build)
            && examination.error.is_none()
            && examination.failures().next().is_some();
        let is_wanted =
            runs_and_fails && self.other_cases.is_empty() && !self.assignment.builds_on.is_empty();
        let Some(Ok(Some(sources))) =
            is_wanted.then(|| submission.program(program, self.assignment))
        else {
            return;
        };
        let examine = |earlier: &Assignment, class: &Sources| {
            let cases = earlier.all_cases();
            self.set_to(earlier, &cases).examine_sources(class, None)
        };
        earlier_part::consult(&self.assignment.builds_on, &sources, examine, examination);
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
        runner: &mut LimitedRunner<Sandboxed>,
        sources: &Sources,
    ) -> Result<Judgement, ExamineError> {
        let judgement = self.judge(runner)?;
        // Some failures are known only now, and explaining them takes another build.
        if let Some(tell) = runner.listener() {
            let failures = judgement.results().filter(|case| case.is_failure());
            let own_faults = failures.filter(|case| case.finding.bug.is_some());
            own_faults.for_each(|case| tell(Progress::Failed(case)));
        }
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
            explain::explain(
                self.assignment,
                &mut self.runner(&debug),
                &suspect,
                self.cases,
                judgement,
            )?;
        }
        Ok(())
    }

    /// Judges `[group.no_leaks]`. Returns whether a run hit its limit on the clock.
    fn check_leaks(
        &self,
        sources: &Sources,
        program: &Program,
        judgement: &mut Judgement,
    ) -> Result<bool, ExamineError> {
        // Under `check --case no-leaks`, the other cases have not been run yet.
        let others = (self.cases.iter().all(is_leak_case))
            .then(|| (self.assignment).judge_program(&mut self.runner(program), self.other_cases))
            .transpose()?;
        let cases = &others.as_ref().unwrap_or(judgement).cases;
        let family = self.assignment.languages[&sources.language].family;
        if let Some(outcome) = LeakOutcome::without_a_copy(cases, family) {
            outcome.record_in(judgement, self.cases);
            return Ok(false);
        }
        let copy = InstrumentedCopy::of(sources);
        let Ok(built) = self.builder.build(&copy.sources, Variant::Traced)?.program else {
            LeakOutcome::of_unbuilt_copy().record_in(judgement, self.cases);
            return Ok(false);
        };
        let mut runner = self.runner(&built);
        LeakOutcome::of_runs(&copy, &mut runner, cases)?.record_in(judgement, self.cases);
        Ok(runner.hit_wall_limit)
    }

    fn judge(&self, runner: &mut LimitedRunner<Sandboxed>) -> Result<Judgement, SandboxError> {
        let mut judgement = self
            .assignment
            .judge_among(runner, self.cases, self.other_cases)?;
        runner.mark_deadline_skips(&mut judgement);
        Ok(judgement)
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

    pub fn runner<'p>(&'p self, program: &'p Program) -> LimitedRunner<Sandboxed<'p>> {
        let kept_bytes = match self.keep {
            Keep::Excerpts => EXCERPT_BYTES,
            Keep::Everything => usize::MAX,
        };
        let mut sandboxed = Sandboxed::new(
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

    pub(super) fn unbuilt(&self, reason: &str) -> Examination {
        self.without_a_run(Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::DoesNotBuild))
    }

    /// The same finding for every case.
    pub(super) fn without_a_run(&self, finding: Finding) -> Examination {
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
        search: judgement.search,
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
