//! The inside of the `grader` command. It is public for the tests, the fuzzers and the benchmark,
//! and promises nothing: any item may change in any release.
//!
//! Each module imports only from those listed above it.
#![doc(hidden)]

pub mod text;

pub mod results;

pub mod sandbox;

pub mod source;

pub mod build;

pub mod trace;

pub mod leaks;

pub mod transcript;

pub mod requirements;

pub mod judges;

pub mod assignment;

pub mod submission;

pub mod course;

pub mod examine;

pub mod repair;

pub mod pipeline;

pub mod marks;

pub mod report;

pub mod similarity;

pub mod grading_run;

pub mod project;

pub mod review;

pub mod commands;
