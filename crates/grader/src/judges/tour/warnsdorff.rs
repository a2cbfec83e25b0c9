//! Warnsdorff's rule, for the handouts that demand it: move to the square with the fewest ways on.

use std::collections::HashSet;

use tourboard::{MOVES, Point, Size};

use super::puzzle::Puzzle;
use crate::transcript::Visit;

/// Above this, there are too many ways of breaking ties to try them all.
const LARGEST_EXPLORED: usize = 36;

/// A move that Warnsdorff's rule would not have made.
pub struct RuleViolation {
    pub taken: Visit,
    pub exits: usize,
    pub better: Point,
    pub fewest_exits: usize,
}

/// Some programs leave a square with no way on until last, which is still the rule.
pub fn first_violation(path: &[Visit], size: Size) -> Option<RuleViolation> {
    let mut visited = HashSet::new();
    path.array_windows().find_map(|&[from, taken]| {
        visited.insert(from.square);
        let onward_moves = |square| exits(square, size, &visited).count();
        let open = exits(from.square, size, &visited).filter(|&square| onward_moves(square) > 0);
        let better = open.min_by_key(|&square| onward_moves(square))?;
        let violation = RuleViolation {
            taken,
            exits: onward_moves(taken.square),
            better,
            fewest_exits: onward_moves(better),
        };
        (violation.exits > violation.fewest_exits).then_some(violation)
    })
}

/// Whether some way of breaking ties leads the rule into a dead end.
pub fn can_fail(Puzzle { size, start }: Puzzle) -> bool {
    size.area() > LARGEST_EXPLORED || can_fail_from(start, size, &mut HashSet::new())
}

fn can_fail_from(square: Point, size: Size, visited: &mut HashSet<Point>) -> bool {
    visited.insert(square);
    let mut picks = Vec::from_iter(exits(square, size, visited));
    let onward_moves = |&square: &Point| exits(square, size, visited).count();
    let fewest = picks.iter().map(onward_moves).min();
    picks.retain(|square| Some(onward_moves(square)) == fewest);
    let is_stuck = picks.is_empty() && visited.len() < size.area();
    let fails = is_stuck || picks.iter().any(|&next| can_fail_from(next, size, visited));
    visited.remove(&square);
    fails
}

fn exits(from: Point, size: Size, visited: &HashSet<Point>) -> impl Iterator<Item = Point> {
    let squares = MOVES.into_iter().map(move |step| from + step);
    squares.filter(move |square| size.contains(*square) && !visited.contains(square))
}
