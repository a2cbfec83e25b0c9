//! A second build, unoptimised and with checks, to find the line behind a failure in C or C++.

use std::slice;
use std::time::Duration;

use super::subject::Subject;
use super::{ExamineError, Examiner};
use crate::build::{Sources, Variant};
use crate::results::{Bug, CaseResult, Doubt, Examination, Exchange, Verdict};
use crate::sandbox::AfterInput;

/// What the checks have not caught by then, they are unlikely to.
const TIME_TO_GO_WRONG: Duration = Duration::from_secs(2);

pub(super) fn explain(
    examiner: &Examiner<'_>,
    sources: &Sources,
    examination: &mut Examination,
) -> Result<(), ExamineError> {
    let Some((index, before)) = suspect(examination).filter(|_| {
        !examiner.assignment.languages[&sources.language]
            .debug
            .is_empty()
    }) else {
        return Ok(());
    };
    let Ok(program) = examiner.builder.build(sources, Variant::Debug)?.program else {
        return Ok(());
    };
    let subject = Subject::new(examiner, &program);
    let input: Vec<String> = before.input.lines().map(String::from).collect();
    let run = subject.run(
        &input,
        AfterInput::Stop,
        subject.limits_within(TIME_TO_GO_WRONG),
    )?;
    let failed = &mut examination.cases[index];
    if let Some(explanation) = program.explain(&run) {
        failed.finding.add_detail(&explanation);
    }

    // Judging again repeats the probes, so it is done only if the program behaved differently.
    let case = examiner.cases.iter().find(|case| case.gave(failed));
    if let Some(case) = case.filter(|_| subject.exchange(&input, &run).output != before.output)
        && examiner
            .run_cases(&program, slice::from_ref(case))?
            .cases
            .iter()
            .all(|result| result.passed)
    {
        blame_optimisation(examination, &examiner.run_cases(&program, examiner.cases)?);
    }
    Ok(())
}

/// The marks stay as they are, since the fault is real. The reviewer learns how much hangs on it.
fn blame_optimisation(examination: &mut Examination, unoptimised: &Examination) {
    let pairs = examination.cases.iter_mut().zip(&unoptimised.cases);
    let mut regained = 0;
    for (case, _) in pairs
        .filter(|(case, other)| case.scored && !case.passed && other.passed && is_required(case))
    {
        case.finding.bug = Some(Bug::UndefinedBehaviour);
        regained += 1;
    }
    let still_failed = unoptimised
        .cases
        .iter()
        .filter(|case| case.scored && !case.passed && is_required(case))
        .count();
    examination.doubts.push(Doubt::WorksUnoptimised {
        regained,
        still_failed,
    });
    examination.notes.push(
        "Your program works without optimisation and fails with it (-O2). That points to a missing `return`, \
         a variable that is never set, or an index outside an array."
            .into(),
    );
}

/// Whether a failed case is more than a matter of manners.
fn is_required(case: &CaseResult) -> bool {
    !matches!(
        case.finding.bug,
        Some(Bug::AcceptsBadInput | Bug::OtherConvention)
    )
}

/// The failure most worth explaining: a crash before any other, and a public case before a hidden one.
fn suspect(examination: &Examination) -> Option<(usize, Exchange)> {
    let is_suspect = |case: &CaseResult| match case.finding.verdict {
        // Waiting for an endless loop again is worth it only if the compiler saw something amiss.
        Verdict::Timeout => !examination.compiler_messages.is_empty(),
        verdict => !verdict.is_right() && is_required(case),
    };
    let cases = examination.cases.iter().enumerate();
    let suspects =
        cases.filter(|(_, case)| case.scored && case.exchange.is_some() && is_suspect(case));
    let (index, case) =
        suspects.min_by_key(|(_, case)| (case.hidden, case.finding.verdict != Verdict::Crashed))?;
    Some((index, case.exchange.clone()?))
}
