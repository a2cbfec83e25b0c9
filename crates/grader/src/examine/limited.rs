//! Holds the runs of a program within a budget: lower limits for each run, a number of runs, or a
//! deadline for them all.

use std::time::{Duration, Instant};

use crate::judges::{Conditions, Input, Judgement, Listener, Runner};
use crate::results::{Doubt, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};
use crate::trace::Trace;

/// With less time than this before the deadline, a run is not started.
const SHORTEST_RUN: Duration = Duration::from_secs(1);

pub struct LimitedRunner<R> {
    pub inner: R,
    /// No run gets more time or output than this, whatever the judge asks for.
    pub most: Option<Limits>,
    /// After this many runs, the program seems to end at once and print nothing.
    pub runs_left: Option<usize>,
    /// When all runs must be over.
    pub deadline: Option<Instant>,
    /// Whether any run used up its time or its output.
    pub has_run_out: bool,
    /// Whether any run was stopped by its own limit on the clock, which a busy machine can cause.
    pub hit_wall_limit: bool,
    /// The runs that the deadline stopped or left out.
    cut_short: Vec<Input>,
}

impl<R> LimitedRunner<R> {
    /// It has no budget until one of its fields is set.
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

    /// Marks as not run each failed case that the deadline may have cost its answer.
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

    /// Time spent waiting for a processor is not counted against a run, so a run gets only half of
    /// what is left before the deadline.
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

    /// Near the deadline, the cases' own results matter more than their explanation.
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

    /// Runs that are made in advance would not keep to a budget.
    fn expect(&mut self, runs: &[(Input, Limits)]) {
        if self.most.is_none() && self.runs_left.is_none() && self.deadline.is_none() {
            self.inner.expect(runs);
        }
    }

    fn listener(&self) -> Option<Listener<'_>> {
        self.inner.listener()
    }
}
