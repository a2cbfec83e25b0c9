//! Containment on Linux, with no privileges: Landlock, seccomp and a supervisor over each job.
//!
//! The supervisor is a copy of the grader. It outlives the grader for just long enough to end the
//! job's processes and remove its scratch folder.

mod broker;
mod files;
mod filter;
mod links;
mod other_user;

mod supervisor;
mod supervisors;
mod syscalls;
mod trial;
mod wire;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, process};

use super::job::SandboxError;

pub use self::other_user::{run_as_other_user, try_out_other_user};
pub use self::supervisors::Supervisors;

static THIS_BINARY_SUPERVISES: AtomicBool = AtomicBool::new(false);

pub fn take_over_if_helper() {
    if env::args_os()
        .nth(1)
        .is_some_and(|first| first == wire::SUPERVISE)
    {
        process::exit(i32::from(supervisor::serve().is_err()));
    }
    THIS_BINARY_SUPERVISES.store(true, Ordering::Relaxed);
}

/// This very binary, even if its file is replaced while a class is being graded.
pub fn own_helper() -> Result<PathBuf, SandboxError> {
    if THIS_BINARY_SUPERVISES.load(Ordering::Relaxed) {
        Ok("/proc/self/exe".into())
    } else {
        Err(SandboxError(
            "only the grader's own binary can supervise a contained program".into(),
        ))
    }
}
