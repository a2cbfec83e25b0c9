//! Looks for the small edit after which a failing program passes every case.
//!
//! The five `operators` list the edits that a syntax tree suggests, and `leads` puts first those near
//! what the grader saw go wrong. Hundreds of edits go into one `batch` build. Each is put through the
//! `quick_filter` of a few small cases, and one that gets through is confirmed on a real copy. A
//! program that does not build gets `fixes` instead. The `budget` counts work and not time, so the
//! same files get the same repair on any machine.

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
use crate::results::{Bug, Doubt, Examination, Repair, RequirementResult, SearchReport, Topic};
use crate::source::{CallIndex, Source};
use crate::submission::Submission;
use search::{RepairSearch, RepairSearchResult};

/// Whether there is something to repair, and something of the student's to repair it in.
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
        // Such code may have no mistake, and an edit that avoids the new feature would charge for one.
        && examination.main_bug() != Some(Bug::NeedsNewerTool)
        && examination.failures().any(|failure| {
            let mut cases = examiner.cases.iter();
            cases.any(|case| case.gave(failure) && assignment.judge.effort_of(case).is_some())
        })
}

/// Whether the program meets the requirements that it is recursive and stores no answers.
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

/// Records the repair, if there is one. `program` is the place of the examined program among the
/// submission's. `should_stop` is asked between builds and runs.
pub fn look_for(
    examiner: &Examiner,
    submission: &Submission,
    program: usize,
    examination: &mut Examination,
    should_stop: &dyn Fn() -> bool,
) {
    // No edit writes a search, though a slip can keep one from running.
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

/// The repaired program faces the same review as if it had been handed in. So its doubts take the
/// place of those that the broken program's behaviour raised.
fn record(found: RepairSearchResult, examination: &mut Examination) {
    examination
        .doubts
        .retain(|doubt| doubt.topic() == Topic::Files || matches!(doubt, Doubt::OutOfTime { .. }));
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

/// The student's own result stands if it was decided. Whatever the repaired program leaves unmet or
/// unclear is then added for staff.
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

/// Why the repair does not prove what the program deserves, if it does not.
fn uncertainty(found: &RepairSearchResult) -> Option<&'static str> {
    if found.may_be_right_elsewhere {
        Some(
            "it changes the output's layout or a declaration, so the program may have been right \
             on the student's own computer",
        )
    } else if found.edits.len() > 1 {
        Some("it took two edits, and one edit that was not found may be enough")
    } else {
        None
    }
}
