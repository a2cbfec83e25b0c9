//! Replaces the `contained` module on macOS and Windows, where the grader cannot protect the user's
//! files from a program. It has the same functions, and each attempt to use that protection returns
//! an error.

use std::path::PathBuf;

use super::job::{Job, Run, SandboxError};

pub fn take_over_if_helper() {}

pub fn own_helper() -> Result<PathBuf, SandboxError> {
    Err(unavailable())
}

#[derive(Clone, Debug)]
pub enum Supervisors {}

impl Supervisors {
    pub fn open(_helper: PathBuf) -> Result<Self, SandboxError> {
        Err(unavailable())
    }

    pub fn run(&self, _job: &Job, _private: &[PathBuf]) -> Result<Run, SandboxError> {
        match *self {}
    }
}

pub fn try_out_other_user(_private: &[PathBuf]) -> Result<(), SandboxError> {
    Err(unavailable())
}

pub fn run_as_other_user(_job: &Job) -> Result<Run, SandboxError> {
    Err(unavailable())
}

fn unavailable() -> SandboxError {
    SandboxError(
        "only Linux can keep students' programs from reading and changing your files".into(),
    )
}
