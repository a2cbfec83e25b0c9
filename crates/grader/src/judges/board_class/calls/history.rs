//! Keeps the calls that have changed a board, and works out which bug a wrong answer points to.

use tourboard::MAX_SIDE;

use super::call::BoardCall;
use super::expected::{CallStep, ExpectedAnswer, REFUSED};
use crate::judges::board_class::call_trace;
use crate::judges::board_class::protocol::HarnessResponse;
use crate::results::{Bug, Finding, Verdict};

/// The calls that have changed the latest board. Questions are left out, which keeps it short.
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

    /// With no `last`, it is the squares that are wrong, and so the latest change.
    pub fn add_calls_to(&self, mut finding: Finding, last: Option<&HarnessResponse>) -> Finding {
        let mut calls = self.lines.clone();
        calls.extend(last.map(|response| format!("{};", response.code)));
        // The list of moves is looked at, and not called.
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
