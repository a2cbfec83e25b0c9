//! A hurried try of a few cases, so that a student hears of a failure while the rest still run.
//! It decides nothing.

use std::sync::Once;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::runner::Sandboxed;
use crate::assignment::Assignment;
use crate::judges::{Case, Conditions, Input, Judgement, Runner};
use crate::results::{CaseResult, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};

/// Most checks that fail are over before the first look, and most that pass before the second.
const FIRST_LOOK_AFTER: Duration = Duration::from_millis(300);
const SECOND_LOOK_AFTER: Duration = Duration::from_millis(1200);
/// How many of the easiest cases each takes.
const FEW_CASES: usize = 3;
const MORE_CASES: usize = 30;
const TIME_FOR_A_RUN: Duration = Duration::from_millis(100);
/// For one that ran out of that time.
const TIME_FOR_A_SLOW_CASE: Duration = Duration::from_millis(500);
/// Compiled code takes a thousand times as many.
const SLOWEST_STEPS_A_SECOND: f64 = 100_000.0;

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
            scope.spawn(move || self.look_closer(assignment, cases, Hurried::new(runner, judged)));
            let judgement = judge()?;
            self.tell_of(
                judgement
                    .results()
                    .filter(|case| case.finding.bug.is_some()),
            );
            Ok(judgement)
        })
    }

    fn look_closer(&self, assignment: &Assignment, cases: &[Case], mut program: Hurried) {
        let second_look = Instant::now() + SECOND_LOOK_AFTER;
        if !program.is_wanted_after(FIRST_LOOK_AFTER) {
            return;
        }
        program.begin_afresh(TIME_FOR_A_RUN, Some(second_look));
        let few = self.choose(assignment, cases, FEW_CASES);
        let first = self.look(assignment, &few, &mut program);
        if !program.is_wanted_after(second_look.saturating_duration_since(Instant::now())) {
            return;
        }
        // A program that seldom finds a tour is tried in every way of talking, which takes long.
        program.conditions.learns_habits =
            first.is_some_and(|first| program.cut_short.is_empty() || first.convention.is_some());
        program.begin_afresh(TIME_FOR_A_RUN, None);
        let more = self.choose(assignment, cases, MORE_CASES);
        let second = self.look(assignment, &more, &mut program);
        let mut results = second.iter().flat_map(Judgement::results).zip(more);
        if let Some((_, slow)) =
            results.find(|(result, _)| result.finding.verdict == Verdict::Timeout)
        {
            program.begin_afresh(TIME_FOR_A_SLOW_CASE, None);
            self.look(assignment, &[slow], &mut program);
        }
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

    /// There is no judgement if it was not wanted, or came too late.
    fn look(
        &self,
        assignment: &Assignment,
        chosen: &[Case],
        program: &mut Hurried,
    ) -> Option<Judgement> {
        if self.told.is_completed() {
            return None;
        }
        let judgement = assignment.judge_program(program, chosen);
        let mut judgement = judgement.ok().filter(|_| program.goes_on())?;
        if !program.conditions.learns_habits {
            for case in &mut judgement.cases {
                let message = &mut case.result.finding.message;
                *message += ", when the input is typed as the handout says";
            }
        }
        let slight = (program.time_for_a_run.as_secs_f64() * SLOWEST_STEPS_A_SECOND) as u64;
        let takes_no_time = |case: &Case| {
            let effort = assignment.judge.effort_of(case);
            program.conditions.time_scale <= 1.0 && effort.is_some_and(|steps| steps <= slight)
        };
        let are_slight = chosen.iter().take(FEW_CASES).all(takes_no_time);
        self.tell_of(sure_failures(&judgement, &program.cut_short, are_slight));
        Some(judgement)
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
    time_for_a_run: Duration,
    /// When the look is given up.
    until: Option<Instant>,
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
            time_for_a_run: Duration::ZERO,
            until: None,
            cut_short: Vec::new(),
        }
    }

    fn begin_afresh(&mut self, time_for_a_run: Duration, until: Option<Instant>) {
        self.conditions.limits = self.runner.conditions().limits_within(time_for_a_run);
        self.time_for_a_run = time_for_a_run;
        self.until = until;
        self.cut_short.clear();
    }

    fn goes_on(&self) -> bool {
        self.is_wanted_after(Duration::ZERO) && self.until.is_none_or(|end| Instant::now() < end)
    }

    /// Waits, and says whether the real judging is still going on.
    fn is_wanted_after(&self, delay: Duration) -> bool {
        self.judged.recv_timeout(delay) == Err(RecvTimeoutError::Timeout)
    }
}

impl Runner for Hurried<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        if !self.goes_on() || self.cut_short.contains(input) {
            return Ok(Run::silent(Ending::CpuLimit));
        }
        let run = self.runner.run(input, limits)?;
        if matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) {
            self.cut_short.push(input.clone());
        }
        Ok(run)
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }
}
