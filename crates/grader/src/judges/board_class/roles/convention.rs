//! The ways in which a class may name its squares and store them. All of its methods must keep to one.

use tourboard::{Point, Size};

use super::signature::PairOrder;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassConvention {
    /// Whether `m_board` has the column as its first index.
    is_transposed: bool,
    /// Whether `x` counts rows. In the handout it counts columns.
    pub x_is_row: bool,
    /// Whether the row comes first, of two numbers whose names say nothing.
    is_row_first: bool,
    /// Whether the top row is stored first.
    is_flipped: bool,
    /// Whether the methods count rows and columns from 1.
    counts_from_one: bool,
}

impl ClassConvention {
    /// Lists the usual conventions first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..32).map(|bits| Self {
            is_row_first: bits & 1 == 0,
            is_transposed: bits & 2 != 0,
            x_is_row: bits & 4 != 0,
            is_flipped: bits & 8 != 0,
            counts_from_one: bits & 16 != 0,
        })
    }

    /// A rare convention is tried only if some method is seen to mark a square by it.
    pub fn is_rare(self) -> bool {
        self.is_flipped || self.counts_from_one
    }

    /// The two numbers that a method takes for this square.
    pub fn square(self, square: Point, order: PairOrder) -> Point {
        let first = i32::from(self.counts_from_one);
        self.offset(square + Point::new(first, first), order)
    }

    /// The two numbers that a method takes for this move.
    pub fn offset(self, offset: Point, order: PairOrder) -> Point {
        let is_row_first = match order {
            PairOrder::XY => self.x_is_row,
            PairOrder::YX => !self.x_is_row,
            PairOrder::RowFirst => true,
            PairOrder::ColumnFirst => false,
            PairOrder::Unnamed => self.is_row_first,
        };
        if is_row_first {
            Point::new(offset.y, offset.x)
        } else {
            offset
        }
    }

    /// The indexes of a square in `m_board`.
    pub fn place(self, square: Point, size: Size) -> [i32; 2] {
        let row = if self.is_flipped {
            size.rows as i32 - 1 - square.y
        } else {
            square.y
        };
        if self.is_transposed {
            [square.x, row]
        } else {
            [row, square.x]
        }
    }

    /// Whether this element of `m_board` is a square of the board.
    pub fn is_on_board(self, [first, second]: [i32; 2], size: Size) -> bool {
        let (x, y) = if self.is_transposed {
            (first, second)
        } else {
            (second, first)
        };
        size.contains(Point::new(x, y))
    }
}
