//! The judges. Each says what an assignment's cases are, runs a program on them through a
//! [`Runner`], and finds what is right and wrong. None imports another, and none gives points.
//!
//! To add one, copy `text.rs` and give it a variant in [`AnyJudge`].

mod any;
pub mod board_class;
mod cases;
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
pub use dice::Dice;
pub use judge::{GroupTable, Judge, NoKeys, TableError};
pub use judgement::{JudgedCase, Judgement};
pub use runner::{Conditions, Input, Listener, Progress, Runner};
pub use scripted::Scripted;
