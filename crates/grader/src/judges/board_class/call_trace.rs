//! Adds to a finding the list of method calls that leads to a wrong answer. Both board class judges
//! use it, so that a student can repeat the calls in a `main` of their own.

use crate::results::Finding;

/// The longest list of calls that is shown in full. A longer list is shown with its middle left
/// out.
pub const MOST_CALLS_SHOWN: usize = 16;
const CALLS_AT_EACH_END: usize = 3;

/// Stores `calls` in the finding, and lists them at the top of its detail. Each call is a source
/// code statement, and the last is the call that goes wrong.
pub fn add_to(finding: Finding, mut calls: Vec<String>) -> Finding {
    let Some(last) = calls.last_mut() else {
        return finding;
    };
    *last += "  // goes wrong";
    let mut shown = calls.clone();
    if calls.len() > MOST_CALLS_SHOWN {
        let middle = CALLS_AT_EACH_END..calls.len() - CALLS_AT_EACH_END;
        let gap = format!("// and {} more moves, and then:", middle.len());
        shown.splice(middle, [gap]);
    }
    let mut lines = vec![format!(
        "These calls show the problem:\n    {}",
        shown.join("\n    ")
    )];
    lines.extend(finding.detail.clone());
    Finding {
        calls,
        ..finding.with_detail(lines.join("\n"))
    }
}
