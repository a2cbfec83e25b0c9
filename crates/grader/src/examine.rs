//! One submission, from its files to an examination: build, learn, judge and explain.

mod doubts;
mod examiner;
mod explain;
mod runner;

pub use examiner::{Examiner, Keep};

pub use runner::Sandboxed;
