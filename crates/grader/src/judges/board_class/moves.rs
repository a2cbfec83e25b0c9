//! Checks a student's table of the knight's eight moves. Both board class judges use this check.
//! The moves may be in any order, so the table is sorted before it is compared.

use tourboard::{MOVES, Point};

use crate::judges::diff::diff;
use crate::results::{Bug, Finding};
use crate::text::counted;

/// Returns a finding that says what is wrong with the table, or `None` if it has exactly the eight
/// moves. `name` is what the message calls the table.
pub fn difference(name: &str, table: &[Point]) -> Option<Finding> {
    let (mut listed, mut eight) = (table.to_vec(), MOVES);
    listed.sort();
    eight.sort();
    let message = match eight.iter().find(|step| !listed.contains(step)) {
        Some(step) => format!("{name} is missing the move {step}"),
        None if listed.len() == eight.len() => return None,
        None => format!(
            "{name} has {}, but a knight has exactly 8",
            counted(listed.len(), "move")
        ),
    };
    let sorted = diff(&lines(&eight), &lines(&listed));
    Some(
        Finding::wrong(Bug::WrongMoves, message).with_detail(format!(
            "The knight's moves and your moves, both sorted:\n{sorted}"
        )),
    )
}

fn lines(moves: &[Point]) -> String {
    moves.iter().map(|step| format!("{step}\n")).collect()
}
