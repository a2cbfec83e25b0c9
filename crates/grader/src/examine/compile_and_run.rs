//! The main steps of examining one program. The examiner compiles the program and has the judge run
//! the test cases. It then explains the failures, checks for memory leaks, and checks the
//! assignment's requirements on the source code.

use std::thread;

use super::examiner::Examiner;
use super::leaks::is_leak_case;
use super::limited::LimitedRunner;
use super::outcome::ExamineError;
use super::places;
use super::runner::SandboxedRunner;
use super::traced::TracedCopy;
use crate::build::{Program, Sources, Variant};
use crate::judges::{CaseListener, CaseProgress, Judgement, Runner};
use crate::requirements::{self, Behaviour};
use crate::results::{Bug, Examination, Finding, SearchKind, SearchReport, Verdict};
use crate::sandbox::SandboxError;
use crate::source::Family;

/// How thorough an examination is.
#[derive(Clone, Copy)]
enum ExamineDepth<'s> {
    /// Run the test cases, and also look for the source line behind each failure.
    Explained,
    /// Only run the test cases. If a report on the program's search is given, it is used instead of
    /// tracing the search again.
    Verdicts(Option<&'s SearchReport>),
}

impl Examiner<'_> {
    /// Examines one of a submission's programs, and explains its failures. The `listener` is told
    /// about each test case as it runs.
    pub(super) fn examine_in_full(
        &self,
        sources: &Sources,
        listener: Option<CaseListener>,
    ) -> Examination {
        let mut examination = self
            .finish_examination(|| self.build_and_run(sources, ExamineDepth::Explained, listener));
        examination.language = Some(self.assignment.languages[&sources.language].name.clone());
        examination
    }

    /// Examines some sources, such as an edited copy, without a debug build to explain failures.
    ///
    /// `seen` may be the search report of a program that differs by one edit. If that report shows
    /// a real search, it is reused and these sources are not traced.
    pub fn examine_sources(&self, sources: &Sources, seen: Option<&SearchReport>) -> Examination {
        let seen = seen.filter(|seen| match seen.is_recursive {
            Some(true) => !seen.is_absent(),
            Some(false) => seen.kind == Some(SearchKind::Backtracking),
            None => false,
        });
        self.finish_examination(|| self.build_and_run(sources, ExamineDepth::Verdicts(seen), None))
    }

    /// Examines a program that is already compiled.
    pub fn examine_program(&self, program: &Program) -> Examination {
        self.finish_examination(|| {
            let mut runner = self.runner(program);
            let judgement = self.judge(&mut runner)?;
            Ok(examination_of(judgement, runner.hit_wall_limit))
        })
    }

    /// Examines any [`Runner`] as if it were a program. Tests use this with scripted output.
    pub fn examine_scripted(&self, program: &mut dyn Runner) -> Examination {
        self.finish_examination(|| {
            let judgement = self
                .assignment
                .judge_among(program, self.cases, self.other_cases)?;
            Ok(examination_of(judgement, false))
        })
    }

    /// Compiles and examines the program. If a spare core is available, the copy for tracing its
    /// search is compiled at the same time.
    fn build_and_run(
        &self,
        sources: &Sources,
        depth: ExamineDepth,
        listener: Option<CaseListener>,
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
        listener: Option<CaseListener>,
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
        // Reuse earlier runs only for C, C++ and Rust. In another language the executable may be a
        // launcher, which stays the same when the source changes.
        let is_compiled = matches!(family, Some(Family::C | Family::Rust));
        // Do not reuse runs when checking for leaks. The optimiser can remove a leak, so a leaking
        // program may compile to the same bytes as a correct one.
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
                // Skip a class whose method names the student chose. Its judge has already located
                // the methods, while working out what each is for.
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

    /// Has the judge run the test cases, and reports the failures to the listener. Returns an error
    /// if the program never answered and the language's tools do not work on this machine.
    fn run(
        &self,
        runner: &mut LimitedRunner<SandboxedRunner>,
        sources: &Sources,
    ) -> Result<Judgement, ExamineError> {
        let judgement = self.judge(runner)?;
        // Report the failures before explaining them, which takes another compilation. Some of them
        // are known only once all of the test cases have run.
        if let Some(tell) = runner.listener() {
            let failures = judgement.results().filter(|case| case.is_failure());
            let own_faults = failures.filter(|case| case.finding.bug.is_some());
            own_faults.for_each(|case| tell(CaseProgress::Failed(case)));
        }
        if !judgement
            .results()
            .any(|case| case.finding.verdict.is_answer())
        {
            // The program never answered. Check that programs in this language can run on this
            // machine at all, before blaming the student.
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
        convention_differences: judgement.convention_differences,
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
