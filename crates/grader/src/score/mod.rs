//! Examinations into marks. Nothing here touches a file or a process.

mod groups;

use crate::assignment::Assignment;
use crate::intake::Submission;
use crate::results::{Examination, Graded, ScoreStep};

/// The marks for one submission.
pub fn score(
    assignment: &Assignment,
    submission: &Submission,
    mut examination: Examination,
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
            .map(|reason| format!("Not graded: {reason}")),
    );
    let was_graded = examination.error.is_none() && submission.refused.is_none();

    let mut groups = groups::score_groups(assignment, &mut examination);
    if !was_graded {
        groups.iter_mut().for_each(|group| group.score = None);
    }
    let unmarked = groups.iter().filter(|group| group.manual);
    examination
        .review
        .extend(unmarked.map(|group| format!("\"{}\" waits for a person's mark.", group.title)));

    let earned = groups::round(groups.iter().filter_map(|group| group.score).sum());
    let floor = (earned < 0.0).then(|| ScoreStep {
        reason: "A score does not go below zero".into(),
        change: -earned,
    });
    Graded {
        id: submission.id.clone(),
        score: was_graded.then_some(earned.max(0.0)),
        max_score: groups::round(assignment.max_score()),
        needs_review: !examination.review.is_empty(),
        students: submission.students.clone(),
        handed_in: submission.handed_in,
        groups,
        steps: floor.into_iter().collect(),
        comments: Vec::new(),
        files: submission.paths(),
        ignored: submission.ignored.clone(),
        examination,
    }
}
