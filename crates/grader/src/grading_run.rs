//! Grades a whole class, and manages the output folder that receives the results. A *run* is one
//! call of [`grade()`]: it reads the inputs, examines each submission, saves a snapshot, and
//! publishes the results and the feedback. The marking page and `grader export` later work from the
//! same folder. Nothing here prints: progress and warnings are sent to the caller's
//! [`GradingListener`].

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

pub use event::{Freshness, GradingEvent, GradingListener};
pub use export::results_to_export;
pub use grade::{GradingOutcome, GradingRequest, grade};
pub use guards::is_written_by_grade;
pub use inputs::{adjustments_flag, recorded_inputs};
pub use journal::Journal;
pub use publish::up_to_date;
pub use snapshot::{ExaminedSubmission, GradingSnapshot};
