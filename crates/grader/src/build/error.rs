//! The errors that would stop any submission from compiling, such as a missing compiler or a full
//! disk. A mistake in a student's code is never one of these.

use std::io;

use crate::sandbox::SandboxError;

/// A failure of the computer or the grader, never of the student. Each message says what to try
/// next.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("{0}")]
    Toolchain(String),
    #[error(
        "cannot write to the temporary folder: {0}. Free some disk space, or set the environment \
         variable TMPDIR to another folder"
    )]
    Disk(#[from] io::Error),
    #[error(
        "the compiler did not finish in time, probably because this computer is busy. Run the \
         grader again when the computer is less busy"
    )]
    WallClock,
    #[error(
        "the operating system stopped the compiler: {0}. Free some memory or disk space, and run \
         the grader again"
    )]
    Stopped(String),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}
