//! Asks a person whenever a score has changed without the marker who saw it.
//!
//! Each action that changes a score records the score that its marker then saw. If the present score
//! is another, then something has changed it since: a regrade, new points, another marker, or marks
//! that were merged from another laptop. This one comparison finds all of those.

use super::decision::SeenScore;
use crate::assignment::Assignment;
use crate::results::Doubt;
use crate::text::points;

/// `seen` holds each marker's name, with the score that they saw last.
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

/// Words that follow the marker's name.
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
