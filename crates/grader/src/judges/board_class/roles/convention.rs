//! Lists the conventions that a board class may use. A convention is one way of numbering the
//! squares and storing them in `m_board`, such as `m_board[y][x]` with both counted from 0. The
//! student may choose any convention, but every method must use the same one.

use tourboard::{Point, Size};

use super::signature::PairOrder;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassConvention {
    /// Whether `m_board` has the column as its first index.
    is_transposed: bool,
    /// Whether `x` is the row. In the handout, `x` is the column.
    pub x_is_row: bool,
    /// Whether the row comes first in a pair of parameters whose names do not show the order.
    is_row_first: bool,
    /// Whether the top row is stored first.
    is_flipped: bool,
    /// Whether the methods count rows and columns from 1.
    counts_from_one: bool,
}

impl ClassConvention {
    /// Returns every way of numbering and storing the squares, with the common ones first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..32).map(|bits| Self {
            is_row_first: bits & 1 == 0,
            is_transposed: bits & 2 != 0,
            x_is_row: bits & 4 != 0,
            is_flipped: bits & 8 != 0,
            counts_from_one: bits & 16 != 0,
        })
    }

    /// Whether few students number and store their squares in this way. A rare convention is tried
    /// only if some method marks the starting square correctly under it.
    pub fn is_rare(self) -> bool {
        self.is_flipped || self.counts_from_one
    }

    /// Returns the two arguments that stand for this square, in the order in which they are passed.
    pub fn square(self, square: Point, order: PairOrder) -> Point {
        let first = i32::from(self.counts_from_one);
        self.offset(square + Point::new(first, first), order)
    }

    /// Returns the two arguments that stand for this move, in the order in which they are passed.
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

    /// Returns the first and second index of a square in `m_board`.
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

    /// Whether the element of `m_board` with these indexes is a square of a board of this size.
    pub fn is_on_board(self, [first, second]: [i32; 2], size: Size) -> bool {
        let (x, y) = if self.is_transposed {
            (first, second)
        } else {
            (second, first)
        };
        size.contains(Point::new(x, y))
    }
}
