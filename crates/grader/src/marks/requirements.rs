//! What requirements earn or cost, and when a person is asked about one.

use crate::assignment::{Assignment, Group, GroupKind};
use crate::results::{Doubt, Examination, RequirementResult};

/// What cannot be told is not held against a program that runs: a person is asked.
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
            doubts.extend(required.asks.then(|| Doubt::RequirementUnmet {
                title,
                seen: result.seen(),
            }));
        } else if (required.asks || has_points) && is_in_doubt(result, examination) {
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
        // A ready program has no source that a person could read either.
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
