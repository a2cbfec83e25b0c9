//! Describes how a program's array indices may map to the squares of the board. One program writes
//! `board[y][x]`, another writes `board[x + 2][y + 2]`, and a third uses a *flat* (one-dimensional)
//! array with `board[y * cols + x]`. The grader cannot know which was meant, so `fit` tries the
//! layouts from [`ArrayLayout::all`].

use tourboard::{MOVES, Point, Size};

use crate::trace::Index;
use crate::transcript::{exchanged, is_knights_move};

/// The row widths that students commonly hard-code in a flat array, as in `board[y * 15 + x]`.
const FIXED_WIDTHS: [i32; 8] = [15, 16, 17, 19, 20, 8, 10, 12];

/// One way in which a program's array indices may map to squares.
#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    /// Whether the program swaps the number of rows and the number of columns.
    exchanges_sides: bool,
    x_first: bool,
    reverses_x: bool,
    reverses_y: bool,
    /// The number of unused or sentinel cells before the first row and before the first column.
    border: i32,
    /// The row width of a flat array, if the width is a constant and not the width of the board.
    fixed_width: Option<i32>,
}

impl ArrayLayout {
    /// Returns every layout to try, simplest first. `is_flat` adds the layouts with a fixed row
    /// width.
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

    /// Returns whether the indices are simply the coordinates that the user typed, in either order.
    pub fn is_plain(self) -> bool {
        !self.is_reversed() && self.border == 0 && self.fixed_width.is_none()
    }

    /// Returns the size of the board that the program really searches when it is given the size
    /// `asked`.
    pub fn size(self, asked: Size) -> Size {
        if self.exchanges_sides {
            exchanged(asked)
        } else {
            asked
        }
    }

    /// Returns the square that `index` refers to. The square may be off the board.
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

    /// Returns the square that `index` refers to when the knight is on `from`. In a flat array, a
    /// move over the side of the board has the same index as a square in another row. This function
    /// prefers the square that is a knight's move from `from`, even if that square is off the
    /// board.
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
