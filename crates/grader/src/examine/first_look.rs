//! A hurried try of a few cases, so that a student hears of a failure while the rest still run.
//! It decides nothing.

use std::sync::Once;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::runner::Sandboxed;
use crate::assignment::Assignment;
use crate::judges::{Case, Conditions, Input, Judgement, Runner};
use crate::results::{CaseResult, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};

/// How long to wait before each look, how many of the easiest cases it takes, and the time for a
/// run. Most checks that fail are over before the first, and most that pass before the second,
/// which leaves a brief probe all of its usual time.
const LOOKS: [(Duration, usize, Duration); 2] = [
    (millis(300), FEW_CASES, millis(100)),
    (millis(800), 30, millis(300)),
];
/// Compiled code takes a thousandth of that time for this many steps.
const SLIGHT_EFFORT: u64 = 10_000;
const FEW_CASES: usize = 3;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub struct FirstLook<'a> {
    failed_before: Vec<CaseResult>,
    tell: &'a (dyn Fn(&CaseResult) + Sync),
    told: Once,
}

impl<'a> FirstLook<'a> {
    /// `tell` is called at most once.
    pub fn new(failed_before: Vec<CaseResult>, tell: &'a (dyn Fn(&CaseResult) + Sync)) -> Self {
        Self {
            failed_before,
            tell,
            told: Once::new(),
        }
    }

    /// Looks at a program through a `runner` of its own, while `judge` does the real work.
    pub(super) fn beside<E>(
        &self,
        assignment: &Assignment,
        cases: &[Case],
        runner: Sandboxed,
        judge: impl FnOnce() -> Result<Judgement, E>,
    ) -> Result<Judgement, E> {
        thread::scope(|scope| {
            let (_judging, judged) = mpsc::channel();
            scope.spawn(move || {
                let mut program = Hurried::new(runner, judged);
                for (delay, easiest, time_for_a_run) in LOOKS {
                    if !self.told.is_completed() && program.is_wanted_after(delay) {
                        program.begin_afresh(time_for_a_run);
                        let chosen = self.choose(assignment, cases, easiest);
                        self.look(assignment, &chosen, &mut program);
                    }
                }
            });
            let judgement = judge()?;
            self.tell_of(
                judgement
                    .results()
                    .filter(|case| case.finding.bug.is_some()),
            );
            Ok(judgement)
        })
    }

    /// The easiest cases in order, and then a few that failed before.
    fn choose(&self, assignment: &Assignment, cases: &[Case], easiest: usize) -> Vec<Case> {
        let effort = |case: &Case| assignment.judge.effort_of(case);
        let mut chosen = Vec::from_iter(cases.iter().filter(|case| effort(case).is_some()));
        chosen.sort_by_cached_key(|case| effort(case));
        let harder = chosen.split_off(easiest.min(chosen.len()));
        let again = harder
            .into_iter()
            .filter(|case| self.failed_before.iter().any(|failed| case.gave(failed)));
        chosen.extend(again.take(FEW_CASES));
        chosen.into_iter().cloned().collect()
    }

    fn look(&self, assignment: &Assignment, chosen: &[Case], program: &mut Hurried) {
        let Ok(judgement) = assignment.judge_program(program, chosen) else {
            return;
        };
        if !program.is_wanted_after(Duration::ZERO) {
            return;
        }
        let takes_no_time = |case: &Case| {
            let effort = assignment.judge.effort_of(case);
            program.conditions.time_scale <= 1.0 && effort.is_some_and(|n| n <= SLIGHT_EFFORT)
        };
        let are_slight = chosen.iter().take(FEW_CASES).all(takes_no_time);
        self.tell_of(sure_failures(&judgement, &program.cut_short, are_slight));
    }

    fn tell_of<'r>(&self, results: impl IntoIterator<Item = &'r CaseResult>) {
        let mut results = results.into_iter();
        if let Some(case) = results.find(|case| case.is_failure() && !case.hidden) {
            self.told.call_once(|| (self.tell)(case));
        }
    }
}

/// The failures that are not the hurry's doing. `are_slight` is whether the first few cases take a
/// sound program no time.
fn sure_failures<'j>(
    judgement: &'j Judgement,
    cut_short: &[Input],
    are_slight: bool,
) -> Vec<&'j CaseResult> {
    // Whether a right answer earns its points takes all the cases to tell.
    let is_wrong = |case: &CaseResult| {
        !case.finding.verdict.is_right() && case.finding.verdict != Verdict::Skipped
    };
    let first_few = Vec::from_iter(judgement.results().take(FEW_CASES));
    if are_slight && first_few.iter().all(|case| is_wrong(case)) {
        return first_few;
    }
    let inputs = Vec::from_iter(judgement.cases.iter().flat_map(|case| &case.input));
    // With a probe cut short, the program may have been misunderstood.
    if !cut_short.iter().all(|input| inputs.contains(&input)) {
        return Vec::new();
    }
    let cases = judgement.cases.iter();
    cases
        .filter(|case| !case.input.iter().any(|input| cut_short.contains(input)))
        .map(|case| &case.result)
        .filter(|case| is_wrong(case))
        .collect()
}

/// Gives each run little time, and none once the real judging is over.
struct Hurried<'a> {
    runner: Sandboxed<'a>,
    conditions: Conditions,
    judged: Receiver<()>,
    cut_short: Vec<Input>,
}

impl<'a> Hurried<'a> {
    fn new(runner: Sandboxed<'a>, judged: Receiver<()>) -> Self {
        let conditions = Conditions {
            tries_unlisted: false,
            ..runner.conditions().clone()
        };
        Self {
            runner,
            conditions,
            judged,
            cut_short: Vec::new(),
        }
    }

    fn begin_afresh(&mut self, time_for_a_run: Duration) {
        self.conditions.limits = self.runner.conditions().limits_within(time_for_a_run);
        self.cut_short.clear();
    }

    /// Waits, and says whether the real judging is still going on.
    fn is_wanted_after(&self, delay: Duration) -> bool {
        self.judged.recv_timeout(delay) == Err(RecvTimeoutError::Timeout)
    }
}

impl Runner for Hurried<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        if !self.is_wanted_after(Duration::ZERO) || self.cut_short.contains(input) {
            return Ok(Run::silent(Ending::CpuLimit));
        }
        let run = self.runner.run(input, limits)?;
        // A lower limit than ours is the judge's own, which the real judging has too.
        let is_by_us = limits.cpu >= self.conditions.limits.cpu;
        if run.ending == Ending::WallLimit || (run.ending == Ending::CpuLimit && is_by_us) {
            self.cut_short.push(input.clone());
        }
        Ok(run)
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }
}
