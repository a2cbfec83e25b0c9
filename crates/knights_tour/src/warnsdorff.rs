//! Implements Warnsdorff's rule: always move to the square that has the fewest legal moves of its
//! own. The rule never backtracks, so it is quick, but it can get stuck.

use std::iter;

use tourboard::MOVES;

use crate::squares::index_of;
use crate::{Point, Size};

/// Four orders in which programs commonly list the eight moves: clockwise, anticlockwise, as two
/// nested loops produce them, and with alternating signs. The order decides how ties are broken.
const USUAL_ORDERS: [[(i32, i32); 8]; 4] = [
    [
        (1, 2),
        (2, 1),
        (2, -1),
        (1, -2),
        (-1, -2),
        (-2, -1),
        (-2, 1),
        (-1, 2),
    ],
    [
        (1, 2),
        (-1, 2),
        (-2, 1),
        (-2, -1),
        (-1, -2),
        (1, -2),
        (2, -1),
        (2, 1),
    ],
    [
        (-2, -1),
        (-2, 1),
        (-1, -2),
        (-1, 2),
        (1, -2),
        (1, 2),
        (2, -1),
        (2, 1),
    ],
    [
        (2, 1),
        (2, -1),
        (-2, 1),
        (-2, -1),
        (1, 2),
        (1, -2),
        (-1, 2),
        (-1, -2),
    ],
];

/// The squares that the rule visits, from `start` until the knight has no move. Ties go to the
/// earlier of `moves`.
///
/// ```
/// use knights_tour::{Point, Size, warnsdorff_walk};
///
/// let walk = warnsdorff_walk(Size { rows: 3, cols: 3 }, Point::new(0, 0), tourboard::MOVES);
/// assert_eq!(walk.count(), 8);
/// ```
pub fn warnsdorff_walk(
    size: Size,
    start: Point,
    moves: [Point; MOVES.len()],
) -> impl Iterator<Item = Point> {
    let mut visited = vec![false; size.area()];
    iter::successors(size.contains(start).then_some(start), move |&position| {
        visited[index_of(size, position)] = true;
        let onward = |from: Point| {
            let squares = moves.into_iter().map(move |step| from + step);
            squares.filter(|&square| size.contains(square) && !visited[index_of(size, square)])
        };
        onward(position).min_by_key(|&next| onward(next).count())
    })
}

/// Whether the rule finishes a tour from `start` in each of 32 usual ways of breaking ties.
///
/// ```
/// use knights_tour::{Point, Size, warnsdorff_is_safe};
///
/// assert!(warnsdorff_is_safe(Size { rows: 8, cols: 8 }, Point::new(0, 0)));
/// assert!(!warnsdorff_is_safe(Size { rows: 3, cols: 8 }, Point::new(3, 0)));
/// ```
pub fn warnsdorff_is_safe(size: Size, start: Point) -> bool {
    let mut orders = USUAL_ORDERS.into_iter().flat_map(symmetries);
    orders.all(|moves| warnsdorff_walk(size, start, moves).count() == size.area())
}

/// Returns the eight rotations and reflections of one order of moves.
fn symmetries(order: [(i32, i32); 8]) -> impl Iterator<Item = [Point; 8]> {
    let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
    signs.flat_map(move |(across, up)| {
        [
            order.map(|(x, y)| Point::new(across * x, up * y)),
            order.map(|(x, y)| Point::new(across * y, up * x)),
        ]
    })
}
