//! One submission, from its files to an examination: build, learn, judge and explain.

mod doubts;
mod earlier_part;
mod examiner;
mod explain;
mod first_look;
mod places;
mod prefetched;
mod runner;

pub use examiner::{Examiner, Keep, LastPass};

pub use first_look::FirstLook;
pub use runner::Sandboxed;
