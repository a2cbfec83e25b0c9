//! A placeholder. Replace this file with your `lib.rs` from part 1, and put your `point.rs` beside it.

pub struct TourBoard;
