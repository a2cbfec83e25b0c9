//! Squares, moves and sizes. This file is complete.

use std::ops::{Add, Sub};

/// A square: `x` is the column, `y` is the row, and (0, 0) is at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A `Point` that is used as an offset.
pub type Move = Point;

/// A board's height and width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Point {
        Point { x, y }
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, step: Move) -> Point {
        Point::new(self.x + step.x, self.y + step.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, step: Move) -> Point {
        Point::new(self.x - step.x, self.y - step.y)
    }
}
