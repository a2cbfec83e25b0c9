//! Raises a doubt when a score has changed since a marker saw it.
//!
//! Each action that changes a score also records the score that its marker then saw. If the current
//! score is different, something else has changed it: a regrade, new points in the assignment,
//! another marker, or marks merged from another laptop. This one comparison detects all of those
//! causes.

use super::decision::SeenScore;
use crate::assignment::Assignment;
use crate::results::Doubt;
use crate::text::points;

/// Returns a doubt if a marker last saw something other than `score`. `seen` lists the scores that
/// markers last saw, each with the marker's name.
pub(super) fn doubt(
    seen: &[(String, SeenScore)],
    score: Option<f64>,
    assignment: &Assignment,
) -> Option<Doubt> {
    let mut all = seen.iter();
    let (marker, outdated) = all.find(|(_, seen)| !seen.is_still(score, assignment))?;
    let first = format!("{marker} {}", describe(outdated));
    let now = format!("{} out of {}", shown(score), points(assignment.max_score()));
    Some(match seen.iter().rfind(|(other, _)| other != marker) {
        Some((other, theirs)) => Doubt::MarkersDisagree {
            first,
            second: format!(
                "{other} {}. With all of their decisions together, the score is {now}",
                describe(theirs)
            ),
        },
        None if outdated.score == score => Doubt::ScoreChanged {
            seen: format!(
                "{first}, because the assignment's points were changed. The score is now {now}"
            ),
        },
        None => Doubt::ScoreChanged {
            seen: format!("{first}. The score is now {now}"),
        },
    })
}

/// Describes a seen score in words that follow the marker's name, such as "accepted 75".
pub(super) fn describe(seen: &SeenScore) -> String {
    let verb = if seen.accepted {
        "accepted"
    } else {
        "left the score at"
    };
    format!("{verb} {}", shown(seen.score))
}

fn shown(score: Option<f64>) -> String {
    score.map_or("no score".into(), points)
}
