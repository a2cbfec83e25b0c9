//! Finds pairs of submissions with similar code, and ranks them for an instructor to read. Nothing
//! here affects a grade.
//!
//! Code is split into `tokens` that ignore names, comments and layout, and each short run of tokens
//! is hashed into a *fingerprint* (`document`). A fingerprint counts for less the more submissions
//! contain it, and for nothing if the assignment supplies that code (`rank`). The best pairs
//! (`compare`) have their matching passages lined up (`align`) and shown side by side (`page`).

mod align;
mod compare;
mod document;
mod page;
mod rank;
mod tokens;

pub use compare::{ClassComparison, Pair, compare};
pub use document::CodeToCompare;
pub use page::{PAGE_NAME, page, page_before_comparing, side_by_side};
pub use rank::LOWEST_SCORE;
