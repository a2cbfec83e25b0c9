//! Grading a whole class: its inputs, the cache, the output folder, and publishing. Nothing here
//! prints, so anything may call `grade`.

mod cache;
mod event;
mod grade;
mod guards;
mod inputs;
mod out_folder;
mod publish;
mod seen;

pub use event::{Event, Freshness};
pub use grade::{Outcome, Request, grade};
pub use guards::is_written_by_grade;
pub use inputs::{adjustments_flag, ensure_applied, recorded_inputs};
