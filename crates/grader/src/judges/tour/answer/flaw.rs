//! What is wrong with one board.

use tourboard::Point;

use crate::results::{Bug, Fault};

pub struct Flaw {
    pub fault: Fault,
    pub bug: Bug,
    pub message: String,
    pub detail: String,
    pub marked: Vec<Point>,
}
