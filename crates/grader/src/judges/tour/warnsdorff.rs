//! Checks paths against Warnsdorff's rule, for the handouts that require it. The rule says to move
//! to the unvisited square that has the fewest onward moves (*exits*). Ties may be broken in any
//! way.

use std::collections::HashSet;

use tourboard::{MOVES, Point, Size};

use super::puzzle::Puzzle;
use crate::transcript::Visit;

/// The most squares on a board for which every way of breaking ties is tried. Larger boards have
/// too many ways.
const LARGEST_EXPLORED: usize = 36;

/// A move that breaks Warnsdorff's rule. The square `taken` has `exits` onward moves, but the
/// square `better` has only `fewest_exits`.
pub struct RuleViolation {
    pub taken: Visit,
    pub exits: usize,
    pub better: Point,
    pub fewest_exits: usize,
}

/// Returns the first move in `path` that breaks Warnsdorff's rule, or `None` if all the moves
/// follow it. Some programs leave a square with no onward moves until last, which is allowed.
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

/// Whether some way of breaking ties leads Warnsdorff's rule to a dead end. This is assumed to be
/// true for a board that is too large to check.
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
