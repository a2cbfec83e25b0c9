//! When the verdicts are not enough, and a person should look.

use crate::results::{Bug, CaseResult, Doubt, Fault, Verdict};

pub fn doubts(cases: &[CaseResult]) -> Vec<Doubt> {
    if !cases.is_empty()
        && cases
            .iter()
            .all(|case| case.finding.bug == Some(Bug::DoesNotBuild))
    {
        return vec![Doubt::DoesNotBuild];
    }
    // Unscored cases cost nothing, but an answer that could not be read may have been a wrong one.
    let counted: Vec<&CaseResult> = cases
        .iter()
        .filter(|case| case.scored || case.finding.verdict == Verdict::Unreadable)
        .collect();
    let runs: Vec<&CaseResult> = counted
        .iter()
        .copied()
        .filter(|case| case.exchange.is_some())
        .collect();
    let mut doubts = Vec::new();
    if !runs.is_empty() && !runs.iter().any(|case| case.finding.verdict.is_answer()) {
        doubts.push(Doubt::NoAnswer);
    }
    if may_be_misread(&runs) {
        doubts.push(Doubt::BoardsMisshapen);
    }
    if let cases @ 1.. = count(&counted, Verdict::Unreadable) {
        doubts.push(Doubt::Unreadable { cases });
    }
    if let cases @ 1.. = count(&counted, Verdict::WaitingForInput) {
        doubts.push(Doubt::WaitedForInput { cases });
    }
    if let cases @ 1.. = count(&counted, Verdict::OutputFlood) {
        doubts.push(Doubt::Flooded { cases });
    }
    let may_be_right = count(&counted, Verdict::Invalid) == 0
        && runs.iter().any(|case| case.finding.verdict.is_right());
    if may_be_right && let cases @ 1.. = count(&counted, Verdict::Timeout) {
        doubts.push(Doubt::Slow { cases });
    }
    if let cases @ 1.. = count(&counted, Verdict::Skipped) {
        doubts.push(Doubt::Skipped { cases });
    }
    doubts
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
