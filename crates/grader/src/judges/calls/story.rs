//! The calls that led to a wrong answer, and the bug that they point to.

use super::call::Call;
use super::expected::{Expected, REFUSED, Step};
use super::protocol::Response;
use crate::results::{Bug, Finding};

/// The calls that have changed the latest board. Questions are left out, which keeps it short.
#[derive(Default)]
pub struct Story {
    calls: Vec<Call>,
    lines: Vec<String>,
}

impl Story {
    pub fn add(&mut self, step: &Step, response: &Response) {
        if matches!(step.call, Call::New(..)) {
            *self = Self::default();
        }
        if matches!(
            step.call,
            Call::New(..) | Call::Place(..) | Call::Move(..) | Call::Undo
        ) {
            let is_refused = response.answer.as_deref() == Some(REFUSED);
            self.calls.push(step.call);
            self.lines.push(format!(
                "{};{}",
                response.code,
                if is_refused { "  // refused" } else { "" }
            ));
        }
    }

    pub fn told_before(&self, finding: Finding, last: Option<&Response>) -> Finding {
        if self.lines.is_empty() {
            return finding;
        }
        let last = last.map(|response| format!("{};  // goes wrong", response.code));
        let calls = self
            .lines
            .iter()
            .chain(&last)
            .map(|line| format!("    {line}"));
        let lines: Vec<String> = ["These calls show it:".into()]
            .into_iter()
            .chain(calls)
            .chain(finding.detail.clone())
            .collect();
        finding.with_detail(lines.join("\n"))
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
            Call::New(..) | Call::Size => Bug::WrongSize,
            _ if self.calls.contains(&Call::Undo) => Bug::WrongUndo,
            Call::Place(..) | Call::Legal(..) | Call::Move(..) => Bug::WrongLegality,
            _ if self.calls.len() == 1 => Bug::WrongSize,
            _ => Bug::WrongNumbering,
        }
    }
}
