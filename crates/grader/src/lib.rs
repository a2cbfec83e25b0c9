//! The `grader` crate.
