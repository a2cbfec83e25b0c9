//! Wraps a runner to limit a program's runs further than the judge does. It can lower the limits of
//! each run, cap the number of runs, and set a deadline for all of them. The repair search uses the
//! first two, and the autograder uses the deadline.

use std::time::{Duration, Instant};

use crate::judges::{CaseListener, Conditions, Input, Judgement, Runner};
use crate::results::{Doubt, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};
use crate::trace::Trace;

/// A run is not started if the deadline leaves it less time than this.
const SHORTEST_RUN: Duration = Duration::from_secs(1);

pub struct LimitedRunner<R> {
    pub inner: R,
    /// Upper bounds on each run's time and output, whatever limits the judge asks for.
    pub most: Option<Limits>,
    /// The number of runs that are still allowed. Later runs are not made, and look as if the
    /// program had exited at once with no output.
    pub runs_left: Option<usize>,
    /// The time by which all runs must finish.
    pub deadline: Option<Instant>,
    /// Whether any run hit its time limit or its output limit.
    pub has_run_out: bool,
    /// Whether any run hit its own wall-clock limit (not the deadline). A busy machine can cause
    /// this.
    pub hit_wall_limit: bool,
    /// The inputs of the runs that were stopped or never started because of the deadline.
    cut_short: Vec<Input>,
}

impl<R> LimitedRunner<R> {
    /// Wraps `inner` with no extra limits. Set `most`, `runs_left` or `deadline` to add them.
    pub fn new(inner: R) -> Self {
        Self {
            inner,
            most: None,
            runs_left: None,
            deadline: None,
            has_run_out: false,
            hit_wall_limit: false,
            cut_short: Vec::new(),
        }
    }

    /// Marks as skipped each test case that may have failed only because of the deadline. Adds a
    /// reason for review if any of them is scored.
    pub fn mark_deadline_skips(&self, judgement: &mut Judgement) {
        if self.cut_short.is_empty() {
            return;
        }
        let mut cases = 0;
        for case in &mut judgement.cases {
            let is_cut = (case.input.as_ref()).is_some_and(|input| self.cut_short.contains(input));
            let result = &mut case.result;
            if !result.passed && (is_cut || result.finding.verdict == Verdict::Skipped) {
                result.finding = Finding::new(
                    Verdict::Skipped,
                    "the autograder ran out of time before it could finish all of the test cases",
                );
                cases += usize::from(result.scored);
            }
        }
        judgement
            .doubts
            .extend((cases > 0).then_some(Doubt::OutOfTime { cases }));
    }

    fn lowered(&self, limits: Limits) -> Limits {
        let most = self.most.unwrap_or(limits);
        Limits {
            cpu: limits.cpu.min(most.cpu),
            wall: limits.wall.min(most.wall),
            output_bytes: limits.output_bytes.min(most.output_bytes),
            ..limits
        }
    }

    /// Returns the wall-clock time that the next run may have, or `None` if there is no deadline.
    /// This is only half of the time left, because time spent waiting for a processor is not
    /// counted against a run.
    fn time_before_deadline(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()) / 2)
    }
}

impl<R: Runner> Runner for LimitedRunner<R> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        match &mut self.runs_left {
            Some(0) => return Ok(Run::silent(Ending::Exited(0))),
            Some(left) => *left -= 1,
            None => {}
        }
        let limits = self.lowered(limits);
        let shorter_wall = self
            .time_before_deadline()
            .filter(|time| *time < limits.wall);
        let run = match shorter_wall {
            Some(wall) if wall < SHORTEST_RUN => Run::silent(Ending::WallLimit),
            Some(wall) => self.inner.run(input, Limits { wall, ..limits })?,
            None => self.inner.run(input, limits)?,
        };
        self.has_run_out |= run.ran_on();
        match run.ending {
            Ending::WallLimit if shorter_wall.is_some() => self.cut_short.push(input.clone()),
            Ending::WallLimit => self.hit_wall_limit = true,
            _ => {}
        }
        Ok(run)
    }

    /// Traces a run, or returns `None` if the deadline is near. The remaining time is better spent
    /// on the test cases than on explaining them.
    fn trace(&mut self, input: &Input, limits: Limits) -> Result<Option<Trace>, SandboxError> {
        if self
            .time_before_deadline()
            .is_some_and(|time| time < limits.wall)
        {
            return Ok(None);
        }
        let trace = self.inner.trace(input, limits)?;
        self.hit_wall_limit |= trace
            .as_ref()
            .is_some_and(|trace| trace.run.ending == Ending::WallLimit);
        Ok(trace)
    }

    fn conditions(&self) -> &Conditions {
        self.inner.conditions()
    }

    /// Lets the inner runner start runs in advance, but only if no extra limit is set. Runs made in
    /// advance would ignore the limits.
    fn expect(&mut self, runs: &[(Input, Limits)]) {
        if self.most.is_none() && self.runs_left.is_none() && self.deadline.is_none() {
            self.inner.expect(runs);
        }
    }

    fn listener(&self) -> Option<CaseListener<'_>> {
        self.inner.listener()
    }
}
