//! Runs Warnsdorff's rule for `solve --algorithm warnsdorff`, and counts its moves. The result is a
//! tour, or the reason why the rule found none.

use knights_tour::{Point, Size, warnsdorff_walk};
use tourboard::MOVES;

use crate::move_counter::{GaveUp, MoveCounter};

/// Follows the rule from `start`. Ties go to the earlier of the eight moves.
pub fn walk(
    size: Size,
    start: Point,
    circuit: bool,
    counter: &mut MoveCounter,
) -> Result<Vec<Point>, GaveUp> {
    let (mut path, mut position) = (vec![start], start);
    for next in warnsdorff_walk(size, start, MOVES).skip(1) {
        counter.count_move(next - position)?;
        path.push(next);
        position = next;
    }
    if path.len() < size.area() {
        return Err(GaveUp::Stuck);
    }
    if circuit && !MOVES.contains(&(start - position)) {
        return Err(GaveUp::OpenEnded);
    }
    Ok(path)
}
