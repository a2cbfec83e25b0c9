//! The inside of the `grader` command. It is public for the tests, the fuzzers and the benchmark,
//! and promises nothing: any item may change in any release.
//!
//! Each module imports only from those listed above it.
#![doc(hidden)]

pub mod text;

pub mod results;

pub mod sandbox;

pub mod assignment;

pub mod intake;

pub mod compile;

pub mod transcript;

pub mod judge;

pub mod examine;

pub mod class;

pub mod score;

pub mod report;

pub mod export;

pub mod similarity;

pub mod commands;
