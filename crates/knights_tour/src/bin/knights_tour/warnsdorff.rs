//! A tour by Warnsdorff's rule, or why it gave none.

use knights_tour::{Point, Size, warnsdorff_walk};
use tourboard::MOVES;

use crate::effort::{Effort, GaveUp};

/// Follows the rule from `start`. Ties go to the earlier of the eight moves.
pub fn walk(
    size: Size,
    start: Point,
    circuit: bool,
    effort: &mut Effort,
) -> Result<Vec<Point>, GaveUp> {
    let (mut path, mut position) = (vec![start], start);
    for next in warnsdorff_walk(size, start, MOVES).skip(1) {
        effort.count_move(next - position)?;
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
