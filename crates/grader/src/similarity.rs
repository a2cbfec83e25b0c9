//! Sources into ranked pairs for a person to read. Nothing here touches a grade.
//!
//! Code becomes `tokens` that ignore names, comments and layout, and each short run of tokens gets
//! a fingerprint (`document`). Fingerprints count for less the more submissions hold them, and for
//! nothing if the assignment supplies them (`rank`). The best pairs (`compare`) are lined up
//! (`align`) and shown side by side (`page`).

mod align;
mod compare;
mod document;
mod page;
mod rank;
mod tokens;

pub use compare::{Comparison, Pair, compare};
pub use document::Work;
pub use page::{PAGE_NAME, page, page_before_comparing, side_by_side};
pub use rank::LOWEST_SCORE;
