//! Keeps the calls that have changed a board, and works out which bug a wrong answer points to.

use tourboard::MAX_SIDE;

use super::call::Call;
use super::expected::{Expected, REFUSED, Step};
use crate::judges::board_class::call_trace;
use crate::judges::board_class::protocol::Response;
use crate::results::{Bug, Finding, Verdict};

/// The calls that have changed the latest board. Questions are left out, which keeps it short.
#[derive(Default)]
pub struct History {
    calls: Vec<Call>,
    lines: Vec<String>,
}

impl History {
    pub fn add(&mut self, step: &Step, response: &Response) {
        if matches!(step.call, Call::New(..)) {
            *self = Self::default();
        }
        if step.call.is_a_change() {
            let is_refused = response.answer.as_deref() == Some(REFUSED);
            self.calls.push(step.call);
            self.lines.push(format!(
                "{};{}",
                response.code,
                if is_refused { "  // refused" } else { "" }
            ));
        }
    }

    /// With no `last`, it is the squares that are wrong, and so the latest change.
    pub fn told_before(&self, mut finding: Finding, last: Option<&Response>) -> Finding {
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

    pub fn bug_behind(&self, step: &Step) -> Bug {
        match step.call {
            Call::Moves => Bug::WrongMoves,
            Call::Print => Bug::WrongPrinting,
            Call::Complete => Bug::WrongCompletion,
            _ if matches!(
                step.expected,
                Expected::RefusedOrCut | Expected::WithinLimit
            ) =>
            {
                Bug::SizeLimit
            }
            Call::New(rows, cols) if rows.max(cols) == MAX_SIDE => Bug::SizeLimit,
            Call::New(..) | Call::Size => Bug::WrongSize,
            Call::Number(..) => Bug::WrongEdges,
            _ if self.calls.contains(&Call::Undo) => Bug::WrongUndo,
            Call::Place(..) | Call::Legal(..) | Call::Move(..) => Bug::WrongLegality,
            _ if self.calls.len() == 1 => Bug::WrongSize,
            _ => Bug::WrongNumbering,
        }
    }
}
