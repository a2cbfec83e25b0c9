//! The ways in which a program may keep the squares of a board in an array.

use tourboard::{MOVES, Point, Size};

use crate::trace::Index;
use crate::transcript::{exchanged, is_knights_move};

/// The widths of the fixed arrays that students declare, for a board that is kept in one long row.
const FIXED_WIDTHS: [i32; 8] = [15, 16, 17, 19, 20, 8, 10, 12];

#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    /// Whether the program takes the first side for the number of columns.
    exchanges_sides: bool,
    x_first: bool,
    reverses_x: bool,
    reverses_y: bool,
    /// How many unused or guarding cells come before the first row and the first column.
    border: i32,
    /// In a flat array, the width of a row if it does not depend on the board.
    fixed_width: Option<i32>,
}

impl ArrayLayout {
    /// The plainest come first.
    pub fn all(is_flat: bool) -> Vec<Self> {
        let fixed_widths = FIXED_WIDTHS.iter().filter(|_| is_flat).copied().map(Some);
        let mut all = Vec::new();
        for fixed_width in [None].into_iter().chain(fixed_widths) {
            for border in 0..=2 {
                all.extend((0..16).map(|bits| Self {
                    x_first: bits & 1 != 0,
                    exchanges_sides: bits & 2 != 0,
                    reverses_y: bits & 4 != 0,
                    reverses_x: bits & 8 != 0,
                    border,
                    fixed_width,
                }));
            }
        }
        all
    }

    pub fn is_reversed(self) -> bool {
        self.reverses_x || self.reverses_y
    }

    /// Whether the indices are just the typed coordinates, in either order.
    pub fn is_plain(self) -> bool {
        !self.is_reversed() && self.border == 0 && self.fixed_width.is_none()
    }

    /// The board that the program searches when it is asked for `asked`.
    pub fn size(self, asked: Size) -> Size {
        if self.exchanges_sides {
            exchanged(asked)
        } else {
            asked
        }
    }

    /// The square that an index stands for. It may be off the board.
    pub fn square(self, index: Index, size: Size) -> Point {
        let (first, second) = match index {
            Index::Two(first, second) => (first, second),
            Index::One(place) => (
                place.div_euclid(self.width(size)),
                place.rem_euclid(self.width(size)),
            ),
        };
        let (x, y) = if self.x_first {
            (first, second)
        } else {
            (second, first)
        };
        self.reversed(Point::new(x - self.border, y - self.border), size)
    }

    /// As [`Self::square`], for a knight that is on `from`. In a flat array, a step over the side of
    /// the board has the same index as a square in another row.
    pub fn square_from(self, from: Point, index: Index, size: Size) -> Point {
        let square = self.square(index, size);
        if matches!(index, Index::Two(..)) || is_knights_move(from, square) {
            return square;
        }
        let mut reachable = MOVES.into_iter().map(|step| from + step);
        reachable
            .find(|&other| self.flat_index(other, size) == index)
            .unwrap_or(square)
    }

    fn flat_index(self, square: Point, size: Size) -> Index {
        let Point { x, y } = self.reversed(square, size) + Point::new(self.border, self.border);
        let (first, second) = if self.x_first { (x, y) } else { (y, x) };
        Index::One(first * self.width(size) + second)
    }

    fn width(self, size: Size) -> i32 {
        let side = if self.x_first { size.rows } else { size.cols };
        self.fixed_width.unwrap_or(side as i32 + 2 * self.border)
    }

    fn reversed(self, mut square: Point, size: Size) -> Point {
        if self.reverses_x {
            square.x = size.cols as i32 - 1 - square.x;
        }
        if self.reverses_y {
            square.y = size.rows as i32 - 1 - square.y;
        }
        square
    }
}
