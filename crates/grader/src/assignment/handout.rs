//! Checks that the points in an assignment's `handout.md` match its test groups. It reads the
//! "Points" or "Marks" column of any Markdown table, and phrases such as "20 points". `grader
//! assignment validate` and `grader assignment copy --for-students` print the warning.

use super::definition::Assignment;
use super::group::{Group, GroupKind};
use super::load::HANDOUT;
use crate::text::{list, pattern, points};

pattern!(IN_A_SENTENCE = r"(?i)\b(\d+(?:\.\d+)?) (?:points|marks)\b");

impl Assignment {
    /// Returns a warning if the handout's points differ from the groups' points, or `None` if they
    /// match or there is no handout. A handout may leave out a hidden group, and may state the
    /// total.
    pub fn handout_points_warning(&self) -> Option<String> {
        let handout = self.file(HANDOUT)?.text();
        let mut listed = points_column(&handout);
        let has_a_table = !listed.is_empty();
        let mut groups = Vec::from_iter(self.groups.iter().filter(|group| group.points > 0.0));
        groups.sort_by_key(|group| group.hidden);
        let mut faults = Vec::new();
        for group in groups {
            match listed.iter().position(|&promised| promised == group.points) {
                Some(place) => drop(listed.remove(place)),
                None if has_a_table && !group.hidden => faults.push(format!(
                    "has no row for the {} points of the group `{}`",
                    points(group.points),
                    group.name
                )),
                None => {}
            }
        }
        let mentioned = IN_A_SENTENCE
            .captures_iter(&handout)
            .filter_map(|found| found[1].parse::<f64>().ok());
        listed.extend(
            mentioned.filter(|&promised| self.groups.iter().all(|group| worth(group) != promised)),
        );
        listed.retain(|&promised| promised != self.max_score() && promised != 0.0);
        if !listed.is_empty() {
            let promised = Vec::from_iter(listed.into_iter().map(points));
            faults.insert(
                0,
                format!("promises {} points that no group gives", list(&promised)),
            );
        }
        (!faults.is_empty()).then(|| {
            format!(
                "{HANDOUT} {}. Make the handout's points match the test groups.",
                list(&faults)
            )
        })
    }
}

fn worth(group: &Group) -> f64 {
    match group.kind {
        GroupKind::Penalty(penalty) | GroupKind::Requirement { penalty } if penalty > 0.0 => {
            penalty
        }
        _ => group.points,
    }
}

/// Returns the numbers in every Markdown table column whose heading is "Points" or "Marks".
fn points_column(handout: &str) -> Vec<f64> {
    let (mut numbers, mut column) = (Vec::new(), None);
    for line in handout.lines() {
        let cells = Vec::from_iter(
            line.split('|')
                .map(|cell| cell.trim().trim_matches('*').to_lowercase()),
        );
        let heading = cells
            .iter()
            .position(|cell| cell == "points" || cell == "marks");
        column = heading.or(column).filter(|_| cells.len() > 1);
        numbers.extend(column.and_then(|column| cells.get(column)?.parse::<f64>().ok()));
    }
    numbers
}
