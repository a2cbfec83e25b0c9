//! Finds the source line behind a failure in a C or C++ program. One failed test case is run again
//! in a *debug build*, which is unoptimised and has run-time checks. This also detects a program
//! that fails only when it is optimised, which points to undefined behaviour.

use std::slice;
use std::time::Duration;

use super::examiner::Examiner;
use super::outcome::ExamineError;
use crate::build::{Sources, Variant};
use crate::judges::{Input, Judgement, Runner};
use crate::results::{Bug, CaseResult, Doubt, Verdict};

/// The time limit for the debug run. If the checks have found nothing by then, they are unlikely to
/// find anything later.
const DEBUG_RUN_TIME: Duration = Duration::from_secs(2);

impl Examiner<'_> {
    /// Runs one failed test case in a debug build, and adds what the checks report to that test
    /// case's finding. Does nothing if the language has no debug build. `judgement` must list its
    /// results in the order of `self.cases`.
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
        // Judge the debug build only if its output differs, because judging repeats the trial runs
        // that learn the input format.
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

/// Returns the index and the input of the failed test case that is most worth explaining. A public
/// test case is preferred to a hidden one, and then a crash to any other failure.
fn case_to_explain(judgement: &Judgement, has_warnings: bool) -> Option<(usize, Input)> {
    // If tracing the search has already named a line, only a crash still needs explaining.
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
        // Waiting for an endless loop a second time is worthwhile only if the compiler gave a
        // warning.
        Verdict::Timeout => case.scored && has_warnings,
        verdict => !verdict.is_right() && is_required_failure(case),
    }
}

/// Reports as undefined behaviour each failed test case that passes in the `unoptimised` build. The
/// marks do not change, since the bug is real, but a reason for review tells the marker how many
/// test cases it affects.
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

/// Returns whether a test case fails for a real error. Accepting bad input, and numbering the
/// squares differently from the handout, do not count.
fn is_required_failure(case: &CaseResult) -> bool {
    case.is_failure()
        && !matches!(
            case.finding.bug,
            Some(Bug::AcceptsBadInput | Bug::OtherConvention)
        )
}
