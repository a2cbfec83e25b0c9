//! How a class names its squares and stores them.

use tourboard::{Point, Size};

use super::signature::Order;

/// All of a class's methods must keep to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    /// Whether `m_board` has the column as its first index.
    is_transposed: bool,
    /// Whether the top row is stored first.
    is_flipped: bool,
    /// Whether `x` counts rows, unlike the handout's.
    pub x_is_row: bool,
    /// For two numbers whose names say nothing.
    is_row_first: bool,
}

impl Convention {
    /// The usual ones first. `m_board[y][x]` with `x` checked against the rows is a slip, and none.
    pub fn all() -> impl Iterator<Item = Self> {
        let layouts = [
            (false, false, false),
            (true, false, false),
            (false, true, false),
            (true, true, false),
            (false, false, true),
        ];
        layouts
            .into_iter()
            .flat_map(|(is_transposed, is_flipped, x_is_row)| {
                [true, false].map(|is_row_first| Self {
                    is_transposed,
                    is_flipped,
                    x_is_row,
                    is_row_first,
                })
            })
    }

    /// The square or the offset that a pair of numbers stands for.
    pub fn point(self, pair: Point, order: Order) -> Point {
        let is_row_first = match order {
            Order::XY => self.x_is_row,
            Order::YX => !self.x_is_row,
            Order::RowFirst => true,
            Order::ColumnFirst => false,
            Order::Unnamed => self.is_row_first,
        };
        if is_row_first {
            Point::new(pair.y, pair.x)
        } else {
            pair
        }
    }

    /// The indexes of a square in `m_board`.
    pub fn place(self, square: Point, size: Size) -> [i32; 2] {
        let row = self.stored_row(square.y, size);
        if self.is_transposed {
            [square.x, row]
        } else {
            [row, square.x]
        }
    }

    pub fn square(self, [first, second]: [i32; 2], size: Size) -> Point {
        let (x, row) = if self.is_transposed {
            (first, second)
        } else {
            (second, first)
        };
        Point::new(x, self.stored_row(row, size))
    }

    fn stored_row(self, y: i32, size: Size) -> i32 {
        if self.is_flipped {
            size.rows as i32 - 1 - y
        } else {
            y
        }
    }
}
