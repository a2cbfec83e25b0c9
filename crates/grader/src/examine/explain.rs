//! Runs a second build, unoptimised and with checks, to find the line behind a failure in C or C++.

use std::slice;
use std::time::Duration;

use super::examiner::Examiner;
use super::outcome::ExamineError;
use crate::build::{Sources, Variant};
use crate::judges::{Input, Judgement, Runner};
use crate::results::{Bug, CaseResult, Doubt, Verdict};

/// What the checks have not caught by then, they are unlikely to.
const DEBUG_RUN_TIME: Duration = Duration::from_secs(2);

impl Examiner<'_> {
    /// `judgement` is in the order of `cases`.
    pub(super) fn explain_failure(
        &self,
        sources: &Sources,
        judgement: &mut Judgement,
        has_warnings: bool,
    ) -> Result<(), ExamineError> {
        let assignment = self.assignment;
        if assignment.languages[&sources.language].debug.is_empty() {
            return Ok(());
        }
        let Some((index, input)) = case_to_explain(judgement, has_warnings) else {
            return Ok(());
        };
        let Ok(program) = self.builder.build(sources, Variant::Debug)?.program else {
            return Ok(());
        };
        let debug = &mut self.runner(&program);
        let run = debug.run(&input, debug.conditions().limits_within(DEBUG_RUN_TIME))?;
        let failed = &mut judgement.cases[index].result;
        let output = debug.conditions().exchange(&input, &run).output;
        let is_unchanged = failed
            .exchange
            .as_ref()
            .is_some_and(|before| before.output == output);
        let is_erratic = !is_unchanged || !failed.finding.verdict.is_answer();
        if let Some(explanation) = debug.inner.program.explain(&run, is_erratic) {
            failed.finding.add_detail(&explanation);
        }
        // Judging again repeats the probes, so it is done only if the program behaved differently.
        if is_unchanged {
            return Ok(());
        }
        let alone = assignment.judge_program(debug, slice::from_ref(&self.cases[index]))?;
        if alone.results().all(|result| result.passed) {
            blame_optimisation(judgement, &assignment.judge_program(debug, self.cases)?);
        }
        Ok(())
    }
}

/// The failure most worth explaining: a crash before any other, and a public case before a hidden
/// one.
fn case_to_explain(judgement: &Judgement, has_warnings: bool) -> Option<(usize, Input)> {
    // A watched search that has named a line has explained every failure but a crash.
    let is_located = judgement
        .search
        .iter()
        .flat_map(|search| search.faults())
        .any(|step| step.line.is_some());
    let cases = judgement.cases.iter().enumerate();
    let cases =
        cases.filter(|(_, case)| !is_located || case.result.finding.verdict == Verdict::Crashed);
    let suspects = cases.filter(|(_, case)| {
        case.input.is_some() && is_worth_explaining(&case.result, has_warnings)
    });
    let (index, case) = suspects.min_by_key(|(_, case)| {
        (
            case.result.hidden,
            case.result.finding.verdict != Verdict::Crashed,
        )
    })?;
    Some((index, case.input.clone()?))
}

fn is_worth_explaining(case: &CaseResult, has_warnings: bool) -> bool {
    match case.finding.verdict {
        // Waiting for an endless loop again is worth it only if the compiler saw something amiss.
        Verdict::Timeout => case.scored && has_warnings,
        verdict => !verdict.is_right() && is_required_failure(case),
    }
}

/// The marks stay as they are, since the fault is real. The reviewer learns how much hangs on it.
fn blame_optimisation(judgement: &mut Judgement, unoptimised: &Judgement) {
    let mut regained = 0;
    for (case, other) in judgement.cases.iter_mut().zip(unoptimised.results()) {
        if is_required_failure(&case.result) && other.passed {
            case.result.finding.bug = Some(Bug::UndefinedBehaviour);
            case.result.finding.guessed = false;
            regained += 1;
        }
    }
    let still_failed = unoptimised
        .results()
        .filter(|case| is_required_failure(case))
        .count();
    judgement.doubts.push(Doubt::WorksUnoptimised {
        regained,
        still_failed,
    });
    judgement.notes.push(
        "Your program works when it is compiled without optimisation, but fails when it is \
         compiled with optimisation (-O2), as the grader does. So it may seem correct when you \
         run it yourself."
            .into(),
    );
}

/// Whether a case costs points for more than a matter of manners.
fn is_required_failure(case: &CaseResult) -> bool {
    case.is_failure()
        && !matches!(
            case.finding.bug,
            Some(Bug::AcceptsBadInput | Bug::OtherConvention)
        )
}
