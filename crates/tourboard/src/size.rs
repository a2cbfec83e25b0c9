//! Defines `Size`, which says how many rows and columns a board has.

use std::fmt;

use crate::Point;

/// A board's size. It has no `new`: naming the fields keeps rows and columns from being swapped
/// unnoticed.
///
/// ```
/// use tourboard::{Point, Size};
///
/// let size = Size { rows: 3, cols: 8 };
/// assert!(size.contains(Point::new(7, 2)));
/// assert!(!size.contains(Point::new(2, 7)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    /// The board's height: `y` is below this.
    pub rows: usize,
    /// The board's width: `x` is below this.
    pub cols: usize,
}

impl Size {
    /// Whether `square` is on the board.
    pub fn contains(self, square: Point) -> bool {
        let within = |coordinate, side| usize::try_from(coordinate).is_ok_and(|index| index < side);
        within(square.x, self.cols) && within(square.y, self.rows)
    }

    /// The number of squares, or `usize::MAX` if there are more than that.
    pub fn area(self) -> usize {
        self.rows.saturating_mul(self.cols)
    }

    /// Every square, from left to right and from the bottom row up.
    pub fn squares(self) -> impl Iterator<Item = Point> + Clone {
        let coordinates = |side| (0..=i32::MAX).take(side);
        coordinates(self.rows)
            .flat_map(move |y| coordinates(self.cols).map(move |x| Point::new(x, y)))
    }
}

/// Writes `ROWSxCOLS`, such as `5x6`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
