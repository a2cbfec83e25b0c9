//! Takes one submission from its files to an examination: chooses its program, builds it, has the
//! judge run it, and explains its failures.

mod candidates;
mod case_files;
mod checker;
mod compile_and_run;
mod earlier_part;
mod examiner;
mod explain;
mod leaks;
mod limited;
mod outcome;
mod places;
mod prefetched;
mod runner;
mod shared_runs;
mod traced;

pub use candidates::{ChosenProgram, examine_submission};
pub use examiner::{Examiner, Keep, LastPass};
pub use limited::LimitedRunner;
pub use places::line_of_last_message;
pub use runner::SandboxedRunner;
