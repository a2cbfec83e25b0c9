//! What a followed search means for a mark, apart from its credit.

use super::adjustment::Adjustment;
use super::sum::Sum;
use crate::assignment::Assignment;
use crate::results::{Examination, GroupScore, SearchKind, SearchReport, Step, StepResult};

/// Puts a marker's verdicts on steps in place of the grader's.
pub(super) fn overrule(examination: &mut Examination, adjustment: &Adjustment) {
    let Some(search) = &mut examination.search else {
        return;
    };
    for step in &mut search.steps {
        let Some(&held) = adjustment.steps.get(&step.name) else {
            continue;
        };
        *step = StepResult {
            held: Some(held),
            file: step.file.take(),
            line: step.line,
            message: if held {
                ""
            } else {
                "A marker found a mistake in this step."
            }
            .into(),
            overruled: true,
            ..StepResult::untested(step.name)
        };
        search
            .replay
            .take_if(|replay| replay.broken == Some(step.name));
        if step.name == Step::Recursion && held {
            search.kind.take_if(|kind| *kind == SearchKind::Absent);
        }
    }
}

/// Whether the program printed tours without searching, where a search is what earns the points.
pub(super) fn forfeits_its_cases(assignment: &Assignment, examination: &Examination) -> bool {
    assignment.search_credit.is_some()
        && examination
            .search
            .as_ref()
            .is_some_and(SearchReport::is_absent)
}

/// Takes off what the cases earned, but not what a marker gave in their place.
pub(super) fn forfeit(groups: &[GroupScore], adjustment: &Adjustment, sum: &mut Sum) {
    let unmarked = groups
        .iter()
        .filter(|group| !group.manual && adjustment.mark_for(group).is_none());
    let earned: f64 = unmarked.filter_map(|group| group.score).sum();
    if earned > 0.0 {
        sum.step(
            "The grader did not see your program search for a tour, so its answers earn no points",
            -earned,
        );
    }
}

/// Whether the steps account for the lost points: one is broken, and none is left untested. A step that
/// goes wrong because of another still earns. Among several mistakes that is only a guess, so it proves nothing.
pub(super) fn explains_the_failures(examination: &Examination) -> bool {
    examination.search.as_ref().is_some_and(|search| {
        let has_an_excused_step = search.steps.iter().any(|step| step.follows_from.is_some());
        let mistakes = search.faults().count();
        (mistakes == 1 || (mistakes > 1 && !has_an_excused_step))
            && search.steps.iter().all(|step| step.held.is_some())
    })
}
