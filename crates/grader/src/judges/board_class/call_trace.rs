//! Shows a student the calls that lead to a wrong answer.

use crate::results::Finding;

/// A list with more calls than this is shown by its two ends.
pub const MOST_CALLS_SHOWN: usize = 16;
const CALLS_AT_EACH_END: usize = 3;

/// Puts `calls` at the top of the finding's detail. Each is a statement, and the last goes wrong.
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
