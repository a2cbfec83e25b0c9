//! The implementation of the `grader` command, which compiles, runs and marks students' programs.
//! The library is public only for the tests, the fuzzers and the benchmark. Any item may change in
//! any release.
//!
//! Each module below may import only from the modules listed above it.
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
