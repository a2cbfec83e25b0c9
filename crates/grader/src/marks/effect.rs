//! Detects a marker's decision that cannot change the score, such as a mark for a group when a
//! final score is already set. The marking page rejects such a decision, and `grader grade` warns
//! about it. Otherwise the marker would believe that the decision had counted.

use super::adjustment::Adjustment;
use super::credit::Credit;
use super::decision::{Decision, MarkTarget};
use crate::assignment::Assignment;
use crate::results::Graded;

/// Returns the reason why `decision` has no effect, as words to follow "because", or `None` if no
/// such reason applies. `adjustment` must already include the decision, and `graded` must be the
/// result of that adjustment.
pub fn reason_for_no_effect(
    assignment: &Assignment,
    graded: &Graded,
    adjustment: &Adjustment,
    decision: &Decision,
) -> Option<String> {
    let final_score = (adjustment.final_score.as_ref())
        .map(|given| format!("{} sets the final score", given.place));
    let no_score = graded.score.is_none().then(|| {
        "the submission could not be graded, so it has no score to change. Set a mark for the \
         whole work first"
            .into()
    });
    match decision {
        Decision::Mark { value: None, .. } => None,
        Decision::Mark { of, .. } => match of {
            MarkTarget::Final => None,
            MarkTarget::Work => final_score,
            MarkTarget::Extra => final_score.or(no_score),
            MarkTarget::Group(name) => final_score
                .or(no_score)
                .or_else(|| for_group_mark(assignment, graded, adjustment, name)),
        },
        Decision::Apply { value: true, .. } => final_score.or(no_score),
        Decision::Edit { value: Some(_) }
        | Decision::DaysLate { value: Some(_), .. }
        | Decision::Due { value: Some(_) } => final_score,
        Decision::HandedIn { .. } => final_score.or_else(|| {
            let days = adjustment.days_late.as_ref()?;
            Some(format!("{} sets the number of days late", days.place))
        }),
        _ => None,
    }
}

fn for_group_mark(
    assignment: &Assignment,
    graded: &Graded,
    adjustment: &Adjustment,
    name: &str,
) -> Option<String> {
    if let Some(given) = &adjustment.before_lateness {
        return Some(format!(
            "{} gives a mark for the whole work, which replaces the marks for its parts",
            given.place
        ));
    }
    let group = graded.groups.iter().find(|group| group.name == name)?;
    if adjustment.edited.is_some() {
        return (!group.manual)
            .then(|| "the mark comes from a marker's edited copy of the code".into());
    }
    Credit::of(assignment, &graded.examination, &graded.groups)?
        .reason_for_no_effect(name, adjustment)
}
