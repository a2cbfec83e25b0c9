//! Builds one program, has the judge run it, and explains its failures.

use std::thread;

use super::examiner::Examiner;
use super::leaks::is_leak_case;
use super::limited::LimitedRunner;
use super::outcome::ExamineError;
use super::places;
use super::runner::SandboxedRunner;
use super::traced::TracedCopy;
use crate::build::{Program, Sources, Variant};
use crate::judges::{Judgement, Listener, Progress, Runner};
use crate::requirements::{self, Behaviour};
use crate::results::{Bug, Examination, Finding, SearchKind, SearchReport, Verdict};
use crate::sandbox::SandboxError;
use crate::source::Family;

/// How far an examination goes.
#[derive(Clone, Copy)]
enum ExamineDepth<'s> {
    /// It looks for the line and the file behind each failure.
    Explained,
    /// It only runs the cases. A report of the search, if there is one, stands in for following it.
    Verdicts(Option<&'s SearchReport>),
}

impl Examiner<'_> {
    /// Examines one of a submission's programs. The `listener` hears of each case as it is run.
    pub(super) fn examine_in_full(
        &self,
        sources: &Sources,
        listener: Option<Listener>,
    ) -> Examination {
        let mut examination = self
            .finish_examination(|| self.build_and_run(sources, ExamineDepth::Explained, listener));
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
        self.finish_examination(|| self.build_and_run(sources, ExamineDepth::Verdicts(seen), None))
    }

    /// Examines a program that is already built.
    pub fn examine_program(&self, program: &Program) -> Examination {
        self.finish_examination(|| {
            let mut runner = self.runner(program);
            let judgement = self.judge(&mut runner)?;
            Ok(examination_of(judgement, runner.hit_wall_limit))
        })
    }

    /// Examines whatever stands in for a program.
    pub fn examine_scripted(&self, program: &mut dyn Runner) -> Examination {
        self.finish_examination(|| {
            let judgement = self
                .assignment
                .judge_among(program, self.cases, self.other_cases)?;
            Ok(examination_of(judgement, false))
        })
    }

    /// With a core to spare, the traced copy is built beside the program itself.
    fn build_and_run(
        &self,
        sources: &Sources,
        depth: ExamineDepth,
        listener: Option<Listener>,
    ) -> Result<Examination, ExamineError> {
        let family = self.assignment.languages[&sources.language].family;
        let traced = TracedCopy::new(&self.builder, sources, family);
        let will_be_traced = self.assignment.judge.demands_backtracking()
            && matches!(depth, ExamineDepth::Explained);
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
        depth: ExamineDepth,
        listener: Option<Listener>,
    ) -> Result<Examination, ExamineError> {
        let (explains, seen) = match depth {
            ExamineDepth::Explained => (true, None),
            ExamineDepth::Verdicts(seen) => (false, seen),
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
                    self.explain_failure(sources, &mut judgement, !build.messages.is_empty())?;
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
                let can_be_reused =
                    behaviour.unlisted_failure.is_none() && !traced.has_build_error();
                if let Some(last) = last_pass.filter(|_| can_be_reused) {
                    last.keep_runs(program, &runs);
                }
                runs
            }
            Err(reason) if build.needs_newer_tool => self.without_a_run(
                Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::NeedsNewerTool),
            ),
            Err(reason) => self.failed_to_compile(reason),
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

    fn run(
        &self,
        runner: &mut LimitedRunner<SandboxedRunner>,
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

    fn judge(
        &self,
        runner: &mut LimitedRunner<SandboxedRunner>,
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = self
            .assignment
            .judge_among(runner, self.cases, self.other_cases)?;
        runner.mark_deadline_skips(&mut judgement);
        Ok(judgement)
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
