//! Applies the report on a program's search (`SearchReport`) to its mark. A marker can overrule a
//! step, a program that does not search loses its points, and a broken step can explain failed test
//! cases. The partial credit for correct steps is in `credit.rs`.

use super::adjustment::Adjustment;
use super::sum::Sum;
use crate::assignment::Assignment;
use crate::results::{Examination, GroupScore, SearchKind, SearchReport, SearchStep, StepResult};

/// Replaces the grader's result for each step of the search that a marker has overruled.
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
        if step.name == SearchStep::Recursion && held {
            search.kind.take_if(|kind| *kind == SearchKind::Absent);
        }
    }
}

/// Whether the program loses the points of its test cases, because it printed tours without
/// searching and the assignment has `[search_credit]`.
pub(super) fn forfeits_its_cases(assignment: &Assignment, examination: &Examination) -> bool {
    assignment.search_credit.is_some()
        && examination
            .search
            .as_ref()
            .is_some_and(SearchReport::is_absent)
}

/// Takes off the points that the automatically marked groups earned, except in groups that a marker
/// gave a mark.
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

/// Whether the broken steps of the search explain the failed test cases, so that no review is
/// needed. At least one step must be broken, and every step must have been tested. If there are
/// several mistakes, no step may have been blamed on another step, because that blame would be only
/// a guess.
pub(super) fn explains_the_failures(examination: &Examination) -> bool {
    examination.search.as_ref().is_some_and(|search| {
        let has_an_excused_step = search.steps.iter().any(|step| step.follows_from.is_some());
        let mistakes = search.faults().count();
        (mistakes == 1 || (mistakes > 1 && !has_an_excused_step))
            && search.steps.iter().all(|step| step.held.is_some())
    })
}
