//! Examinations, lateness and adjustments into marks. Nothing here touches a file or a process.

mod adjustment;
mod groups;
mod lateness;

mod sheet;
mod sum;
pub mod template;

use crate::assignment::{Assignment, Policy};
use crate::results::{Doubt, Examination, Graded, GroupScore};
use crate::submission::Submission;
use crate::text::points;
use sum::{Sum, round};

pub use adjustment::{Adjustment, Adjustments};
pub use groups::{cap_penalties, earned_by_cases};

/// The marks for the work alone, as a student sees them at home.
pub fn score(assignment: &Assignment, submission: &Submission, examination: Examination) -> Graded {
    grade(
        assignment,
        None,
        submission,
        examination,
        &Adjustment::default(),
    )
}

/// The marks that count: those for the work, and then lateness and what markers decided.
pub fn score_in_class(
    assignment: &Assignment,
    submission: &Submission,
    examination: Examination,
    adjustment: &Adjustment,
) -> Graded {
    grade(
        assignment,
        assignment.policy.as_ref(),
        submission,
        examination,
        adjustment,
    )
}

fn grade(
    assignment: &Assignment,
    policy: Option<&Policy>,
    submission: &Submission,
    mut examination: Examination,
    adjustment: &Adjustment,
) -> Graded {
    examination
        .notes
        .splice(0..0, submission.notes.iter().cloned());
    examination
        .doubts
        .splice(0..0, submission.doubts.iter().cloned());
    examination
        .doubts
        .extend(submission.refused.iter().map(|reason| Doubt::Refused {
            reason: reason.clone(),
        }));
    let was_graded = examination.error.is_none() && submission.refused.is_none();

    let mut groups = groups::score_groups(assignment, &mut examination);
    let given = |group: &GroupScore| adjustment.marks.get(&group.name).map(|mark| mark.value);
    for group in &mut groups {
        group.score = if group.manual {
            given(group)
        } else {
            group.score
        }
        .filter(|_| was_graded);
    }
    let earned = earned_by_cases(&groups, given);
    cap_penalties(&mut groups, earned);
    let mut sum = Sum::of(&groups);
    if was_graded {
        remark(&groups, adjustment, &mut sum);
        let doubt = policy.and_then(|policy| {
            lateness::charge(policy, submission.handed_in, adjustment, &mut sum)
        });
        examination.doubts.extend(doubt);
        if let Some(extra) = &adjustment.extra {
            sum.step(
                if extra.value < 0.0 {
                    "Taken off by a marker"
                } else {
                    "Added by a marker"
                },
                extra.value,
            );
            sum.not_below_zero();
        }
    }
    if let Some(score) = &adjustment.final_score {
        sum.step(
            format!("A marker set the score to {}", points(score.value)),
            score.value - sum.total,
        );
    }
    settle_review(&mut examination.doubts, &groups, was_graded, adjustment);
    Graded {
        id: submission.id.clone(),
        score: (was_graded || adjustment.final_score.is_some()).then_some(sum.total),
        max_score: round(assignment.max_score()),
        needs_review: !examination.doubts.is_empty(),
        students: submission.students.clone(),
        handed_in: adjustment.handed_in(submission.handed_in),
        groups,
        steps: sum.steps,
        comments: adjustment.comments.clone(),
        files: submission.paths(),
        ignored: submission.ignored.clone(),
        examination,
    }
}

/// A person's mark for a group that has cases is a step, so that the student still sees what the cases earned.
fn remark(groups: &[GroupScore], adjustment: &Adjustment, sum: &mut Sum) {
    for group in groups.iter().filter(|group| !group.manual) {
        if let (Some(mark), Some(earned)) = (adjustment.marks.get(&group.name), group.score) {
            let (given, replaced) = (points(mark.value), points(earned));
            sum.step(
                format!(
                    "A marker gave {given} for \"{}\", in place of {replaced}",
                    group.title
                ),
                mark.value - earned,
            );
        }
    }
}

/// Drops the doubts that a marker has answered. Saying "reviewed" cannot stand in for a missing mark.
fn settle_review(
    doubts: &mut Vec<Doubt>,
    groups: &[GroupScore],
    was_graded: bool,
    adjustment: &Adjustment,
) {
    let is_final = adjustment.final_score.is_some();
    let is_reviewed = adjustment
        .reviewed
        .as_ref()
        .is_some_and(|reviewed| reviewed.value);
    if is_final || (was_graded && is_reviewed) {
        doubts.clear();
    }
    for group in groups.iter().filter(|group| group.manual && !is_final) {
        if !adjustment.marks.contains_key(&group.name) {
            doubts.push(Doubt::WaitsForMark {
                group: group.title.clone(),
            });
        }
    }
    for place in adjustment.outdated.iter().cloned() {
        doubts.push(Doubt::FilesChanged { place });
    }
}
