//! The judges. Each says what an assignment's cases are, runs a program on them through a
//! [`Runner`], and finds what is right and wrong. None imports another, and none gives points.
//!
//! To add one, implement [`Judge`] as `text.rs` does, and give it a variant in [`AnyJudge`].

mod any;
pub mod board_class;
pub mod case_folder;
mod cases;
mod checker;
mod dice;
mod diff;
mod ending;
pub mod game;
mod judge;
mod judgement;
mod probe;
mod runner;
mod scripted;
pub mod text;
pub mod tour;

pub use any::{AnyJudge, QuickFilter};
pub use cases::{AnyTask, Case, CaseSet, Pool, Stakes};
pub use checker::{Checker, CheckerRequest, CheckerSettings, CheckerVerdict};
pub use dice::Dice;
pub use ending::failure;
pub use judge::{GroupTable, Judge, NoKeys, TableError};
pub use judgement::{JudgedCase, Judgement};
pub use runner::{CaseFiles, Conditions, Input, Listener, Progress, Runner};
pub use scripted::Scripted;
