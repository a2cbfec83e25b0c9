//! Searches for a *repair*: one or two small edits after which a failing program passes every test
//! case. The pipeline calls this module after examining a program. The student is shown the line,
//! and the repair can raise the mark.
//!
//! The five `operators` list candidate edits from the syntax tree, and `priority` puts first the
//! edits near the failure that the grader saw. Hundreds of edits are compiled together in one
//! `batch`. The `quick_filter` tries each edit on a few small test cases, and an edit that passes
//! is confirmed by examining a real edited copy. A program that does not compile gets its candidate
//! edits from `fixes` instead. The `budget` counts work and not time, so the same files get the
//! same repair on any machine.

mod batch;
mod budget;
mod copy;
mod counting;
pub mod edit;
mod fixes;
pub mod note_cause;
pub mod operators;
mod priority;
mod proposals;
mod quick_filter;
pub mod rules;
mod scope;
mod search;
mod shared_jvm;
mod syntax;
mod vocabulary;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::examine::Examiner;
use crate::requirements::Check;
use crate::results::{
    Bug, Doubt, DoubtTopic, Examination, Repair, RequirementResult, SearchReport,
};
use crate::source::{CallIndex, Source};
use crate::submission::Submission;
use search::{RepairSearch, RepairSearchResult};

/// Returns whether to search for a repair. That requires that the assignment allows repairs, that
/// the program fails a test case on which edits can be tried, and that the trace of its search does
/// not show more separate mistakes than a repair may fix.
pub fn is_worth_looking(examiner: &Examiner, examination: &Examination) -> bool {
    let assignment = examiner.assignment;
    let causes = examination
        .search
        .as_ref()
        .map_or(0, SearchReport::separate_causes);
    assignment
        .repair
        .is_some_and(|repair| causes <= repair.most_edits())
        && examination.language.is_some()
        && examination.error.is_none()
        // Code that needs a newer compiler may be correct. An edit that avoids the new feature
        // would charge the student for a mistake that they did not make.
        && examination.main_bug() != Some(Bug::NeedsNewerTool)
        && examination.failures().any(|failure| {
            examiner.cases.iter().any(|case| {
case.matches_result(failure) && assignment.judge.effort_of(case).is_some()
})
        })
}

/// Returns `false` if the program failed the requirement to use recursion, or the requirement to
/// have no stored answers.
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

/// Searches for a repair and, if it finds one, records it in `examination`. A search that is cut
/// short adds a reason for review instead.
///
/// `program` is the index of the examined program in `Submission::programs`. `should_stop` is
/// called between compilations and runs, and cancels the search by returning `true`.
pub fn look_for(
    examiner: &Examiner,
    submission: &Submission,
    program: usize,
    examination: &mut Examination,
    should_stop: &dyn Fn() -> bool,
) {
    // No small edit can write a missing search, so no edits are tried unless the source has a
    // recursive function. If it has one, a small mistake may be all that stops it from running.
    let needs_recursion = !has_a_search(examiner, examination);
    let propose = |files: &[&Source]| {
        let calls = CallIndex::new(files);
        let has_recursion = calls.definitions.iter().any(|&one| calls.is_recursive(one));
        match needs_recursion && !has_recursion {
            true => Vec::new(),
            false => operators::propose(files, examiner.assignment.judge.repair_rules()),
        }
    };
    let search = RepairSearch {
        examiner,
        should_stop,
        most_edits: (examiner.assignment.repair).map_or(0, |repair| repair.most_edits()),
        propose: &propose,
    };
    let cause = match catch_unwind(AssertUnwindSafe(|| {
        search.run(submission, program, examination)
    })) {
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

/// Stores a repair in the original program's `examination`.
///
/// The repaired program is reviewed as if it had been handed in. So its reasons for review replace
/// those that came from the broken program's behaviour.
fn record(found: RepairSearchResult, examination: &mut Examination) {
    examination.doubts.retain(|doubt| {
        doubt.topic() == DoubtTopic::Files || matches!(doubt, Doubt::OutOfTime { .. })
    });
    let uncertainty = uncertainty(&found).map(|reason| Doubt::UncertainRepair {
        reason: reason.into(),
    });
    for doubt in found.examination.doubts.into_iter().chain(uncertainty) {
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
        merge_requirement(result, repaired);
    }
    let mut edits = found.edits;
    let consequence = examination
        .failures()
        .find(|case| !case.hidden && case.finding.bug != Some(Bug::DoesNotBuild));
    if let (Some(case), [edit]) = (consequence, &mut edits[..]) {
        edit.problem += &format!(
            " As a result, the test case {} fails ({}).",
            case.title(),
            case.finding.message
        );
    }
    examination.repair = Some(Repair { edits });
}

/// Merges the repaired program's result for one requirement into the result of the student's `own`
/// program.
///
/// The student's result is replaced only if it was undecided. Otherwise it is kept, and anything
/// that is unmet or unclear in the repaired program is added as a note for staff.
fn merge_requirement(own: &mut RequirementResult, repaired: RequirementResult) {
    if own.met.is_none() {
        *own = repaired;
    } else if repaired.met == Some(true) {
        own.unsure = repaired.unsure;
    } else {
        let seen = [repaired.seen()].into_iter().chain(repaired.unsure);
        own.unsure = Some(format!(
            "after the automatic fix, {}",
            Vec::from_iter(seen).join("; ")
        ));
    }
}

/// Returns the reason why a marker should check this repair, or `None` if it can be trusted.
fn uncertainty(found: &RepairSearchResult) -> Option<&'static str> {
    if found.may_be_right_elsewhere {
        Some(
            "the fix changes only the output's layout or a declaration, so the original program \
             may have worked on the student's own computer",
        )
    } else if found.edits.len() > 1 {
        Some(
            "the fix needs two edits, and the program may really have only one bug, which the \
             grader did not find",
        )
    } else {
        None
    }
}
