//! The calls that led to a wrong answer, and the bug that they point to.

use tourboard::MAX_SIDE;

use super::call::Call;
use super::expected::{Expected, REFUSED, Step};
use super::protocol::Response;
use super::sequences::MOST_SHORT_CALLS;
use crate::results::{Bug, Finding, Verdict};

/// The calls that have changed the latest board. Questions are left out, which keeps it short.
#[derive(Default)]
pub struct CallTrace {
    calls: Vec<Call>,
    lines: Vec<String>,
}

impl CallTrace {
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
            .last_mut()
            .filter(|_| finding.bug != Some(Bug::WrongMoves))
        else {
            return finding;
        };
        if last.is_none() && finding.verdict == Verdict::Invalid {
            let code = culprit.split(';').next().unwrap_or_default();
            finding.message = format!("after `{code}`, {}", finding.message);
        }
        *culprit += "  // goes wrong";
        let mut lines = vec![format!(
            "These calls show it:\n    {}",
            shortened(&calls).join("\n    ")
        )];
        lines.extend(finding.detail.clone());
        Finding {
            calls,
            ..finding.with_detail(lines.join("\n"))
        }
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

/// A long path is shown by its two ends.
fn shortened(calls: &[String]) -> Vec<String> {
    const AT_EACH_END: usize = 3;
    let mut shown = calls.to_vec();
    if calls.len() > MOST_SHORT_CALLS {
        let middle = AT_EACH_END..calls.len() - AT_EACH_END;
        let gap = format!("// and {} more moves, and then:", middle.len());
        shown.splice(middle, [gap]);
    }
    shown
}
