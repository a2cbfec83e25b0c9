//! Contains jobs on Linux without needing root. Landlock restricts the files that a job can use,
//! seccomp restricts its system calls, and a supervisor process watches over the job.
//!
//! The supervisor is a second copy of the grader. If the grader dies, the supervisor still kills
//! the job's processes and removes its scratch folder before it exits.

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

/// Returns the path from which to start supervisors. `/proc/self/exe` always names the running
/// binary, even if its file is replaced while a class is being graded.
pub fn own_helper() -> Result<PathBuf, SandboxError> {
    if THIS_BINARY_SUPERVISES.load(Ordering::Relaxed) {
        Ok("/proc/self/exe".into())
    } else {
        Err(SandboxError(
            "only the grader's own binary can supervise a contained program".into(),
        ))
    }
}
