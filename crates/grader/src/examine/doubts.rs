//! When the verdicts are not enough, and a person should look.

use crate::results::{Bug, Fault, Verdict};
use crate::results::{CaseResult, Finding};
use crate::text::counted;

pub(super) fn doubts(cases: &[CaseResult]) -> Vec<String> {
    // Unscored cases cost nothing, but an answer that could not be read may have been a wrong one.
    let counts = |case: &&CaseResult| case.scored || case.finding.verdict == Verdict::Unreadable;
    let count = |verdict| {
        cases
            .iter()
            .filter(counts)
            .filter(|case| case.finding.verdict == verdict)
            .count()
    };
    if !cases.is_empty()
        && cases
            .iter()
            .all(|case| case.finding.bug == Some(Bug::DoesNotBuild))
    {
        return vec!["It does not build, so none of its logic was tried.".into()];
    }
    let mut doubts = Vec::new();
    let runs: Vec<&CaseResult> = cases
        .iter()
        .filter(counts)
        .filter(|case| case.exchange.is_some())
        .collect();
    if !runs.is_empty() && !runs.iter().any(|case| case.finding.verdict.is_answer()) {
        doubts.push("No case got an answer: it may show a menu, read its input in another way, or never end.".into());
    }
    if may_be_misread(&runs) {
        doubts.push("None of its boards came out whole and the right size: its layout may have been misread.".into());
    }
    let reasons = [
        (Verdict::Unreadable, "No answer could be read in"),
        (Verdict::WaitingForInput, "It waited for more input in"),
        (
            Verdict::OutputFlood,
            "It printed more than the limit before it had answered in",
        ),
        (
            Verdict::Timeout,
            "It may be right but slow: time ran out in",
        ),
        (Verdict::Skipped, "The grader skipped"),
    ];
    let may_be_right =
        count(Verdict::Invalid) == 0 && runs.iter().any(|case| case.finding.verdict.is_right());
    let applies = |verdict| count(verdict) > 0 && (verdict != Verdict::Timeout || may_be_right);
    for (verdict, reason) in reasons.into_iter().filter(|(verdict, _)| applies(*verdict)) {
        doubts.push(format!("{reason} {}.", counted(count(verdict), "case")));
    }
    doubts
}

/// A layout that the reader does not know tends to look cut off or misshapen in every case.
fn may_be_misread(runs: &[&CaseResult]) -> bool {
    let mut faulty = runs
        .iter()
        .map(|case| &case.finding)
        .filter(|finding| finding.fault.is_some())
        .peekable();
    let is_misshapen =
        |finding: &Finding| matches!(finding.fault, Some(Fault::Truncated | Fault::WrongSize));
    faulty.peek().is_some()
        && faulty.all(is_misshapen)
        && !runs
            .iter()
            .any(|case| case.finding.verdict == Verdict::Tour)
}
