//! A few small cases, which strike out nearly every edit in one run.

use std::time::Duration;

use super::schemata::CHOICE;
use crate::build::Program;
use crate::examine::{Examiner, LimitedRunner, Sandboxed};
use crate::judges::{self, Case, Conditions, Input, Runner};
use crate::results::{Bug, CaseResult, Examination, Exchange};
use crate::sandbox::{Ending, Limits, Run, SandboxError};
use crate::source::Family;

/// Of those that the program fails, and of those that it passes.
const MOST_CASES: usize = 6;
/// A right program is through a small case in a fiftieth of this.
const LEAST_TIME: Duration = Duration::from_millis(50);
const MOST_TIME: Duration = Duration::from_millis(500);

/// Where every path is tried, a case takes longer, and so fewer edits are tried on it.
const MOST_TIME_FOR_EVERY_PATH: Duration = Duration::from_secs(2);
const STEPS_FOR_ALL_EDITS: u64 = 100_000_000;
/// Unoptimised, and choosing between edits at every statement.
const STEPS_PER_SECOND: f64 = 200_000.0;
const TIME_TO_START_JAVA: Duration = Duration::from_millis(600);
const MOST_OUTPUT: u64 = 64 << 10;

const NO_EDIT: usize = 1 << 20;

/// A judge may spend a hundred more on a program that never answers, and learn nothing by them.
const MOST_PROBES: usize = 16;

pub struct QuickFilter<'a> {
    examiner: &'a Examiner<'a>,
    may_pass: judges::QuickFilter<'a>,
    /// The smallest first, and those that the program fails before those that it passes.
    cases: Vec<(u64, &'a Case)>,
    /// What it printed where it refused a proper input. A judge that has seen little of a program
    /// may take those words for an answer.
    refusals: Vec<Exchange>,
    family: Family,
    time_scale: f64,
}

/// Fails each run in which an edited program repeats one of the original's refusals.
struct WithoutRefusals<'a> {
    program: LimitedRunner<Sandboxed<'a>>,
    refusals: &'a [Exchange],
}

impl<'a> QuickFilter<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        original: &Program,
        examination: &Examination,
        family: Family,
    ) -> Result<Self, SandboxError> {
        let judge = &examiner.assignment.judge;
        let results = examiner
            .cases
            .iter()
            .zip(&examination.cases)
            .filter(|(_, result)| result.scored);
        let mut all = Vec::from_iter(
            results
                .filter_map(|(case, result)| Some((result.passed, judge.effort_of(case)?, case))),
        );
        all.sort_by_key(|(passed, effort, _)| (*passed, *effort));
        let chosen = all.chunk_by(|a, b| a.0 == b.0).flat_map(spread);
        let mut unedited = choosing(examiner, original, NO_EDIT);
        // The runs on a class are short, and all of them are needed to find its failing calls.
        unedited.runs_left = (!judge.needs_source()).then_some(MOST_PROBES);
        Ok(Self {
            cases: chosen.map(|&(_, effort, case)| (effort, case)).collect(),
            refusals: refusals(examination),
            may_pass: judge.quick_filter(&mut unedited)?,
            examiner,
            family,
            time_scale: original.time_scale(),
        })
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// How many of the likeliest edits are worth their time.
    pub fn most_edits(&self) -> usize {
        match self.cases.first() {
            Some((effort, _)) if self.examiner.assignment.judge.takes_all_effort() => {
                ((STEPS_FOR_ALL_EDITS / effort.max(&1)) as f64 / self.time_scale) as usize
            }
            _ => usize::MAX,
        }
    }

    /// How many of the cases an edit gets through before one strikes it out.
    pub fn depth(&self, program: &Program, choice: usize) -> Result<usize, SandboxError> {
        let most_time = if self.examiner.assignment.judge.takes_all_effort() {
            MOST_TIME_FOR_EVERY_PATH
        } else {
            MOST_TIME
        };
        for (depth, &(effort, case)) in self.cases.iter().enumerate() {
            let time = LEAST_TIME + Duration::from_secs_f64(effort as f64 / STEPS_PER_SECOND);
            let start = if self.family == Family::Java {
                TIME_TO_START_JAVA
            } else {
                Duration::ZERO
            };
            let cpu = time.min(most_time).mul_f64(program.time_scale()) + start;
            let mut runner = WithoutRefusals {
                program: choosing(self.examiner, program, choice),
                refusals: &self.refusals,
            };
            runner.program.most = Some(short_limits(cpu.min(runner.conditions().limits.cpu)));
            let may_pass = (self.may_pass)(&mut runner, case)?;
            // A large case may only need longer. The real build will tell.
            let may_be_slow = runner.program.has_run_out && time > most_time && depth > 0;
            if !may_pass && !may_be_slow {
                return Ok(depth);
            }
        }
        Ok(self.cases.len())
    }
}

/// They count only from a program that is mostly understood.
fn refusals(examination: &Examination) -> Vec<Exchange> {
    if 2 * examination.failures().count() >= examination.cases.len() {
        return Vec::new();
    }
    let is_refusal = |case: &&CaseResult| case.finding.bug == Some(Bug::RefusesGoodInput);
    let refused = examination.failures().filter(is_refusal);
    refused.filter_map(|case| case.exchange.clone()).collect()
}

/// Cases that are listed together tend to fail together, so they are taken from all along the list.
fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(MOST_CASES))
}

fn choosing<'p>(
    examiner: &'p Examiner,
    program: &'p Program,
    choice: usize,
) -> LimitedRunner<Sandboxed<'p>> {
    let mut runner = examiner.runner(program);
    runner
        .inner
        .env
        .push((CHOICE.into(), choice.to_string().into()));
    runner
}

/// The limits for one edit on one case.
fn short_limits(cpu: Duration) -> Limits {
    Limits {
        cpu,
        wall: cpu * 20,
        output_bytes: if cpu > MOST_TIME {
            8 * MOST_OUTPUT
        } else {
            MOST_OUTPUT
        },
        ..Limits::RUN
    }
}

impl Runner for WithoutRefusals<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let run = self.program.run(input, limits)?;
        let refuses_again = self.refusals.iter().any(|refusal| {
            refusal.output.as_bytes() == run.stdout
                && refusal.input == self.program.conditions().exchange(input, &run).input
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
