//! The line behind a note. A program that swaps x and y keeps its marks, but its student seldom
//! meant that. Only `check` looks, and nothing that it finds moves a point.

use super::edit::{Edit, EditKind};
use super::operators;
use super::search::{RepairSearch, RepairStopped};
use crate::examine::Examiner;
use crate::judges::Case;
use crate::results::{CaseResult, Examination, Repair, RepairEdit};
use crate::source::{Source, has_main};
use crate::submission::Submission;
use crate::text::{decode, one_line};

pub fn is_worth_looking(examiner: &Examiner, examination: &Examination) -> bool {
    examiner.assignment.repair.is_some()
        && examination.failures().next().is_none()
        && cases_for_edits(examiner, examination).any(|(_, result)| is_noted(result))
}

fn is_noted(result: &CaseResult) -> bool {
    !result.passed && !result.hidden && result.finding.bug.is_some()
}

/// The cases that edits can be tried on, and what came of each.
fn cases_for_edits<'a>(
    examiner: &'a Examiner,
    examination: &'a Examination,
) -> impl Iterator<Item = (&'a Case, &'a CaseResult)> {
    let all = examiner.cases.iter().zip(&examination.cases);
    all.filter(|(case, _)| examiner.assignment.judge.effort_of(case).is_some())
}

/// Searches as if the noted cases counted.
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

/// The edits that turn something round, or count or read it otherwise. A call and the function that
/// it calls can each be turned to suit the other, and the call is the likelier slip.
fn ordering_edits(sources: &[&Source]) -> Vec<Edit> {
    let mut sources = sources.to_vec();
    sources.sort_by_key(|source| !has_main(source, Some(source.syntax().grammar.family())));
    let mut edits = operators::propose(&sources, "");
    edits.retain(|edit| {
        matches!(edit.kind, EditKind::Swap | EditKind::Input)
            || (edit.kind == EditKind::Delete && edit.changes.len() > 1)
    });
    edits
}

/// What an earlier search found, or that it found nothing, if the notes and that line are as they
/// were. A student who has chosen another way should not wait for a search at every check.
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

/// The same line, wherever it is now.
fn with_current_line(edit: RepairEdit, submission: &Submission) -> Option<RepairEdit> {
    let files = submission.files().ok()?;
    let text = decode(&files.iter().find(|file| file.path == edit.file)?.bytes);
    let lines = text.lines().zip(1..);
    let mut same = lines.filter(|(line, _)| one_line(line.trim()) == edit.before);
    let (_, line) = same.next().filter(|_| same.next().is_none())?;
    Some(RepairEdit { line, ..edit })
}
