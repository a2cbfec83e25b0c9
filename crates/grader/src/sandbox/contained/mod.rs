//! Containment on Linux, with no privileges: Landlock, seccomp and a supervisor over each job.
//!
//! The supervisor is a copy of the grader. It outlives the grader for just long enough to end the
//! job's processes and remove its scratch folder.

mod broker;
mod files;
mod filter;
mod links;
mod other_user;
mod pool;
mod supervisor;
mod syscalls;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, process};

pub use self::other_user::{run_as_other_user, try_out_other_user};
pub use self::pool::Pool;
use super::{AfterInput, Ending, Job, Purpose, Run, SandboxError};
use crate::assignment::Limits;

/// The first argument of a supervisor.
const SUPERVISE: &str = "--supervise";

static THIS_BINARY_SUPERVISES: AtomicBool = AtomicBool::new(false);

pub fn take_over_if_helper() {
    if env::args_os()
        .nth(1)
        .is_some_and(|first| first == SUPERVISE)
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

/// Whether a line of shell holds. It first reads to the end of its input, since a kernel whose
/// terminals fail at that would cost students their marks.
fn trial(
    condition: &str,
    args: Vec<OsString>,
    run: impl Fn(&Job) -> Result<Run, SandboxError>,
) -> Result<bool, SandboxError> {
    let script = format!("read line && ! read line || exit 2; {condition}");
    let job = Job {
        program: "/bin/sh".into(),
        args: ["-c".into(), script.into()]
            .into_iter()
            .chain(args)
            .collect(),
        env: Vec::new(),
        readable: Vec::new(),
        purpose: Purpose::Run {
            input: vec![String::new()],
            after_input: AfterInput::EndOfFile {
                cpu: Limits::RUN.cpu,
            },
        },
        limits: Limits {
            wall: Duration::from_secs(10),
            ..Limits::RUN
        },
        sanitized: false,
    };
    match run(&job)?.ending {
        Ending::Exited(code @ (0 | 1)) => Ok(code == 0),
        other => Err(SandboxError(format!(
            "a trivial program does not run properly on this machine ({other:?})"
        ))),
    }
}
