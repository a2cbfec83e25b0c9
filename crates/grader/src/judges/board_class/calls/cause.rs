//! Further runs of a failed sequence, which find where it first went wrong. The case fails
//! whatever they show.

use super::call::Call;
use super::expected::{self, Expected};
use super::finding;
use super::requests;
use super::settings::CallsJudge;
use crate::judges::board_class::call_trace::MOST_SHORT_CALLS;
use crate::judges::runner::{Input, Runner};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;

/// `found` is what the sequence itself showed.
pub fn trace(
    judge: &CallsJudge,
    program: &mut dyn Runner,
    calls: &[Call],
    found: Finding,
) -> Result<Finding, SandboxError> {
    let mut try_with = |calls: &[Call], first: &[&str]| {
        let limits = program.conditions().limits;
        let mut lines = requests::input(calls);
        lines.splice(0..0, first.iter().map(|&request| request.into()));
        let run = program.run(&Input::ending(lines, limits), limits)?;
        Ok(finding::of_run(judge, calls, &run, &limits))
    };
    let watched = watched(calls);
    let closer = try_with(&watched, &[])?;
    let (calls, found) = match closer.verdict {
        Verdict::Invalid => (&watched[..], closer),
        // It may be only the looking that crashes, or that is not written yet.
        _ => (calls, found),
    };
    if !try_with(calls, &[requests::ZEROS])?.verdict.is_right() {
        return Ok(found);
    }
    let mut found = found.with_bug(Bug::NeverSet);
    found.add_detail("These calls go right only if the board's memory happens to begin as zeros.");
    Ok(found)
}

/// The same calls, with a look at every square after each that may change one. `isLegal` is then
/// not blamed for believing what `makeMove` wrote. A long path is watched only as it begins.
fn watched(calls: &[Call]) -> Vec<Call> {
    let (mut watched, mut changes) = (Vec::new(), 0);
    for step in expected::steps(calls) {
        watched.push(step.call);
        if matches!(step.call, Call::New(..)) {
            changes = 0;
        }
        if step.call.is_a_change()
            && step.expected != Expected::RefusedOrCut
            && changes < MOST_SHORT_CALLS
        {
            changes += 1;
            watched.push(Call::Squares);
        }
    }
    watched
}
