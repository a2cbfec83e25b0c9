//! Turns one submission into an *examination*: the result of every test case and the compiler's
//! messages, with no points yet.
//!
//! The pipeline calls [`examine_submission`], which chooses among the submission's programs
//! (`candidates`). An [`Examiner`] compiles a program and has the judge run it (`compile_and_run`),
//! through a sandboxed `runner`. It then looks for the source line behind each failure (`explain`,
//! `places`, `earlier_part`) and checks for memory `leaks`.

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
pub use examiner::{Examiner, KeptOutput, PassingRunCache};
pub use limited::LimitedRunner;
pub use places::line_of_last_message;
pub use runner::SandboxedRunner;
