//! A hurried try of a few cases, so that a student hears of a failure while the rest still run.
//! It decides nothing.

use std::sync::Once;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::Duration;

use super::runner::Sandboxed;
use crate::assignment::Assignment;
use crate::judges::{Case, Conditions, Input, Judgement, Runner};
use crate::results::{CaseResult, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};

/// Most checks that fail are over by then.
const DELAY: Duration = Duration::from_millis(300);
const TIME_FOR_A_RUN: Duration = Duration::from_millis(100);
/// Compiled code takes a thousandth of that time for this many steps.
const SLIGHT_EFFORT: u64 = 10_000;
/// Of the easiest cases, and again of those that failed before.
const CASES: usize = 3;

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
                if judged.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                    self.look(assignment, cases, &mut Hurried::new(runner, judged));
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

    fn look(&self, assignment: &Assignment, cases: &[Case], program: &mut Hurried) {
        let effort = |case: &Case| assignment.judge.effort_of(case);
        let mut chosen = Vec::from_iter(cases.iter().filter(|case| effort(case).is_some()));
        chosen.sort_by_cached_key(|case| effort(case));
        let harder = chosen.split_off(CASES.min(chosen.len()));
        let again = harder
            .into_iter()
            .filter(|case| self.failed_before.iter().any(|failed| case.gave(failed)));
        chosen.extend(again.take(CASES));
        let chosen = Vec::from_iter(chosen.into_iter().cloned());
        let Ok(judgement) = assignment.judge_program(program, &chosen) else {
            return;
        };
        // Once a run has been cut short, any finding may be the hurry's doing, but for one on a
        // case that takes no time.
        let takes_no_time = program.conditions.time_scale <= 1.0
            && chosen
                .first()
                .and_then(effort)
                .is_some_and(|effort| effort <= SLIGHT_EFFORT);
        let mut results = judgement.results();
        if !program.was_cut_short {
            // Whether a right answer earns its points takes all the cases to tell.
            self.tell_of(results.filter(|case| !case.finding.verdict.is_right()));
        } else if takes_no_time && !program.is_too_late() {
            let easiest = results.next();
            self.tell_of(easiest.filter(|case| case.finding.verdict == Verdict::Timeout));
        }
    }

    fn tell_of<'r>(&self, results: impl IntoIterator<Item = &'r CaseResult>) {
        let mut results = results.into_iter();
        if let Some(case) = results.find(|case| case.is_failure() && !case.hidden) {
            self.told.call_once(|| (self.tell)(case));
        }
    }
}

/// Gives each run little time, and none once the real judging is over.
struct Hurried<'a> {
    runner: Sandboxed<'a>,
    conditions: Conditions,
    judged: Receiver<()>,
    was_cut_short: bool,
}

impl<'a> Hurried<'a> {
    fn new(runner: Sandboxed<'a>, judged: Receiver<()>) -> Self {
        let usual = runner.conditions();
        let conditions = Conditions {
            limits: usual.limits_within(TIME_FOR_A_RUN),
            tries_unlisted: false,
            ..usual.clone()
        };
        Self {
            runner,
            conditions,
            judged,
            was_cut_short: false,
        }
    }

    fn is_too_late(&self) -> bool {
        self.judged.try_recv() == Err(TryRecvError::Disconnected)
    }
}

impl Runner for Hurried<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let run = if self.is_too_late() {
            Run::silent(Ending::CpuLimit)
        } else {
            self.runner.run(input, limits)?
        };
        self.was_cut_short |= matches!(run.ending, Ending::CpuLimit | Ending::WallLimit);
        Ok(run)
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }
}
