//! Finds a knight's tour on any board, or says why there is none.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod existence;
mod notation;

pub use existence::{NoTour, circuit_exists, tour_exists};
pub use notation::{ParseError, parse_size, parse_square};
pub use tourboard::{Point, Size};
