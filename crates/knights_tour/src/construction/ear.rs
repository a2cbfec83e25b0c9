//! Ears: paths over a whole tile that take the place of one move in the tile next door.
//!
//! ```text
//!   . A . | b . . .      The neighbour's move A-B becomes A-a, the whole ear, then b-B.
//!   . . . | a . . .      B is a corner, and a corner has only two moves, so a path that passes through B
//!   . . B | . . . .      is sure to hold A-B. The ear's own far corner then serves the next ear.
//! ```

use super::search::Puzzle;
use super::side::Side;
use crate::{Point, Size};

/// The squares A, a, b and B of the picture.
type Joint = [Point; 4];

const JOINT: Joint = [
    Point::new(-2, 2),
    Point::new(0, 1),
    Point::new(0, 2),
    Point::new(-1, 0),
];

/// On four rows no one ear can cover a tile. This path covers half of a 4x3 block, and its mirror
/// image the rest.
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

/// The lengths that ears of one breadth can have.
#[derive(Clone, Copy)]
pub struct Lengths {
    shortest: usize,
    step: usize,
    /// Longer ears mean fewer tiles to keep track of.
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

    /// The lengths of the ears that fill a margin: all usual but the last.
    pub fn fill(self, margin: usize) -> impl Iterator<Item = usize> {
        let usual_ears = margin.saturating_sub(self.shortest) / self.usual;
        let rest = margin - usual_ears * self.usual;
        std::iter::repeat_n(self.usual, usual_ears).chain((rest > 0).then_some(rest))
    }
}

/// The path over a tile that grows towards `heading`, from and back to its neighbour's squares.
pub fn path(size: Size, heading: Side) -> Vec<Point> {
    let turned = heading.facing_right(size);
    // Searching a long, narrow tile is slow, so it is made of the shortest ears, end to end.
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

/// The one or two ears that cover a tile which grows to the right.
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

/// Where the ears on one side of a tile are joined to it, in that tile's coordinates.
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

/// Replaces the move between the two ends of `detour`, whichever way `path` makes it, with the
/// detour.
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

    /// Only boards far larger than those of the sweep use the longest ears.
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
