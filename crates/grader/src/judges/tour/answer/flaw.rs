//! The result of a failed check on a printed board. The checks in `fault`, `blanks` and `walk` each
//! return a [`Flaw`], which `fault::judge_board` turns into a finding.

use tourboard::Point;

use crate::results::{Bug, TourFault};

/// One mistake in a board: what is wrong (`fault`), its likely cause (`bug`), the text for the
/// student, and the squares to highlight (`marked`).
pub struct Flaw {
    pub fault: TourFault,
    pub bug: Bug,
    pub message: String,
    pub detail: String,
    pub marked: Vec<Point>,
}
