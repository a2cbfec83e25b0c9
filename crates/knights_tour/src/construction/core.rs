//! Chooses the core, which is the first tile of a constructed tour. The core is a small rectangle
//! that contains the start and has a tour of its own. The margins around it must have widths that
//! ears (see `ear.rs`) can fill.

use super::ear::{self, Lengths};
use super::search::Puzzle;
use super::side::Side;
use crate::{Point, Size, circuit_exists, tour_exists};

const SHORTEST_SIDE: usize = 5;
const LONGEST_SIDE: usize = 17;

pub struct Core {
    pub across: Span,
    pub up: Span,
    /// The tour of this first tile, in coordinates that count from the tile's own corner.
    pub path: Vec<Point>,
}

/// How the core (the first tile of the tour) divides the board in one direction: a margin, the
/// core, and another margin.
#[derive(Clone, Copy)]
pub struct Span {
    pub before: usize,
    length: usize,
    after: usize,
}

impl Core {
    /// Chooses a small rectangle around `start` as the first tile (the core), and finds its tour.
    /// The board must have a tour from `start`. If the board has a circuit, the core's tour is a
    /// circuit too.
    ///
    /// The choice depends only on nearby edges and on small remainders of the board's size. The
    /// tests of every small board therefore cover every situation that a large board can have.
    pub fn find(board: Size, start: Point) -> Self {
        let closed = circuit_exists(board).is_ok();
        let acrosses = Span::choices(board.cols, start.x as usize, board.rows);
        let mut choices = acrosses.flat_map(|across| {
            Span::choices(board.rows, start.y as usize, board.cols).map(move |up| (across, up))
        });
        let core = choices.find_map(|(across, up)| Self::search(across, up, start, closed));
        core.expect("every board with a tour has a core")
    }

    fn search(across: Span, up: Span, start: Point, closed: bool) -> Option<Self> {
        let size = Size {
            rows: up.length,
            cols: across.length,
        };
        let start = start - Point::new(across.before as i32, up.before as i32);
        let margins = [
            (Side::Left, across.before),
            (Side::Right, across.after),
            (Side::Down, up.before),
            (Side::Up, up.after),
        ];
        let required: Vec<_> = margins
            .into_iter()
            .filter(|&(_, margin)| margin > 0)
            .flat_map(|(side, _)| ear::joints(size, side))
            .map(|[first, .., last]| [first, last])
            .collect();
        let path = if closed {
            circuit_exists(size).ok()?;
            circuit(size, start, &required)?
        } else {
            tour_exists(size, start).ok()?;
            Puzzle {
                size,
                start,
                end: None,
                required: &required,
            }
            .solve()?
        };
        Some(Self { across, up, path })
    }
}

/// Finds a circuit and numbers it from `start`. The `required` moves all touch corners, so every
/// circuit contains them.
fn circuit(size: Size, start: Point, required: &[[Point; 2]]) -> Option<Vec<Point>> {
    let mut path = Puzzle {
        size,
        start: Point::new(0, 0),
        end: Some(Point::new(1, 2)),
        required: &[],
    }
    .solve()?;
    let start_at = path.iter().position(|&square| square == start)?;
    path.rotate_left(start_at);
    // The path leaves out the closing move back to the start. If that move is required, follow the
    // circuit in the other direction.
    let last = path[path.len() - 1];
    if required.contains(&[start, last]) || required.contains(&[last, start]) {
        path[1..].reverse();
    }
    Some(path)
}

impl Span {
    /// Lists the ways to place the first tile (the core) along a side of length `total`, so that it
    /// covers index `at` and further tiles can fill both margins. `breadth` is the width of those
    /// tiles. The shortest core comes first.
    fn choices(total: usize, at: usize, breadth: usize) -> impl Iterator<Item = Self> {
        let ears = Lengths::for_breadth(breadth);
        (SHORTEST_SIDE.min(total)..=LONGEST_SIDE.min(total))
            .flat_map(move |length| {
                let befores = (at + 1).saturating_sub(length)..=at.min(total - length);
                befores.map(move |before| Self {
                    before,
                    length,
                    after: total - length - before,
                })
            })
            .filter(move |span| ears.can_fill(span.before) && ears.can_fill(span.after))
    }

    pub fn total(self) -> usize {
        self.before + self.length + self.after
    }

    /// Returns the coordinates of the borders between tiles in this direction. `breadth` is the
    /// board's size in the other direction.
    pub fn lines(self, breadth: usize) -> Vec<i32> {
        let ears = Lengths::for_breadth(breadth);
        let mut lines = vec![0];
        for length in ears
            .fill(self.before)
            .chain([self.length])
            .chain(ears.fill(self.after))
        {
            lines.push(lines[lines.len() - 1] + length as i32);
        }
        lines
    }
}
