//! Containment on Linux, with no privileges: Landlock, seccomp and a supervisor for each job.
//!
//! The supervisor is a copy of the grader. It outlives the grader for just long enough to end the
//! job's processes and remove its scratch folder.

mod broker;
mod files;
mod filter;
mod links;
mod other_user;
mod supervisor;
mod syscalls;
mod wire;

use std::ffi::OsString;
use std::io::{BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, process};

pub use self::other_user::{run_as_other_user, try_out_other_user};
use super::{AfterInput, Ending, Job, Purpose, Run, SandboxError};
use crate::assignment::Limits;

/// The first argument of a supervisor.
const SUPERVISE: &str = "--supervise-one-job";

/// What a contained job has in place of the user's own `PATH`.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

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

/// Contains a job that does nothing, since only a trial shows what a kernel or a container allows.
pub fn try_out(helper: &Path) -> Result<(), SandboxError> {
    if trial("kill -0 $$", Vec::new(), |job| run(helper, &[], job))? {
        Ok(())
    } else {
        Err(SandboxError(
            "a contained program cannot signal itself on this machine".into(),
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

pub fn run(helper: &Path, private: &[PathBuf], job: &Job) -> Result<Run, SandboxError> {
    let request =
        wire::encode_request(job, private).map_err(SandboxError::cannot("describe a job"))?;
    let mut supervisor = Command::new(helper)
        .arg(SUPERVISE)
        .env_clear()
        .env("PATH", PATH)
        .env("TMPDIR", env::temp_dir())
        .envs(env::var_os("HOME").map(|home| ("HOME", home)))
        // Out of reach of Ctrl-C and of whatever else is sent to the grader's group.
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(SandboxError::cannot(format!(
            "start {} as a supervisor",
            helper.display()
        )))?;
    let (Some(mut lifeline), Some(reply)) = (supervisor.stdin.take(), supervisor.stdout.take())
    else {
        unreachable!("both streams are piped");
    };
    let outcome = lifeline
        .write_all(&request)
        .and_then(|()| wire::read_reply(BufReader::new(reply)));
    drop(lifeline);
    let status = supervisor
        .wait()
        .map_err(SandboxError::cannot("wait for a supervisor"))?;
    outcome.unwrap_or_else(|_| {
        Err(SandboxError(format!(
            "the supervisor of {} ended early ({status}). Try again",
            job.program.display()
        )))
    })
}
