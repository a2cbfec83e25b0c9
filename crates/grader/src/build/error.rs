//! What can keep any submission from being built.

use std::io;

use crate::sandbox::SandboxError;

/// A failure of the machine or the grader, never of the student. The text gives the next step.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("{0}")]
    Toolchain(String),
    #[error(
        "cannot write to the temporary folder: {0}. Free some space there, or set TMPDIR to another"
    )]
    Disk(#[from] io::Error),
    #[error("the build ran out of time on the clock. Run again when the machine is less busy")]
    WallClock,
    #[error(
        "the compiler was stopped by the machine: {0}. Free some memory or disk space, and run \
         again"
    )]
    Stopped(String),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}
