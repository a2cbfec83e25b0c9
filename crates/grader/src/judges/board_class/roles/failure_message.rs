//! Turns a failed trial into feedback for the student. It first removes the calls that are not
//! needed to repeat the failure. It then writes a sentence that says what the last call did, and
//! what it should have done.

use super::assessment::SearchRole;
use super::code;
use super::driver::TestedClass;
use super::harness::{BoardElement, CallEnd, CallResult, HarnessClient, UNSET_VALUE};
use super::outcome::ClassFault;
use super::searches::StepAction;
use super::trial::{ClassTrial, Expectation, TrialCall};
use crate::judges::board_class::picture;
use crate::results::{Finding, Verdict};
use crate::sandbox::SandboxError;
use crate::text::counted;

/// Builds the feedback for the failed trial (a sequence of calls) `failure`. `culprit` is the index
/// of the method that has the bug. The trial's last call may be to a different method, for example
/// when a wrong undo makes a later call fail.
pub fn fault(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    culprit: usize,
    role: SearchRole,
    failure: &ClassTrial,
) -> Result<ClassFault, SandboxError> {
    let (class, shortest) = (subject.class, shortened(harness, failure)?);
    let (line, seen) = shortest.each().last().expect("a failure has a wrong call");
    let mut finding = match &line.expected {
        Expectation::Prints {
            board,
            either_way_up,
        } if seen.end == CallEnd::Returned => {
            picture::difference(&seen.printed, board, *either_way_up)
        }
        _ => None,
    }
    .unwrap_or_else(|| {
        Finding::new(
            Verdict::Invalid,
            describe_failure(subject, failure, line, seen),
        )
    });
    let calls = Vec::from_iter(shortest.lines.iter().map(|line| line.call));
    finding = code::with_calls(class, &calls, finding);
    let refusal = shortest
        .lines
        .iter()
        .rev()
        .skip(1)
        .any(|line| matches!(line.expected, Expectation::Refuses(None)));
    let method = &class.methods[culprit];
    if refusal {
        finding.message = format!(
            "after `{}` has rejected a move, {}",
            method.name, finding.message
        );
    } else if line.call.method() != Some(culprit) {
        finding.message = format!("after a call of `{}`, {}", method.name, finding.message);
    }
    finding.add_detail(&code::place_of(method));
    Ok(ClassFault {
        topic: role.topic(),
        finding,
        trial: Some(failure.clone()),
    })
}

/// Returns a shorter trial (a sequence of calls) that fails in the same way, or a copy of `failure`
/// if none is found. It removes the earlier queries and, if the failing call is about a square off
/// the board, tries removing the moves too. A shorter trial is run in a new process, and is used
/// only if its last call has the same result as before.
fn shortened(
    harness: &mut HarnessClient,
    failure: &ClassTrial,
) -> Result<ClassTrial, SandboxError> {
    let (last, earlier) = failure
        .lines
        .split_last()
        .expect("a failure has a wrong call");
    let is_off_the_board = last.step.holds.is_none();
    let only_setup = |line: &TrialCall| {
        !line.call.sets_a_square()
            && matches!(line.expected, Expectation::Setup | Expectation::Starts(_))
    };
    let keeps: [&dyn Fn(&TrialCall) -> bool; 2] = [&only_setup, &|line| !line.is_question()];
    for keep in &keeps[usize::from(!is_off_the_board || last.needs_a_position)..] {
        let lines = earlier
            .iter()
            .filter(|line| keep(line))
            .chain([last])
            .cloned();
        if let Some(shorter) = ClassTrial::new(failure.search, lines.collect()).run(harness)?
            && shorter.seen.last() == failure.seen.last()
        {
            return Ok(shorter);
        }
    }
    Ok(failure.clone())
}

/// Returns the words that follow the wrong call in the message, such as "returns true, but it
/// should return false: ...".
fn describe_failure(
    subject: &TestedClass,
    failure: &ClassTrial,
    line: &TrialCall,
    seen: &CallResult,
) -> String {
    let method = line
        .call
        .method()
        .map(|index| &subject.class.methods[index]);
    let spelt = |answer: i64| match method.is_some_and(|method| method.returns_bool) {
        true => (answer != 0).to_string(),
        false => answer.to_string(),
    };
    let did = match (code::ending(seen.end), &seen.cells[..], seen.answer()) {
        (Some(ending), ..) => ending.to_owned(),
        (None, [], Some(answer)) if line.is_question() => format!("returns {}", spelt(answer)),
        (None, [], _) => "changes no square".into(),
        (None, cells, _) => format!("sets {}", describe_writes(cells)),
    };
    let wanted = match &line.expected {
        Expectation::Sets(cell) | Expectation::Starts(cell) => {
            return format!("{did}, but it should set {}", describe_writes(&[*cell]));
        }
        Expectation::Prints { .. } => return format!("{did}, but it should print the board"),
        _ if line.is_question() && !seen.cells.is_empty() => {
            return format!("{did}, but it should change nothing");
        }
        Expectation::Gives(answer) => format!("but it should return {}", spelt(*answer)),
        Expectation::Refuses(Some(_)) if seen.end == CallEnd::Returned => {
            "which is the answer that it returns for a free square".into()
        }
        _ if line.is_question() => "but it should return an answer".into(),
        _ => "but it should reject this move, as it rejects other illegal moves".into(),
    };
    format!("{did}, {wanted}: {}", describe_position(failure, line))
}

/// Describes the elements that a call changed, in words that follow "sets", such as
/// "`m_board[1][2]` to 3".
fn describe_writes(cells: &[BoardElement]) -> String {
    let [cell, others @ ..] = cells else {
        return "nothing".into();
    };
    // The board's memory is filled with `UNSET_VALUE` beforehand, and the failure that is shown has
    // only a few moves. So a value just above `UNSET_VALUE` is a move counter that was never
    // initialised, and has gone up by one for each move.
    let value = match cell.value - UNSET_VALUE {
        0..=5 => "a number that comes from an uninitialised member variable".into(),
        _ => cell.value.to_string(),
    };
    let more = if others.is_empty() {
        String::new()
    } else {
        format!(" and changes {}", counted(others.len(), "other square"))
    };
    format!("{} to {value}{more}", code::element(cell.place))
}

fn describe_position(failure: &ClassTrial, line: &TrialCall) -> String {
    let (step, size) = (line.step, failure.search.size);
    let board = format!("a board of {} rows and {} columns", size.rows, size.cols);
    let square = format!("column {}, row {}", step.to.x, step.to.y);
    match (step.action, step.holds) {
        (StepAction::Test, None) => format!("{square} is outside {board}"),
        (StepAction::Test, Some(0)) => format!("{square} is on {board}, and is free"),
        (StepAction::Test, Some(_)) => format!("{square} has been visited"),
        _ => format!(
            "the knight has visited {} of the {} squares on {board}",
            step.visited,
            size.area()
        ),
    }
}
