//! Examinations, lateness and adjustments into marks. Nothing here touches a file or a process.

mod adjustment;
mod adjustments;
mod columns;
mod decision;
mod groups;
mod lateness;
mod ledger;
mod marking;
mod register;
mod repair;
mod requirements;
mod sheet;
mod sum;
pub mod template;

use crate::assignment::{Assignment, Policy};
use crate::results::{Doubt, Examination, Graded, GroupScore, RubricMark};
use crate::submission::Submission;
use crate::text::{list, points};
use groups::share_earned;
use sum::{Sum, round};

pub use adjustment::Adjustment;
pub use adjustments::{Adjustments, Versions};
pub use decision::{Comment, Decision, Edited, EditedFile, Item, Marked};
pub use groups::{cap_penalties, earned_by_cases};
pub use ledger::{Act, Change, Entry, Ledger, WHOLE_CLASS};
pub use marking::Marking;
pub use sheet::{days, extension, number};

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
    add_remarks_on_files(submission, &mut examination);
    let was_graded = examination.error.is_none() && submission.refused.is_none();

    let doubts = requirements::doubts(assignment, &examination);
    examination.doubts.extend(doubts);
    let mut groups = groups::score_groups(assignment, &mut examination);
    for group in &mut groups {
        if !was_graded {
            group.score = None;
        } else if group.manual {
            group.score = adjustment.mark_for(group);
        }
    }
    let earned = earned_by_cases(&groups, |group| adjustment.mark_for(group));
    cap_penalties(&mut groups, earned);
    let share = share_earned(&groups);
    examination
        .doubts
        .retain(|doubt| doubt.matters_at(share, earned));
    let mut sum = Sum::of(&groups);
    if let Some(mark) = &adjustment.before_lateness {
        let reason = format!("A marker gave the work {}", points(mark.value));
        sum.step(reason, mark.value - sum.total);
        examination.doubts.retain(Doubt::is_about_lateness);
    } else if let Some(edited) = &adjustment.edited {
        take_edited(edited, &groups, &mut sum);
        examination.doubts.retain(Doubt::is_about_lateness);
    } else if groups
        .iter()
        .any(|group| !group.manual && adjustment.marks.contains_key(&group.name))
    {
        remark(&groups, adjustment, &mut sum);
    } else if was_graded {
        repair::credit(assignment, &examination, &groups, &mut sum);
    }
    let was_graded =
        was_graded || adjustment.before_lateness.is_some() || adjustment.edited.is_some();
    if was_graded {
        add_items(adjustment, &mut sum);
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
        rubric: rubric(assignment, adjustment),
        line_comments: adjustment.line_comments.clone(),
        files: submission.paths(),
        ignored: submission.ignored.clone(),
        examination,
    }
}

/// What was noticed when the files were chosen comes before what was found by running them.
fn add_remarks_on_files(submission: &Submission, examination: &mut Examination) {
    examination.notes.splice(0..0, submission.notes.clone());
    examination.doubts.splice(0..0, submission.doubts.clone());
    if let Some(reason) = submission.refused.clone() {
        examination.doubts.push(Doubt::Refused { reason });
    }
}

fn add_extra(adjustment: &Adjustment, sum: &mut Sum) {
    if let Some(extra) = &adjustment.extra {
        let how = if extra.value < 0.0 {
            "Taken off"
        } else {
            "Added"
        };
        sum.step(format!("{how} by a marker"), extra.value);
        sum.not_below_zero();
    }
}

/// Those of a manual group are in its own mark, unless a mark for the whole work has replaced that.
fn add_items(adjustment: &Adjustment, sum: &mut Sum) {
    let change = match adjustment.before_lateness {
        Some(_) => adjustment.items.iter().map(|item| item.points).sum(),
        None => adjustment.points_of_items(None),
    };
    if change != 0.0 {
        sum.step("From the rubric", change);
        sum.not_below_zero();
    }
}

fn rubric(assignment: &Assignment, adjustment: &Adjustment) -> Vec<RubricMark> {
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

fn take_edited(edited: &Edited, groups: &[GroupScore], sum: &mut Sum) {
    let automatic = groups.iter().filter(|group| !group.manual);
    let own: f64 = automatic.filter_map(|group| group.score).sum();
    let files = list(&Vec::from_iter(
        edited.files.iter().map(|file| file.path.clone()),
    ));
    sum.step(
        format!(
            "With a marker's edit to {files}, it earns {}",
            points(edited.score)
        ),
        edited.score - own,
    );
    sum.step("For needing that edit", -edited.penalty.min(edited.score));
}

/// A person's mark for a group that has cases is a step, so that the student still sees what the
/// cases earned.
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

/// Drops the doubts that a marker has answered. Saying "reviewed" cannot stand in for a missing
/// mark.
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
    let is_marked = is_final || adjustment.before_lateness.is_some();
    for group in groups.iter().filter(|group| group.manual && !is_marked) {
        if !adjustment.marks.contains_key(&group.name) {
            doubts.push(Doubt::WaitsForMark {
                group: group.title.clone(),
            });
        }
    }
    for place in adjustment.outdated.iter().cloned() {
        doubts.push(Doubt::FilesChanged { place });
    }
    doubts.extend(adjustment.reopened.iter().cloned());
    let has_a_score = was_graded || is_final;
    doubts.retain(|doubt| {
        !(has_a_score && doubt.can_be_settled() && adjustment.settled.contains(&doubt.kind()))
    });
}
