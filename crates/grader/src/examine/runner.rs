//! A built program in the sandbox, as the judges' [`Runner`].

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::prefetched::PrefetchedRuns;
use crate::assignment::Assignment;
use crate::build::Program;
use crate::judges::{Case, Conditions, Input, Judgement, Runner};
use crate::results::{Doubt, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run, Sandbox, SandboxError};

const SHORTEST_RUN: Duration = Duration::from_secs(1);

pub struct Sandboxed<'a> {
    assignment: &'a Assignment,
    sandbox: &'a Sandbox,
    pub program: &'a Program,
    conditions: Conditions,
    /// Whether any run was stopped by the clock, which a busy machine can cause.
    pub hit_wall_limit: bool,
    /// When all runs must be over.
    pub deadline: Option<Instant>,
    /// Added to the program's environment.
    pub env: Vec<(OsString, OsString)>,
    /// How many runs may be made at one time.
    pub lanes: usize,
    prefetched: PrefetchedRuns,
    /// The runs that it cut short or left out.
    cut_short: Vec<Input>,
}

impl<'a> Sandboxed<'a> {
    pub fn new(
        assignment: &'a Assignment,
        sandbox: &'a Sandbox,
        program: &'a Program,
        kept_bytes: usize,
    ) -> Self {
        let conditions = Conditions {
            limits: assignment.run_limits.with_time_scaled(program.time_scale()),
            time_scale: program.time_scale(),
            kept_bytes,
            unbuilt_parts: program.unbuilt_parts().to_vec(),
            class: program.class().cloned(),
            tries_unlisted: assignment.forbids_stored_answers(),
            learns_habits: true,
        };
        Self {
            assignment,
            sandbox,
            program,
            conditions,
            hit_wall_limit: false,
            deadline: None,
            env: Vec::new(),
            lanes: 1,
            prefetched: PrefetchedRuns::default(),
            cut_short: Vec::new(),
        }
    }

    /// The cases come back in their own order.
    pub fn judge(&mut self, cases: &[Case]) -> Result<Judgement, SandboxError> {
        self.assignment.judge_program(self, cases)
    }

    /// Marks as not run each failed case that the deadline may have cost its answer.
    pub fn mark_deadline_skips(&self, judgement: &mut Judgement) {
        let mut cases = 0;
        for case in judgement
            .cases
            .iter_mut()
            .filter(|_| !self.cut_short.is_empty())
        {
            let is_cut = case
                .input
                .as_ref()
                .is_some_and(|input| self.cut_short.contains(input));
            let result = &mut case.result;
            if !result.passed && (is_cut || result.finding.verdict == Verdict::Skipped) {
                result.finding = Finding::new(
                    Verdict::Skipped,
                    "the autograder's time for all the cases ran out",
                );
                cases += usize::from(result.scored);
            }
        }
        judgement
            .doubts
            .extend((cases > 0).then_some(Doubt::OutOfTime { cases }));
    }

    fn make_run(&self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let mut job = self.program.job(input.lines.clone(), input.after, limits);
        job.args.extend(input.args.iter().map(Into::into));
        job.env.extend(self.env.clone());
        job.files.extend(input.files.clone());
        let mut run = self.sandbox.run(&job)?;
        self.program.make_plain(&mut run);
        Ok(run)
    }

    /// Time spent waiting for a processor is not counted against a run, so it gets half of what
    /// is left.
    fn time_for_a_run(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()) / 2)
    }
}

impl Runner for Sandboxed<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let wall = self
            .time_for_a_run()
            .map_or(limits.wall, |time| time.min(limits.wall));
        let is_hurried = wall < limits.wall;
        let run = match self.prefetched.take(input, limits) {
            Some(run) => run,
            None if is_hurried && wall < SHORTEST_RUN => Run::silent(Ending::WallLimit),
            None => self.make_run(input, Limits { wall, ..limits })?,
        };
        match run.ending {
            Ending::WallLimit if is_hurried => self.cut_short.push(input.clone()),
            Ending::WallLimit => self.hit_wall_limit = true,
            _ => {}
        }
        Ok(run)
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    fn expect(&mut self, runs: &[(Input, Limits)]) {
        if self.lanes > 1 && self.deadline.is_none() {
            let run = |input: &Input, limits| self.make_run(input, limits).ok();
            self.prefetched =
                PrefetchedRuns::make(runs, self.lanes, self.conditions.limits.cpu, run);
        }
    }
}
