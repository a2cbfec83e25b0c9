//! Turns a submission's `Examination` into marks. This module does no I/O and runs no programs, so
//! a class can be scored again quickly after each action of a marker.
//!
//! Markers give their input in two ways: as rows of an adjustments file (`adjustments_file`), or as
//! actions on the marking page (`ledger`, `marking`). Both become `Decision`s, which are combined
//! into one `Adjustment` for each submission.
//!
//! The score is built up in this order: the points of the test `groups`, the mark for the whole
//! `work`, the penalty for `lateness`, a marker's extra points, and a marker's final score. Three
//! modules decide whether the score needs review: `finality` checks the grader's own mark,
//! `settling` applies the markers' decisions, and `seen_scores` checks that the score has not
//! changed since a marker saw it.

mod adjustment;
mod adjustments;
mod adjustments_file;
mod columns;
mod credit;
mod decision;
mod effect;
mod finality;
mod groups;
mod lateness;
mod ledger;
mod marking;
mod requirements;
mod rubric;
mod search;
mod seen_scores;
mod settling;
mod student_finder;
mod sum;
pub mod template;
mod work;

use crate::assignment::{Assignment, Policy};
use crate::results::{Doubt, Examination, Graded, GroupScore, HandedIn, RubricMark};
use crate::submission::Submission;
use crate::text::points;
use credit::Credit;
use groups::AutomaticScore;
use sum::Sum;

pub use adjustment::Adjustment;
pub use adjustments::{Adjustments, MemberAdjustments, Versions};
pub use adjustments_file::{days, extension, number};
pub use decision::{Comment, Decision, EditedCopy, EditedFile, MarkTarget, SeenScore};
pub use effect::reason_for_no_effect;
pub use groups::{cap_penalties, earned_by_cases};
pub use ledger::{AuthoredChange, Change, Ledger, LedgerEntry, WHOLE_CLASS};
pub use marking::Marking;
pub use rubric::{RubricLine, last_title};
pub use sum::round;

/// Scores a submission with no late penalty and no markers' decisions, as `grader check` does.
pub fn score(assignment: &Assignment, submission: &Submission, examination: Examination) -> Graded {
    grade(
        assignment,
        None,
        submission,
        examination,
        &Adjustment::default(),
    )
}

/// Scores a submission for the gradebook, including any late penalty and the markers' decisions.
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
    add_file_notes_and_doubts(submission, &mut examination);
    search::overrule(&mut examination, adjustment);
    let was_graded = examination.error.is_none() && submission.refused.is_none();
    let groups = score_groups(assignment, &mut examination, was_graded, adjustment);
    let credit = Credit::of(assignment, &examination, &groups);
    let is_forfeited = search::forfeits_its_cases(assignment, &examination);
    if was_graded {
        let own = AutomaticScore::of(&groups);
        let automatic = credit.as_ref().map_or(own, |credit| credit.raise(own));
        examination.doubts = finality::reasons_for_review(assignment, &examination, automatic);
    }
    settling::after_marks_for_the_work(&mut examination.doubts, adjustment);

    let mut sum = work::mark(&groups, credit.as_ref(), is_forfeited, adjustment);
    // When a marker sets the final score, the late penalty has no effect. The student then keeps
    // their free late days for another part of the project.
    let free_late_days = if adjustment.final_score.is_some() {
        0
    } else {
        adjustment.free_late_days
    };
    sum.free_late_days = free_late_days;
    let has_mark = was_graded || adjustment.replaces_the_groups();
    if has_mark {
        work::add_rubric_items(adjustment, &mut sum);
        if let Some(policy) = policy {
            let doubt = lateness::charge(policy, submission, adjustment, &mut sum);
            examination.doubts.extend(doubt);
        }
        add_extra(adjustment, &mut sum);
    }
    if let Some(score) = &adjustment.final_score {
        let reason = format!("A marker set the score to {}", points(score.value));
        sum.step(reason, score.value - sum.total);
    }
    settling::settle(
        &mut examination.doubts,
        &groups,
        credit.as_ref(),
        has_mark,
        adjustment,
    );
    let score = (has_mark || adjustment.final_score.is_some()).then_some(sum.total);
    let mut doubts = examination.doubts.iter();
    if !doubts.any(|doubt| matches!(doubt, Doubt::MarkersDisagree { .. })) {
        let changed = seen_scores::doubt(&adjustment.seen_scores, score, assignment);
        examination.doubts.extend(changed);
    }
    let handed_in = adjustment.handed_in(submission.handed_in);
    Graded {
        id: submission.id.clone(),
        score,
        max_score: round(assignment.max_score()),
        needs_review: !examination.doubts.is_empty(),
        students: submission.students.clone(),
        team: None,
        handed_in,
        handed_in_by_course_time: match handed_in {
            HandedIn::At(instant) => policy.map(|policy| policy.show(instant)),
            _ => None,
        },
        groups,
        steps: sum.steps,
        free_late_days_spent: free_late_days - sum.free_late_days,
        comments: adjustment.comments.clone(),
        rubric: rubric_marks(assignment, adjustment),
        line_comments: adjustment.line_comments.clone(),
        struck_out: adjustment.struck_out.clone(),
        files: submission.paths(),
        ignored: submission.ignored.clone(),
        examination,
    }
}

/// Scores each group, using the markers' marks for the groups that are marked by hand. If the
/// submission could not be graded, every group's score is `None`.
fn score_groups(
    assignment: &Assignment,
    examination: &mut Examination,
    was_graded: bool,
    adjustment: &Adjustment,
) -> Vec<GroupScore> {
    let mut groups = groups::score_groups(assignment, examination);
    for group in &mut groups {
        if !was_graded {
            group.score = None;
        } else if group.manual {
            group.score = adjustment.mark_for(group);
        }
    }
    let earned = earned_by_cases(&groups, |group| adjustment.mark_for(group));
    cap_penalties(&mut groups, earned);
    groups
}

/// Adds the notes and doubts from choosing the submission's files. They go before those that came
/// from running the program.
fn add_file_notes_and_doubts(submission: &Submission, examination: &mut Examination) {
    examination.notes.splice(0..0, submission.notes.clone());
    examination.doubts.splice(0..0, submission.doubts.clone());
    if let Some(reason) = submission.refused.clone() {
        examination.doubts.push(Doubt::Refused { reason });
    }
}

fn add_extra(adjustment: &Adjustment, sum: &mut Sum) {
    if let Some(extra) = &adjustment.extra {
        let how = if extra.value < 0.0 {
            "Points taken off"
        } else {
            "Points added"
        };
        sum.step(format!("{how} by a marker"), extra.value);
        sum.not_below_zero();
    }
}

fn rubric_marks(assignment: &Assignment, adjustment: &Adjustment) -> Vec<RubricMark> {
    let marks = adjustment.items.iter().map(|item| {
        let group = assignment
            .groups
            .iter()
            .find(|group| Some(&group.name) == item.group.as_ref());
        RubricMark {
            title: item.title.clone(),
            points: item.points,
            group: group.map(|group| group.title.clone()),
        }
    });
    marks.collect()
}
