//! Tries each candidate edit on a few small test cases, so that only promising edits get a full
//! examination. Nearly every edit is rejected by its first run.
//!
//! Runs are limited by counted *steps* (loop iterations and calls) and not by time; see `counting`.
//! A test case's *effort* is the judge's estimate of the work that a correct program needs for it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use super::budget::Budget;
use super::counting::{CHOICE, OUT_OF_STEPS, STEPS};
use super::shared_jvm;
use crate::build::Program;
use crate::examine::{Examiner, LimitedRunner, SandboxedRunner};
use crate::judges::{self, Case, Conditions, Input, Runner};
use crate::results::{Bug, Examination, Exchange};
use crate::sandbox::{Ending, Limits, Run, SandboxError};

/// The most test cases that the filter takes from those that the program fails. It takes up to as
/// many again from those that the program passes.
const MOST_CASES: usize = 6;
/// The steps that every run is allowed for reading input and printing.
const STEPS_TO_BEGIN: u64 = 30_000;
/// The further steps that the first test case is allowed for each unit of its effort.
const STEPS_FOR_EFFORT: u64 = 100;
/// The steps for each unit of effort in later test cases. Few edits pass the first test case, so
/// later ones can afford to allow for a program that does more work per move, such as sorting its
/// moves.
const STEPS_FOR_EFFORT_IN_LATER_CASES: u64 = 1_000;
/// The cap on the steps of one run, given as the milliseconds that the budget would charge for
/// them.
const MOST_MILLISECONDS: u64 = 60;
/// The higher cap for an assignment in which the program must try every path.
const MOST_MILLISECONDS_FOR_EVERY_PATH: u64 = 2_000;
/// The extra processor time that a run gets. The time limit only stops a loop that counts no steps,
/// such as one inside a library. A run that counts its steps never comes near the limit.
const SPARE_TIME: Duration = Duration::from_millis(400);
/// The most probes (trial runs to learn the input format) that the judge may make. Otherwise it
/// could spend a hundred more on a program that never answers, and learn nothing.
const MOST_PROBES: usize = 12;
/// An edit number that no edit has, so it selects the student's unedited code.
const NO_EDIT: usize = 1 << 20;

pub struct QuickEditFilter<'a> {
    runs: RunContext<'a>,
    may_pass: judges::MayPassTest<'a>,
    /// The test cases to try, each with its effort. Those that the program fails come first, and
    /// each part is sorted by effort.
    cases: Vec<(u64, &'a Case)>,
    /// Whether the unedited program printed an answer, right or wrong, on the first test case.
    answers_the_first: bool,
    /// The number of edits tried, and the number of those that ran out of steps on the first test
    /// case.
    tried: Cell<(usize, usize)>,
}

/// The state that all of the filter's runs share.
struct RunContext<'a> {
    examiner: &'a Examiner<'a>,
    budget: &'a Budget,
    /// The input and output of the test cases in which the program rejected valid input. A judge
    /// that has seen few runs could mistake the same rejection message for an answer.
    refusals: Vec<Exchange>,
    /// The runs that a shared JVM has already made, keyed by edit number and input lines.
    shared: RefCell<HashMap<(usize, Vec<String>), Run>>,
}

/// Runs one edited version of the program with a limit on its steps, and charges each run to the
/// budget.
struct StepLimitedRunner<'p> {
    program: LimitedRunner<SandboxedRunner<'p>>,
    runs: &'p RunContext<'p>,
    steps: u64,
    /// The numbers of this edit and the next few, if they may share a JVM. Otherwise it is empty.
    sharing: &'p [usize],
}

impl<'a> QuickEditFilter<'a> {
    /// Chooses the filter's test cases, and lets the judge learn the unedited program's input
    /// format. `batch` must be a compiled batch that can also run the unedited code.
    pub fn new(
        examiner: &'a Examiner<'a>,
        budget: &'a Budget,
        batch: &Program,
        examination: &Examination,
    ) -> Result<Self, SandboxError> {
        let judge = &examiner.assignment.judge;
        let results = examiner
            .cases
            .iter()
            .zip(&examination.cases)
            .filter(|(_, result)| result.scored);
        let mut all = Vec::from_iter(
            results.filter_map(|(case, result)| Some((result, judge.effort_of(case)?, case))),
        );
        all.sort_by_key(|(result, effort, _)| (result.passed, *effort));
        // Neighbouring test cases tend to fail together, so take them at even intervals along the
        // list.
        let chosen = all
            .chunk_by(|a, b| a.0.passed == b.0.passed)
            .flat_map(|alike| alike.iter().step_by(alike.len().div_ceil(MOST_CASES)));
        let is_mostly_understood = 2 * examination.failures().count() < examination.cases.len();
        let refused = examination
            .failures()
            .filter(|case| is_mostly_understood && case.finding.bug == Some(Bug::RefusesGoodInput));
        let runs = RunContext {
            examiner,
            budget,
            shared: RefCell::default(),
            refusals: refused.filter_map(|case| case.exchange.clone()).collect(),
        };
        let mut unedited = runs.of(batch, NO_EDIT, u64::MAX);
        // Do not limit the runs when the judge tests a class. Those runs are short, and the judge
        // needs all of them to find the calls that fail.
        unedited.program.runs_left = (!judge.needs_source()).then_some(MOST_PROBES);
        let may_pass = judge.quick_filter(&mut unedited)?;
        drop(unedited);
        Ok(Self {
            cases: chosen.map(|&(_, effort, case)| (effort, case)).collect(),
            answers_the_first: all
                .first()
                .is_some_and(|(result, ..)| result.finding.verdict.is_answer()),
            tried: Cell::default(),
            may_pass,
            runs,
        })
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// Returns whether the unedited program passes the filter. If so, the filter cannot tell good
    /// edits from bad ones.
    pub fn passes_unedited(&self, batch: &Program) -> Result<bool, SandboxError> {
        Ok(self.depth(batch, NO_EDIT, &[])? == self.len())
    }

    /// Returns whether the step limit is too low for this program: the unedited program answered
    /// the first test case, yet over 80% of the edits ran out of steps on it.
    pub fn is_too_strict(&self) -> bool {
        let (tried, ran_out) = self.tried.get();
        self.answers_the_first && 10 * ran_out > 8 * tried
    }

    /// Returns how many of the filter's test cases the edit numbered `choice` passes before its
    /// first failure. For a Java program, `sharing` may list this edit and the next few, to run
    /// them in one JVM.
    pub fn depth(
        &self,
        batch: &Program,
        choice: usize,
        sharing: &[usize],
    ) -> Result<usize, SandboxError> {
        for (depth, &(effort, case)) in self.cases.iter().enumerate() {
            let steps_for_effort = match depth {
                0 => STEPS_FOR_EFFORT,
                _ => STEPS_FOR_EFFORT_IN_LATER_CASES,
            };
            let wanted = effort
                .saturating_mul(steps_for_effort)
                .saturating_add(STEPS_TO_BEGIN);
            let mut version = self.runs.of(batch, choice, wanted);
            version.sharing = if depth == 0 { sharing } else { &[] };
            let may_pass = (self.may_pass)(&mut version, case)?;
            let (has_run_out, (tried, ran_out)) = (version.program.has_run_out, self.tried.get());
            if depth == 0 {
                self.tried
                    .set((tried + 1, ran_out + usize::from(has_run_out && !may_pass)));
            }
            // Running out of steps on a later test case is not a failure if the cap gave it fewer
            // steps than it wanted. The full examination will decide.
            if !(may_pass || (has_run_out && wanted > version.steps && depth > 0)) {
                return Ok(depth);
            }
        }
        Ok(self.cases.len())
    }
}

impl RunContext<'_> {
    /// Returns a runner for the edit numbered `choice`, which may take `wanted` steps, up to the
    /// cap.
    fn of<'p>(&'p self, batch: &'p Program, choice: usize, wanted: u64) -> StepLimitedRunner<'p> {
        let tries_every_path = self.examiner.assignment.judge.takes_all_effort();
        let most = if tries_every_path {
            MOST_MILLISECONDS_FOR_EVERY_PATH
        } else {
            MOST_MILLISECONDS
        };
        let steps = wanted.min(most * self.budget.steps_per_millisecond);
        let mut program = self.examiner.runner(batch);
        let variables = [(CHOICE, choice as u64), (STEPS, steps)];
        program
            .inner
            .env
            .extend(variables.map(|(name, value)| (name.into(), value.to_string().into())));
        let cpu = SPARE_TIME.mul_f64(batch.time_scale())
            + 10 * Duration::from_millis(steps / self.budget.steps_per_millisecond);
        let output_bytes = if tries_every_path {
            512 << 10
        } else {
            64 << 10
        };
        program.most = Some(Limits {
            cpu,
            wall: cpu * 5,
            output_bytes,
            ..Limits::RUN
        });
        StepLimitedRunner {
            program,
            runs: self,
            steps,
            sharing: &[],
        }
    }
}

impl StepLimitedRunner<'_> {
    /// Returns this edit's run from a shared JVM, starting one if necessary. Returns `None` if the
    /// edit does not share a JVM, or did not finish there.
    fn shared_run(&mut self, input: &Input) -> Result<Option<Run>, SandboxError> {
        let Some(&choice) = self.sharing.first() else {
            return Ok(None);
        };
        let (mut shared, key) = (self.runs.shared.borrow_mut(), (choice, input.lines.clone()));
        if !shared.contains_key(&key) {
            self.runs.budget.charge_start(false);
            let runs = shared_jvm::run_each(&mut self.program, self.sharing, input)?.into_iter();
            shared.extend(runs.map(|(choice, run)| ((choice, input.lines.clone()), run)));
        }
        Ok(shared.remove(&key))
    }
}

impl Runner for StepLimitedRunner<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        if self.program.runs_left == Some(0) {
            return self.program.run(input, limits);
        }
        let (shared, budget) = (self.shared_run(input)?, self.runs.budget);
        budget.charge_start(shared.is_some());
        let mut run = shared.map_or_else(|| self.program.run(input, limits), Ok)?;
        match run.ending {
            Ending::Exited(OUT_OF_STEPS) => {
                (run.ending, self.program.has_run_out) = (Ending::CpuLimit, true);
                budget.charge_steps(self.steps);
            }
            Ending::CpuLimit | Ending::WallLimit => budget.charge(
                self.program
                    .most
                    .map_or(0, |most| most.cpu.as_millis() as u64),
            ),
            _ => budget.charge_steps(self.steps / 10),
        }

        let refuses_again = self.runs.refusals.iter().any(|refusal| {
            refusal.output.as_bytes() == run.stdout
                && refusal.input == self.conditions().exchange(input, &run).input
        });
        // Replace a repeated rejection message with a run that was killed and printed nothing,
        // since no judge can mistake that for an answer.
        Ok(if refuses_again {
            Run::silent(Ending::MemoryLimit)
        } else {
            run
        })
    }

    fn conditions(&self) -> &Conditions {
        self.program.conditions()
    }
}
