//! Finds the source line that causes a note, in a program that loses no points.
//!
//! A *noted* test case is one that the program does not pass, but that is not scored. For example,
//! a program that swaps x and y keeps its marks, but the student seldom meant to swap them. Only
//! `grader check` runs this search, and its result never changes a score.

use super::edit::{CandidateEdit, EditKind};
use super::operators;
use super::search::{RepairSearch, RepairStopped};
use crate::examine::Examiner;
use crate::judges::Case;
use crate::results::{CaseResult, Examination, Repair, RepairEdit};
use crate::source::{Source, has_main};
use crate::submission::Submission;
use crate::text::{decode, one_line};

/// Returns whether the assignment allows repairs, and the program has a noted test case but no
/// failures.
pub fn is_worth_looking(examiner: &Examiner, examination: &Examination) -> bool {
    examiner.assignment.repair.is_some()
        && examination.failures().next().is_none()
        && cases_for_edits(examiner, examination).any(|(_, result)| is_noted(result))
}

fn is_noted(result: &CaseResult) -> bool {
    !result.passed && !result.hidden && result.finding.bug.is_some()
}

/// Returns the test cases on which edits can be tried, each with the program's result.
fn cases_for_edits<'a>(
    examiner: &'a Examiner,
    examination: &'a Examination,
) -> impl Iterator<Item = (&'a Case, &'a CaseResult)> {
    let all = examiner.cases.iter().zip(&examination.cases);
    all.filter(|(case, _)| examiner.assignment.judge.effort_of(case).is_some())
}

/// Searches for one edit that makes the noted test cases pass, by treating them as scored. The
/// result names the line but has no diff.
pub fn look_for(
    examiner: &Examiner,
    submission: &Submission,
    program: usize,
    examination: &Examination,
    should_stop: &dyn Fn() -> bool,
) -> Result<Option<Repair>, RepairStopped> {
    let (mut cases, mut strict) = (Vec::new(), Examination::default());
    for (case, result) in cases_for_edits(examiner, examination) {
        let counts = case.counts || is_noted(result);
        cases.push(Case {
            counts,
            ..case.clone()
        });
        strict.cases.push(CaseResult {
            scored: counts,
            ..result.clone()
        });
    }
    let search = RepairSearch {
        examiner: &examiner.for_cases(examiner.assignment, &cases),
        should_stop,
        most_edits: 1,
        propose: &ordering_edits,
    };
    let found = search.run(submission, program, &strict)?;
    Ok(found.map(|found| Repair { edits: found.edits }.without_diffs()))
}

/// Lists only the edits that swap two things, change how input is read, or delete in two places at
/// once, such as the `- 1` on both coordinates.
///
/// Edits in the file with `main` come first. Swapped arguments can be fixed in either the call or
/// the function, and the call is more likely to be the mistake.
fn ordering_edits(sources: &[&Source]) -> Vec<CandidateEdit> {
    let mut sources = sources.to_vec();
    sources.sort_by_key(|source| !has_main(source, Some(source.syntax().grammar.family())));
    let mut edits = operators::propose(&sources, "");
    edits.retain(|edit| {
        matches!(edit.kind, EditKind::Swap | EditKind::Input)
            || (edit.kind == EditKind::Delete && edit.changes.len() > 1)
    });
    edits
}

/// Returns the result of the previous check's search, if the notes and the reported line are
/// unchanged. A student who numbers squares differently on purpose then does not wait for a search
/// at every check.
///
/// `Some(None)` means that the previous search found nothing. `None` means that a new search is
/// needed.
pub fn reuse_earlier_result(
    before: Option<Examination>,
    now: &Examination,
    submission: &Submission,
) -> Option<Option<Repair>> {
    let unpassed = |examination: &Examination| {
        let noted = examination.cases.iter().filter(|result| is_noted(result));
        Vec::from_iter(noted.map(|result| result.finding.message.clone()))
    };
    let before = before.filter(|before| unpassed(before) == unpassed(now))?;
    let Some(repair) = before.repair else {
        return Some(None);
    };
    let edits = repair
        .edits
        .into_iter()
        .map(|edit| with_current_line(edit, submission));
    let edits = edits.collect::<Option<_>>()?;
    Some(Some(Repair { edits }))
}

/// Updates the edit's line number by finding the line's text in the current file. Returns `None`
/// unless exactly one line matches.
fn with_current_line(edit: RepairEdit, submission: &Submission) -> Option<RepairEdit> {
    let files = submission.files().ok()?;
    let text = decode(&files.iter().find(|file| file.path == edit.file)?.bytes);
    let lines = text.lines().zip(1..);
    let mut same = lines.filter(|(line, _)| one_line(line.trim()) == edit.before);
    let (_, line) = same.next().filter(|_| same.next().is_none())?;
    Some(RepairEdit { line, ..edit })
}
