//! Looks for the small edit after which a failing program passes every case.
//!
//! The `edits` that a syntax tree suggests are tried in order of likelihood. For a compiled
//! language hundreds go into one build, the `schemata`. Each is put through the `quick_filter` of a few
//! small cases, and one that gets through is confirmed on a real copy. A program that does not
//! build gets `fixes` instead. Every budget is a count, so that a busy machine finds the same
//! repair.

mod batches;
mod best_candidate;
mod copy;
pub mod edit;
pub mod edits;
mod fixes;
pub mod noted;
mod quick_filter;
mod rewrites;
mod schemata;
mod search;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::examine::Examiner;
use crate::requirements::Check;
use crate::results::{Bug, Doubt, Examination, Repair};
use crate::submission::Submission;
use search::{Found, Search};

/// Whether there is something to repair, and something of the student's to repair it in.
pub fn is_worth_looking(examiner: &Examiner, examination: &Examination) -> bool {
    let assignment = examiner.assignment;
    assignment.repair.is_some()
        && examination.language.is_some()
        && examination.error.is_none()
        && examination.failures().next().is_some()
        && examiner
            .cases
            .iter()
            .any(|case| assignment.judge.effort_of(case).is_some())
        // The slip that breaks a build may be in the name of the search itself.
        && (has_a_search(examiner, examination) || !search::builds(examination))
}

fn has_a_search(examiner: &Examiner, examination: &Examination) -> bool {
    let mut results = examiner
        .assignment
        .requirements
        .iter()
        .zip(&examination.requirements);
    !results.any(|(required, result)| {
        matches!(
            required.requirement.check,
            Check::Recursion | Check::NoStoredAnswers
        ) && result.met == Some(false)
    })
}

/// Records the repair, if there is one. `should_stop` is asked between builds and runs.
pub fn look_for(
    examiner: &Examiner,
    submission: &Submission,
    examination: &mut Examination,
    should_stop: &dyn Fn() -> bool,
) {
    let search = Search {
        examiner,
        should_stop,
        most_edits: (examiner.assignment.repair).map_or(0, |repair| repair.most_edits()),
        propose: &edits::propose,
    };
    let cause = match catch_unwind(AssertUnwindSafe(|| search.run(submission, examination))) {
        Ok(Ok(Some(found))) if has_a_search(examiner, &found.examination) => {
            return record(found, examination);
        }
        Ok(Ok(_)) => return,
        Ok(Err(stopped)) => stopped.to_string(),
        Err(_) => "the grader failed; please report this".into(),
    };
    examination.unrepeatable = true;
    examination.doubts.push(Doubt::RepairCutShort { cause });
}

fn record(found: Found, examination: &mut Examination) {
    examination.doubts.retain(|doubt| !settles(&found, doubt));
    for doubt in found.examination.doubts {
        if !examination.doubts.contains(&doubt) {
            examination.doubts.push(doubt);
        }
    }
    for case in examination
        .cases
        .iter_mut()
        .filter(|case| case.finding.guessed)
    {
        case.finding.bug = Some(Bug::Slip);
    }
    for (result, repaired) in examination
        .requirements
        .iter_mut()
        .zip(found.examination.requirements)
    {
        if result.met.is_none() {
            *result = repaired;
        }
    }
    examination.repair = Some(Repair { edits: found.edits });
}

/// An edit may also suit a right program to the grader: to its compiler, its reading of a
/// layout or its clock. A doubt that the program was right then stands.
fn settles(found: &Found, doubt: &Doubt) -> bool {
    match doubt {
        Doubt::Unexplained { .. } | Doubt::Skipped { .. } | Doubt::WorksUnoptimised { .. } => true,
        Doubt::DoesNotBuild
        | Doubt::CannotBeCalled { .. }
        | Doubt::NoAnswer
        | Doubt::Unreadable { .. }
        | Doubt::Flooded { .. }
        | Doubt::NeverRead { .. }
        | Doubt::BoardsMisshapen
        | Doubt::NotUnderstood { .. }
        | Doubt::TwoConventions { .. }
        | Doubt::UnknownDenial { .. }
        | Doubt::StartNotShown
        | Doubt::ReadsOnWhenStuck
        | Doubt::NoGameFollowed => !found.may_only_suit_us,
        _ => false,
    }
}
