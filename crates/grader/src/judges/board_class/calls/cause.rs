//! Runs a failed sequence of calls again, to give the student better feedback. One extra run finds
//! the first call that damaged the board, and another tests whether the class relies on
//! uninitialised memory. The test case fails whatever these runs show.

use super::call::BoardCall;
use super::expected::{self, ExpectedAnswer};
use super::finding;
use super::requests;
use super::settings::CallsJudge;
use crate::judges::board_class::call_trace::MOST_CALLS_SHOWN;
use crate::judges::runner::{Input, Runner};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;

/// Returns the most precise finding for a failed sequence of calls. `found` is the finding from the
/// original run.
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
        // Keep the original finding. The extra run may have failed only because the method that
        // reads a square crashes, or is not written yet.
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

/// Returns `calls` with a check of every square after each call that may change the board. Then, if
/// `makeMove` stores a wrong number, it gets the blame and not a later `isLegal` that reads the
/// number. On a long path, only the first few changes are checked.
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
