//! Grading a whole class: its inputs, the output folder, and publishing. Nothing here
//! prints, so anything may call `grade`.

mod event;
mod export;
mod grade;
mod guards;
mod input_digest;
mod inputs;
mod journal;
mod out_folder;
mod publish;
mod snapshot;

pub use event::{Event, Freshness, Listener};
pub use export::results_to_export;
pub use grade::{Outcome, Request, grade};
pub use guards::is_written_by_grade;
pub use inputs::{adjustments_flag, recorded_inputs};
pub use journal::Journal;
pub use publish::up_to_date;
pub use snapshot::{ExaminedSubmission, GradingSnapshot};
