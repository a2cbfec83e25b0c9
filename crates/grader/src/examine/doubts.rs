//! When the verdicts are not enough, and a person should look.

use crate::judges::Case;
use crate::results::{Bug, CaseResult, Doubt, Fault, Finding, Verdict};

/// `results` are those of `cases`.
pub fn doubts(cases: &[Case], results: &[CaseResult]) -> Vec<Doubt> {
    let is_unbuilt = |result: &CaseResult| result.finding.bug == Some(Bug::DoesNotBuild);
    if !results.is_empty() && results.iter().all(is_unbuilt) {
        return vec![Doubt::DoesNotBuild];
    }
    let counted: Vec<&CaseResult> = results
        .iter()
        .filter(|result| result.scored || may_hide_a_penalty(result, cases))
        .collect();
    let lacking = counted
        .iter()
        .find(|case| case.finding.bug == Some(Bug::NeedsPackage));
    if let Some(case) = lacking {
        let seen = case.finding.message.clone();
        return vec![Doubt::NeedsPackage { seen }];
    }
    about_the_runs(&counted)
}

/// An answer that could not be read costs nothing on a goal, but it may have been a wrong one.
fn may_hide_a_penalty(result: &CaseResult, cases: &[Case]) -> bool {
    result.finding.verdict == Verdict::Unreadable
        && cases.iter().any(|case| case.counts && case.gave(result))
}

fn about_the_runs(counted: &[&CaseResult]) -> Vec<Doubt> {
    let mut runs = counted.to_vec();
    runs.retain(|case| case.exchange.is_some());
    let mut doubts = Vec::new();
    if !runs.is_empty() && !runs.iter().any(|case| case.finding.verdict.is_answer()) {
        doubts.push(Doubt::NoAnswer);
    }
    if may_be_misread(&runs) {
        doubts.push(Doubt::BoardsMisshapen);
    }
    if let cases @ 1.. = count(counted, Verdict::Unreadable) {
        doubts.push(Doubt::Unreadable { cases });
    }
    if let cases @ 1.. = count(counted, Verdict::WaitingForInput) {
        doubts.push(Doubt::WaitedForInput { cases });
    }
    if let cases @ 1.. = count(counted, Verdict::OutputFlood) {
        doubts.push(Doubt::Flooded { cases });
    }
    let may_be_right = count(counted, Verdict::Invalid) == 0
        && runs.iter().any(|case| case.finding.verdict.is_right());
    if may_be_right && let cases @ 1.. = count(counted, Verdict::Timeout) {
        doubts.push(Doubt::Slow { cases });
    }
    if let cases @ 1.. = count(counted, Verdict::Skipped) {
        doubts.push(Doubt::Skipped { cases });
    }
    doubts
}

/// Set unless a cause shows in a quarter of the wrong answers. It stands only if the mark is low.
pub fn unexplained(results: &[CaseResult]) -> Option<Doubt> {
    let failed = results.iter().filter(|case| case.is_failure());
    let wrong: Vec<&Finding> = failed
        .map(|case| &case.finding)
        .filter(|finding| finding.bug.is_some() && !finding.verdict.is_right())
        .collect();
    let explained = wrong.iter().filter(|finding| shows_a_cause(finding));
    if explained.count() * 4 >= wrong.len() {
        return None;
    }
    let commonest = wrong.iter().rev().max_by_key(|finding| {
        let alike = wrong.iter().filter(|other| other.bug == finding.bug);
        alike.count()
    })?;
    let seen = commonest.message.clone();
    Some(Doubt::Unexplained { seen })
}

/// A crash is seen, whatever is guessed to be behind it.
fn shows_a_cause(finding: &Finding) -> bool {
    finding.verdict == Verdict::Crashed || finding.seen_bug().is_some_and(|bug| !bug.is_symptom())
}

fn count(cases: &[&CaseResult], verdict: Verdict) -> usize {
    cases
        .iter()
        .filter(|case| case.finding.verdict == verdict)
        .count()
}

/// A layout that the reader does not know tends to look cut off or misshapen in every case.
fn may_be_misread(runs: &[&CaseResult]) -> bool {
    let faults: Vec<Fault> = runs.iter().filter_map(|case| case.finding.fault).collect();
    !faults.is_empty()
        && faults
            .iter()
            .all(|fault| matches!(fault, Fault::Truncated | Fault::WrongSize))
        && count(runs, Verdict::Tour) == 0
}
