//! Loads and describes an assignment: an `assignment.toml` file, and the handout, starter code and
//! test files next to it. [`Assignment::open`] finds the files (`load`), and then reads and
//! validates the TOML (`parse`). Most of the other submodules each read one TOML table. The
//! resulting [`Assignment`] tells the rest of the grader which test cases to run and what they are
//! worth.

mod case_files;
mod checker;
mod definition;
mod draw;
mod group;
pub mod handing_out;
mod handout;
mod judging;
mod languages;
mod limits;
mod load;
pub mod mistake;
mod named_files;
mod parse;
pub mod policy;
mod repairs;
mod requirement;
mod review;
mod rubric;
mod search_credit;

pub use checker::CheckerSource;
pub use definition::{Assignment, FORMAT};
pub use draw::new_seed;
pub use group::{Group, GroupKind, MustNotLeak};
pub use load::{LoadError, TOML_NAME, built_in_names, example_names};
pub use named_files::MODEL_ANSWERS;
pub use policy::Policy;
pub use rubric::RubricItem;
