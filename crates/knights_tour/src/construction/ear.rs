//! Builds ears. An *ear* is a path over a whole tile that replaces one move of the neighbouring
//! tile, and so extends the tour to the new tile.
//!
//! ```text
//!   . A . | b . . .
//!   . . . | a . . .
//!   . . B | . . . .
//! ```
//!
//! The neighbour's move from A to B becomes A, a, the whole ear, b, B. B is a corner, and a corner
//! has only two moves, so every path through B contains the move between A and B. The next ear is
//! attached at this ear's far corner in the same way.

use super::search::Puzzle;
use super::side::Side;
use crate::{Point, Size};

/// The four squares that connect an ear to its neighbour: A, a, b and B in the picture above.
type Joint = [Point; 4];

const JOINT: Joint = [
    Point::new(-2, 2),
    Point::new(0, 1),
    Point::new(0, 2),
    Point::new(-1, 0),
];

/// A tile with four rows needs two ears. This path covers half of a 4x3 block, and its mirror image
/// covers the other half.
const HALF_EAR: [Point; 8] = [
    Point::new(-2, 2),
    Point::new(0, 3),
    Point::new(2, 2),
    Point::new(1, 0),
    Point::new(0, 2),
    Point::new(2, 3),
    Point::new(1, 1),
    Point::new(-1, 0),
];

/// The lengths that a tile can have if it is to extend the tour (to be an ear), for one width of
/// tile.
#[derive(Clone, Copy)]
pub struct Lengths {
    shortest: usize,
    step: usize,
    /// The preferred length of a tile. Longer tiles mean fewer tiles to store.
    usual: usize,
}

impl Lengths {
    pub fn for_breadth(breadth: usize) -> Self {
        match breadth {
            3 => Self {
                shortest: 4,
                step: 4,
                usual: 48,
            },
            4 => Self {
                shortest: 3,
                step: 3,
                usual: 48,
            },
            _ => Self {
                shortest: 6,
                step: 2,
                usual: 20,
            },
        }
    }

    pub fn can_fill(self, margin: usize) -> bool {
        margin == 0 || (margin >= self.shortest && margin.is_multiple_of(self.step))
    }

    /// Returns the lengths of the tiles that together fill a margin. Every tile but the last has
    /// the usual length.
    pub fn fill(self, margin: usize) -> impl Iterator<Item = usize> {
        let usual_ears = margin.saturating_sub(self.shortest) / self.usual;
        let rest = margin - usual_ears * self.usual;
        std::iter::repeat_n(self.usual, usual_ears).chain((rest > 0).then_some(rest))
    }
}

/// Returns the path over a tile (an ear) that extends the tour towards `heading`. The path begins
/// and ends on squares of the neighbouring tile.
pub fn path(size: Size, heading: Side) -> Vec<Point> {
    let turned = heading.facing_right(size);
    // Searching a long, narrow tile is slow, so such a tile is built by joining several of the
    // shortest ears.
    let block_length = if turned.rows <= 4 {
        Lengths::for_breadth(turned.rows).shortest
    } else {
        turned.cols
    };
    let block = block(Size {
        rows: turned.rows,
        cols: block_length,
    });
    let mut path = block.concat();
    for x in (block_length..turned.cols).step_by(block_length) {
        for ear in &block {
            let shifted: Vec<_> = ear
                .iter()
                .map(|&square| square + Point::new(x as i32, 0))
                .collect();
            splice(&mut path, &shifted);
        }
    }
    path.into_iter()
        .map(|square| heading.turn_back(size, square))
        .collect()
}

/// Returns the one or two paths (ears) that cover a tile whose neighbour is on its left.
fn block(size: Size) -> Vec<Vec<Point>> {
    if size.rows == 4 {
        return vec![HALF_EAR.to_vec(), HALF_EAR.map(mirror).to_vec()];
    }
    let [before, start, end, after] = JOINT;
    let path = Puzzle {
        size,
        start,
        end: Some(end),
        required: &[],
    }
    .solve();
    vec![
        [
            vec![before],
            path.expect("every size of ear has a path"),
            vec![after],
        ]
        .concat(),
    ]
}

/// Returns the places on one side of a tile where the tour can leave for the next tile and come
/// back. The squares are in the first tile's coordinates.
pub fn joints(size: Size, side: Side) -> Vec<Joint> {
    let turned = side.facing_right(size);
    let [before, start, .., end, after] = HALF_EAR;
    let half = [before, start, end, after];
    let joints = if turned.rows == 4 {
        vec![half, half.map(mirror)]
    } else {
        vec![JOINT]
    };
    let place = |square| side.turn_back(size, square + Point::new(turned.cols as i32, 0));
    joints.into_iter().map(|joint| joint.map(place)).collect()
}

/// Inserts `detour` into `path`, in place of the single move between the detour's first and last
/// squares. `path` may make that move in either direction.
pub fn splice(path: &mut Vec<Point>, detour: &[Point]) {
    let (first, last) = (detour[0], detour[detour.len() - 1]);
    let at = path
        .windows(2)
        .position(|pair| pair == [first, last] || pair == [last, first]);
    let at = at.expect("a tile's path holds the move that each of its ears replaces");
    let backwards = path[at] == last;
    path.splice(at..at + 2, detour.iter().copied());
    if backwards {
        path[at..at + detour.len()].reverse();
    }
}

fn mirror(square: Point) -> Point {
    Point::new(square.x, 3 - square.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other tests use boards that are too small to need the longest ears.
    #[test]
    fn every_size_of_ear_has_a_path() {
        let lengths = Lengths::for_breadth(5);
        let longest = lengths.usual + lengths.shortest;
        for rows in 5..=longest {
            for cols in (1..=longest).filter(|&length| lengths.can_fill(length)) {
                assert_eq!(
                    path(Size { rows, cols }, Side::Right).len(),
                    rows * cols + 2
                );
            }
        }
    }
}
