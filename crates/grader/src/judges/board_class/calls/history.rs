//! Records the calls that have changed the board so far in one test case. When an answer is wrong,
//! `finding` uses this history to show the student how to repeat the failure, and to choose the
//! most likely bug.

use tourboard::MAX_SIDE;

use super::call::BoardCall;
use super::expected::{CallStep, ExpectedAnswer, REFUSED};
use crate::judges::board_class::call_trace;
use crate::judges::board_class::protocol::HarnessResponse;
use crate::results::{Bug, Finding, Verdict};

/// The calls that have changed the most recently created board, each with its line of source code.
/// Calls that only read the board are left out, to keep the list short.
#[derive(Default)]
pub struct ChangeHistory {
    calls: Vec<BoardCall>,
    lines: Vec<String>,
}

impl ChangeHistory {
    pub fn add(&mut self, step: &CallStep, response: &HarnessResponse) {
        if matches!(step.call, BoardCall::New(..)) {
            *self = Self::default();
        }
        if step.call.is_a_change() {
            let is_refused = response.answer.as_deref() == Some(REFUSED);
            self.calls.push(step.call);
            self.lines.push(format!(
                "{};{}",
                response.code,
                if is_refused { "  // rejected" } else { "" }
            ));
        }
    }

    /// Adds the recorded calls to the finding, followed by `last`, the call that failed. `last` is
    /// `None` if no single call failed, as when the numbers on the board are wrong. The most recent
    /// change is then shown as the failing call.
    pub fn add_calls_to(&self, mut finding: Finding, last: Option<&HarnessResponse>) -> Finding {
        let mut calls = self.lines.clone();
        calls.extend(last.map(|response| format!("{};", response.code)));
        // The table of moves is data and not a method, so a wrong table needs no list of calls.
        let Some(culprit) = calls
            .last()
            .filter(|_| finding.bug != Some(Bug::WrongMoves))
        else {
            return finding;
        };
        if last.is_none() && finding.verdict == Verdict::Invalid {
            let code = culprit.split(';').next().unwrap_or_default();
            finding.message = format!("after `{code}`, {}", finding.message);
        }
        call_trace::add_to(finding, calls)
    }

    /// Returns the bug that a wrong answer at `step` most likely shows.
    pub fn likely_bug(&self, step: &CallStep) -> Bug {
        match step.call {
            BoardCall::Moves => Bug::WrongMoves,
            BoardCall::Print => Bug::WrongPrinting,
            BoardCall::Complete => Bug::WrongCompletion,
            _ if matches!(
                step.expected,
                ExpectedAnswer::RefusedOrCut | ExpectedAnswer::WithinLimit
            ) =>
            {
                Bug::SizeLimit
            }
            BoardCall::New(rows, cols) if rows.max(cols) == MAX_SIDE => Bug::SizeLimit,
            BoardCall::New(..) | BoardCall::Size => Bug::WrongSize,
            BoardCall::Number(..) => Bug::WrongEdges,
            _ if self.calls.contains(&BoardCall::Undo) => Bug::WrongUndo,
            BoardCall::Place(..) | BoardCall::Legal(..) | BoardCall::Move(..) => Bug::WrongLegality,
            _ if self.calls.len() == 1 => Bug::WrongSize,
            _ => Bug::WrongNumbering,
        }
    }
}
