//! The judges. A judge reads an assignment's test cases, runs a student's program on them through a
//! [`Runner`], and reports what is correct and what is wrong. Each kind of assignment has its own
//! judge. No judge imports another, and no judge awards points: `marks` does that.
//!
//! To add a judge, implement [`Judge`] as `text.rs` does, and add a variant to [`AnyJudge`].

mod any;
pub mod board_class;
pub mod case_folder;
mod cases;
mod checker;
mod diff;
mod ending;
pub mod game;
mod judge;
mod judgement;
mod probe;
mod runner;
mod scripted;
mod seeded_random;
pub mod text;
pub mod tour;

pub use any::{AnyJudge, MayPassTest};
pub use cases::{AnyTask, Case, CaseSet, GradingRule, Pool};
pub use checker::{CheckerRequest, CheckerSettings, CheckerVerdict, OutputChecker};
pub use ending::failure;
pub use judge::{GroupTable, Judge, NoKeys, TableError};
pub use judgement::{JudgedCase, Judgement};
pub use runner::{CaseFiles, CaseListener, CaseProgress, Conditions, Input, Runner};
pub use scripted::ScriptedRunner;
pub use seeded_random::SeededRandom;
