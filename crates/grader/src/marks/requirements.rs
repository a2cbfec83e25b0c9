//! Works out the points for each requirement, and which requirements need review. A requirement is
//! something that the source code must have, such as recursion. The `requirements` module at the
//! top of the crate does the checking, and this file only uses its results.

use crate::assignment::{Assignment, Group, GroupKind};
use crate::results::{Doubt, Examination, RequirementResult};

/// Returns the points for a requirement's group: minus `penalty` if the requirement is not met, and
/// the full points if it is met. If the grader could not tell, a program that ran gets the full
/// points (and [`doubts`] asks for review), and a program that never ran gets 0.
pub(super) fn points_for(group: &Group, penalty: f64, examination: &Examination) -> f64 {
    let result = examination
        .requirements
        .iter()
        .find(|result| result.name == group.name);
    match result.and_then(|result| result.met) {
        Some(false) => -penalty,
        None if !has_run(examination) => 0.0,
        Some(true) | None => group.points,
    }
}

pub(super) fn doubts(assignment: &Assignment, examination: &Examination) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for (required, result) in assignment
        .requirements
        .iter()
        .zip(&examination.requirements)
    {
        let has_points = assignment.groups.iter().any(|group| {
            group.name == result.name && matches!(group.kind, GroupKind::Requirement { .. })
        });
        let title = result.title.clone();
        if result.met == Some(false) {
            doubts.extend(
                required
                    .needs_review_if_unmet
                    .then(|| Doubt::RequirementUnmet {
                        title,
                        seen: result.seen(),
                    }),
            );
        } else if (required.needs_review_if_unmet || has_points) && is_in_doubt(result, examination)
        {
            let seen = Vec::from_iter([result.seen()].into_iter().chain(result.unsure.clone()));
            doubts.push(Doubt::RequirementUntold {
                title,
                seen: seen.join("; "),
            });
        }
    }
    doubts
}

fn is_in_doubt(result: &RequirementResult, examination: &Examination) -> bool {
    match result.met {
        // With no language, the submission is a ready-made executable, so a reviewer would have no
        // source code to read either.
        None => {
            examination.language.is_some() && (has_run(examination) || examination.repair.is_some())
        }
        Some(_) => result.unsure.is_some(),
    }
}

fn has_run(examination: &Examination) -> bool {
    let mut cases = examination.cases.iter();
    cases.any(|case| !case.finding.verdict.was_not_run())
}
