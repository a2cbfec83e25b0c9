//! Tries each edit on a few small cases, which strike out nearly every edit in one run.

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

/// How many cases are taken from those that the program fails, and from those that it passes.
const MOST_CASES: usize = 6;
/// A case may take this many steps to read and print, and this many for each step of its effort.
const STEPS_TO_BEGIN: u64 = 30_000;
const STEPS_FOR_EFFORT: u64 = 100;
/// Few edits pass their first case, so the later cases can allow for a program that does more work in
/// each step, such as one that sorts its moves.
const STEPS_FOR_EFFORT_IN_LATER_CASES: u64 = 1_000;
/// The most steps for one run, as a charge on the budget. Trying every path takes longer.
const MOST_MILLISECONDS: u64 = 60;
const MOST_MILLISECONDS_FOR_EVERY_PATH: u64 = 2_000;
/// Stops a loop that counts no steps, such as one inside a library. No run with a count comes near it.
const SPARE_TIME: Duration = Duration::from_millis(400);
/// A judge may spend a hundred more probes on a program that never answers, and learn nothing.
const MOST_PROBES: usize = 12;
/// No edit has this number, so it chooses the student's own code.
const NO_EDIT: usize = 1 << 20;

pub struct QuickEditFilter<'a> {
    runs: RunContext<'a>,
    may_pass: judges::QuickFilter<'a>,
    /// The smallest first, with those that the program fails before those that it passes.
    cases: Vec<(u64, &'a Case)>,
    /// Whether the student's own program gave an answer on the first case, however wrong.
    answers_the_first: bool,
    /// How many edits were tried, and how many of them ran out of steps on the first case.
    tried: Cell<(usize, usize)>,
}

/// What all the runs have in common.
struct RunContext<'a> {
    examiner: &'a Examiner<'a>,
    budget: &'a Budget,
    /// What the program printed where it refused a proper input. A judge that has seen little of a
    /// program may take those words for an answer.
    refusals: Vec<Exchange>,
    /// The runs that were made ahead in a shared JVM, by the choice and the lines typed.
    shared: RefCell<HashMap<(usize, Vec<String>), Run>>,
}

/// One version of the program, with its steps limited and its runs charged to the budget.
struct StepLimitedRunner<'p> {
    program: LimitedRunner<SandboxedRunner<'p>>,
    runs: &'p RunContext<'p>,
    steps: u64,
    /// This version's choice and those to be tried after it, if they may share a JVM.
    sharing: &'p [usize],
}

impl<'a> QuickEditFilter<'a> {
    /// `batch` is a build that can choose the student's own code.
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
        // Cases that are listed together tend to fail together, so they are taken from all along the list.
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
        // The runs on a class are short, and all of them are needed to find its failing calls.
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

    /// Whether the student's own code gets through, so that the filter says nothing of any edit.
    pub fn passes_unedited(&self, batch: &Program) -> Result<bool, SandboxError> {
        Ok(self.depth(batch, NO_EDIT, &[])? == self.len())
    }

    /// Whether a program that does finish needs more steps than an edit is allowed.
    pub fn is_too_strict(&self) -> bool {
        let (tried, ran_out) = self.tried.get();
        self.answers_the_first && 10 * ran_out > 8 * tried
    }

    /// How many of the cases an edit gets through before one strikes it out. `sharing` is empty, or
    /// lists this choice and the next few, for a Java program.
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
            // A large case may only need more steps. The real build will tell.
            if !(may_pass || (has_run_out && wanted > version.steps && depth > 0)) {
                return Ok(depth);
            }
        }
        Ok(self.cases.len())
    }
}

impl RunContext<'_> {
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
        // No judge takes a run that is cut off in silence for an answer.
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
