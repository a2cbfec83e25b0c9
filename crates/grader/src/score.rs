//! Examinations, lateness and adjustments into marks. Nothing here touches a file or a process.

mod adjustment;
mod groups;
mod lateness;
mod sheet;
pub mod template;

pub use adjustment::{Adjustment, Adjustments};
pub use groups::{cap_penalties, earned_by_cases};

use crate::assignment::{Assignment, Policy};
use crate::intake::Submission;
use crate::results::{Examination, Graded, GroupScore, ScoreStep};
use crate::text::points;
use groups::round;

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
        .review
        .splice(0..0, submission.review.iter().cloned());
    examination.review.extend(
        submission
            .refused
            .iter()
            .map(|reason| format!("Not graded: {reason}.")),
    );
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
        examination.review.extend(doubt);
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
    settle_review(&mut examination.review, &groups, was_graded, adjustment);
    Graded {
        id: submission.id.clone(),
        score: (was_graded || adjustment.final_score.is_some()).then_some(sum.total),
        max_score: round(assignment.max_score()),
        needs_review: !examination.review.is_empty(),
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
    review: &mut Vec<String>,
    groups: &[GroupScore],
    was_graded: bool,
    adjustment: &Adjustment,
) {
    let is_final = adjustment.final_score.is_some();
    if is_final
        || (was_graded
            && adjustment
                .reviewed
                .as_ref()
                .is_some_and(|reviewed| reviewed.value))
    {
        review.clear();
    }
    if !is_final {
        let unmarked = groups
            .iter()
            .filter(|group| group.manual && !adjustment.marks.contains_key(&group.name));
        review.extend(unmarked.map(waits_for_a_mark));
    }
    review.extend(adjustment.outdated.iter().map(|place| {
        format!("The files have changed since {place} was written. Check that row, and then clear its version.")
    }));
}

fn waits_for_a_mark(group: &GroupScore) -> String {
    format!("\"{}\" waits for a person's mark.", group.title)
}

/// The reasons for review, but for the marks that a person gives to everyone.
pub fn doubts(graded: &Graded) -> Vec<&String> {
    let routine: Vec<String> = graded
        .groups
        .iter()
        .filter(|group| group.manual)
        .map(waits_for_a_mark)
        .collect();
    graded
        .examination
        .review
        .iter()
        .filter(|reason| !routine.contains(reason))
        .collect()
}

/// A score and how it was reached. The steps always add up to the total, to the hundredth.
struct Sum {
    total: f64,
    steps: Vec<ScoreStep>,
}

impl Sum {
    fn of(groups: &[GroupScore]) -> Self {
        Self {
            total: round(groups.iter().filter_map(|group| group.score).sum()),
            steps: Vec::new(),
        }
    }

    fn step(&mut self, reason: impl Into<String>, change: f64) {
        let change = round(change);
        self.total = round(self.total + change);
        self.steps.push(ScoreStep {
            reason: reason.into(),
            change,
        });
    }

    fn not_below_zero(&mut self) {
        if self.total < 0.0 {
            self.step("A score does not go below zero", -self.total);
        }
    }
}
