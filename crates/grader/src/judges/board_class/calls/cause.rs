//! Further runs of a failed sequence, which find where it first went wrong. The case fails
//! whatever they show.

use super::call::BoardCall;
use super::expected::{self, ExpectedAnswer};
use super::finding;
use super::requests;
use super::settings::CallsJudge;
use crate::judges::board_class::call_trace::MOST_CALLS_SHOWN;
use crate::judges::runner::{Input, Runner};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;

/// `found` is what the sequence itself showed.
pub fn trace(
    judge: &CallsJudge,
    program: &mut dyn Runner,
    calls: &[BoardCall],
    found: Finding,
) -> Result<Finding, SandboxError> {
    let mut try_with = |calls: &[BoardCall], first: &[&str]| {
        let limits = program.conditions().limits;
        let mut lines = requests::input(calls);
        lines.splice(0..0, first.iter().map(|&request| request.into()));
        let run = program.run(&Input::ending(lines, limits), limits)?;
        Ok(finding::of_run(judge, calls, &run, &limits))
    };
    let checked = with_board_checks(calls);
    let closer = try_with(&checked, &[])?;
    let (calls, found) = match closer.verdict {
        Verdict::Invalid => (&checked[..], closer),
        // It may be only the looking that crashes, or that is not written yet.
        _ => (calls, found),
    };
    if !try_with(calls, &[requests::ZEROS])?.verdict.is_right() {
        return Ok(found);
    }
    let mut found = found.with_bug(Bug::NeverSet);
    found.add_detail(
        "Your class uses a value that it never initialised: these calls work only if the board's \
         memory happens to start as all zeros.",
    );
    Ok(found)
}

/// The same calls, with a look at every square after each that may change one. `isLegal` is then
/// not blamed for believing what `makeMove` wrote. A long path is watched only as it begins.
fn with_board_checks(calls: &[BoardCall]) -> Vec<BoardCall> {
    let (mut checked, mut changes) = (Vec::new(), 0);
    for step in expected::steps(calls) {
        checked.push(step.call);
        if matches!(step.call, BoardCall::New(..)) {
            changes = 0;
        }
        if step.call.is_a_change()
            && step.expected != ExpectedAnswer::RefusedOrCut
            && changes < MOST_CALLS_SHOWN
        {
            changes += 1;
            checked.push(BoardCall::Squares);
        }
    }
    checked
}
