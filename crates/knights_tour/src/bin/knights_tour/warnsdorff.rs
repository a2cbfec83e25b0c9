//! Warnsdorff's rule: always move to the square with the fewest onward moves. It is quick, but it
//! can get stuck.

use knights_tour::{Point, Size};
use tourboard::MOVES;

use crate::effort::{Effort, GaveUp};

/// Follows the rule from `start`. Ties go to the earlier of the eight moves.
pub fn walk(
    size: Size,
    start: Point,
    circuit: bool,
    effort: &mut Effort,
) -> Result<Vec<Point>, GaveUp> {
    let mut visited = vec![false; size.area()];
    let index = |square: Point| square.y as usize * size.cols + square.x as usize;
    let mut path = vec![start];
    let mut position = start;
    while path.len() < size.area() {
        visited[index(position)] = true;
        let is_free = |&square: &Point| size.contains(square) && !visited[index(square)];
        let onward = |from: Point| {
            MOVES
                .into_iter()
                .map(move |step| from + step)
                .filter(is_free)
        };
        position = onward(position)
            .min_by_key(|&next| onward(next).count())
            .ok_or(GaveUp::Stuck)?;
        effort.count_move()?;
        path.push(position);
    }
    if circuit && !MOVES.contains(&(start - position)) {
        return Err(GaveUp::OpenEnded);
    }
    Ok(path)
}
