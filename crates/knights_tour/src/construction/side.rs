//! The four sides of a tile. Ears are worked out as if they grew to the right, and then turned.

use crate::{Point, Size};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Right,
    Up,
    Left,
    Down,
}

impl Side {
    /// A tile's size when it is turned so that this side is on the right.
    pub fn facing_right(self, size: Size) -> Size {
        match self {
            Self::Right | Self::Left => size,
            Self::Up | Self::Down => Size {
                rows: size.cols,
                cols: size.rows,
            },
        }
    }

    /// Where a square of that turned tile is once the tile is turned back to `size`.
    pub fn turn_back(self, size: Size, Point { x, y }: Point) -> Point {
        let (right, top) = (size.cols as i32 - 1, size.rows as i32 - 1);
        match self {
            Self::Right => Point::new(x, y),
            Self::Up => Point::new(right - y, x),
            Self::Left => Point::new(right - x, top - y),
            Self::Down => Point::new(y, top - x),
        }
    }
}
