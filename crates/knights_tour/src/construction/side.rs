//! Names the four sides of a tile. An ear's path is always worked out for a tile to the right of
//! its neighbour, and this module rotates it for the other three sides.

use crate::{Point, Size};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Right,
    Up,
    Left,
    Down,
}

impl Side {
    /// Returns a tile's size after the tile is rotated so that this side is on the right.
    pub fn facing_right(self, size: Size) -> Size {
        match self {
            Self::Right | Self::Left => size,
            Self::Up | Self::Down => Size {
                rows: size.cols,
                cols: size.rows,
            },
        }
    }

    /// Converts a square of the rotated tile back to the coordinates of the original tile, whose
    /// size is `size`.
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
