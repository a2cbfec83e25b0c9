//! Defines `Point`, which names a square, and the knight's eight moves between squares.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use crate::ParsePointError;

/// A pair of integers: a square, or the offset from one square to another.
///
/// ```
/// use tourboard::{Move, Point};
///
/// let square: Point = "(2, 3)".parse()?;
/// assert_eq!(square + Move::new(1, -2), Point::new(3, 1));
/// # Ok::<(), tourboard::ParsePointError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column, counted from 0 at the left.
    pub x: i32,
    /// The row, counted from 0 at the bottom.
    pub y: i32,
}

/// A [`Point`] used as an offset.
pub type Move = Point;

/// The knight's eight moves, anticlockwise.
pub const MOVES: [Move; 8] = [
    Move::new(2, 1),
    Move::new(1, 2),
    Move::new(-1, 2),
    Move::new(-2, 1),
    Move::new(-2, -1),
    Move::new(-1, -2),
    Move::new(1, -2),
    Move::new(2, -1),
];

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// Reads `(x, y)`, `x,y` or `x y`.
impl FromStr for Point {
    type Err = ParsePointError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let bracketed = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        let pair = bracketed.unwrap_or(text).trim();
        let (x, y) = pair
            .split_once(',')
            .or_else(|| pair.split_once(char::is_whitespace))
            .ok_or(ParsePointError)?;
        let number = |digits: &str| digits.trim().parse().map_err(|_| ParsePointError);
        Ok(Self::new(number(x)?, number(y)?))
    }
}
