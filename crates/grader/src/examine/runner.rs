//! Implements the judges' [`Runner`] for a compiled program in the sandbox. A judge supplies an
//! input and gets back a run. To save time, the run may come from a shared JVM (`shared_runs`) or
//! from a background thread (`prefetched`).

use std::ffi::OsString;
use std::sync::Arc;

use super::case_files::{as_if_printed, with_input};
use super::prefetched::PrefetchedRuns;
use super::shared_runs::SharedRuns;
use super::traced::TracedCopy;
use crate::assignment::Assignment;
use crate::build::Program;
use crate::judges::{CaseListener, Conditions, Input, OutputChecker, Runner};
use crate::requirements::Check;
use crate::sandbox::{Job, Limits, Run, Sandbox, SandboxError};
use crate::trace::Trace;

pub struct SandboxedRunner<'a> {
    sandbox: &'a Sandbox,
    pub program: &'a Program,
    conditions: Conditions,
    /// Extra environment variables for the program.
    pub env: Vec<(OsString, OsString)>,
    /// The number of runs that may be made in parallel.
    pub lanes: usize,
    pub listener: Option<CaseListener<'a>>,
    prefetched: PrefetchedRuns,
    shared: SharedRuns,
    traced: Option<&'a TracedCopy<'a>>,
}

impl<'a> SandboxedRunner<'a> {
    pub fn new(
        assignment: &Assignment,
        sandbox: &'a Sandbox,
        program: &'a Program,
        checker: Option<Arc<dyn OutputChecker>>,
        kept_bytes: usize,
    ) -> Self {
        let conditions = Conditions {
            limits: assignment.run_limits.with_time_scaled(program.time_scale()),
            time_scale: program.time_scale(),
            kept_bytes,
            unbuilt_parts: program.unbuilt_parts().to_vec(),
            class: program.class().cloned(),
            tries_unlisted: assignment.has_check(|check| matches!(check, Check::NoStoredAnswers)),
            follows_search: false,
            requires_recursion: assignment.has_check(|check| matches!(check, Check::Recursion)),
            case_files: assignment.case_files.clone(),
            checker,
        };
        // Do not share a JVM if there are hidden test cases. A program could copy a hidden test
        // case's input into the output of a public one.
        let has_hidden_cases = assignment.groups.iter().any(|group| group.hidden);
        let can_share = program.case_runner_args().is_some()
            && !has_hidden_cases
            && !assignment.case_files.are_used();
        Self {
            sandbox,
            program,
            conditions,
            env: Vec::new(),
            lanes: 1,
            listener: None,
            prefetched: PrefetchedRuns::default(),
            shared: SharedRuns::new(can_share),
            traced: None,
        }
    }

    /// Lets the judge trace the program's search, by running this instrumented `copy`.
    pub(super) fn offer_traces(&mut self, copy: &'a TracedCopy<'a>) {
        (self.traced, self.conditions.follows_search) = (Some(copy), true);
    }

    /// Returns the sandbox job that every run starts from, before its input is added.
    fn job_without_input(&self) -> Job {
        let no_input = Input::typed(Vec::new());
        let mut job = (self.program).job(no_input.lines, no_input.after, self.conditions.limits);
        job.env.extend(self.env.clone());
        job
    }
}

impl Runner for SandboxedRunner<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let names = &self.conditions.case_files;
        let start_shared = |all: &Input, limits| {
            let args = self.program.case_runner_args().unwrap_or_default().into();
            let job = self.program.job(Vec::new(), all.after, limits);
            self.sandbox
                .run(&with_input(Job { args, ..job }, all, limits, names))
        };
        let shared = self.shared.take(input, limits, start_shared)?;
        let mut run = match shared.or_else(|| self.prefetched.take(input, limits)) {
            Some(run) => run,
            None => {
                (self.sandbox).run(&with_input(self.job_without_input(), input, limits, names))?
            }
        };
        self.program.simplify_errors(&mut run);
        as_if_printed(&mut run, limits, names);
        Ok(run)
    }

    fn trace(&mut self, input: &Input, limits: Limits) -> Result<Option<Trace>, SandboxError> {
        let Some(copy) = self.traced.and_then(TracedCopy::get) else {
            return Ok(None);
        };
        let mut job = copy.program.job(Vec::new(), input.after, limits);
        // This variable makes glibc fill newly allocated memory with the byte pattern that the
        // trace treats as uninitialised.
        job.env.push(("MALLOC_PERTURB_".into(), "1".into()));
        let names = &self.conditions.case_files;
        let mut run = self.sandbox.run(&with_input(job, input, limits, names))?;
        as_if_printed(&mut run, limits, names);
        Ok(Some(Trace::read(run, copy.sites.clone())))
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    fn expect(&mut self, runs: &[(Input, Limits)]) {
        if self.shared.is_in_use {
            self.shared.expect(runs);
        } else if self.lanes > 1 {
            let (sandbox, job) = (self.sandbox.clone(), self.job_without_input());
            let names = self.conditions.case_files.clone();
            let run = move |input: &Input, limits| {
                sandbox
                    .run(&with_input(job.clone(), input, limits, &names))
                    .ok()
            };
            self.prefetched =
                PrefetchedRuns::start(runs, self.lanes, self.conditions.limits.cpu, run);
        }
    }

    fn listener(&self) -> Option<CaseListener<'_>> {
        self.listener
    }
}
