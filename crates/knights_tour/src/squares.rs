//! Numbers a board's squares in the order of [`Size::squares`], so that they can index a list.

use tourboard::MOVES;

use crate::{Point, Size};

/// Returns the index of `square`, which must be on the board.
#[inline]
pub fn index_of(size: Size, square: Point) -> usize {
    square.y as usize * size.cols + square.x as usize
}

/// Returns the indexes of the squares that are a knight's move from `square`.
pub fn neighbours(size: Size, square: Point) -> impl Iterator<Item = usize> {
    let targets = MOVES.into_iter().map(move |step| square + step);
    targets
        .filter(move |&target| size.contains(target))
        .map(move |target| index_of(size, target))
}
