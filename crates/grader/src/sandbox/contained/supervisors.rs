//! The grader's pool of supervisor processes. A supervisor is reused for many jobs, because
//! starting a copy of the grader takes longer than most test cases do.

use std::env;
use std::io::{self, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::trial::trial;
use super::wire::{self, SUPERVISE};
use crate::sandbox::job::{Job, Run, SandboxError};

/// The `PATH` that a contained job gets in place of the user's own.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The checks that are run when the pool is opened. Each is a shell command that tries something
/// that jobs rely on, with the message to show if the command fails.
const START_UP_CHECKS: [(&str, &str); 2] = [
    (
        "kill -0 $$",
        "a program in the sandbox cannot send a signal to itself on this machine",
    ),
    // A linker makes its output executable in this way. To allow that, the supervisor must be able
    // to read the file's name from the linker's memory.
    (
        ": > made && chmod 700 made && [ -x made ] || exit 1",
        "a compiler in the sandbox cannot create a program on this machine. Either reading a \
         child's memory is forbidden (set kernel.yama.ptrace_scope to 1), or the temporary folder \
         is mounted noexec (set TMPDIR to another)",
    ),
];

/// A pool of supervisor processes. It starts a new supervisor only when all of the existing ones
/// are busy.
#[derive(Clone, Debug)]
pub struct Supervisors {
    helper: PathBuf,
    idle: Arc<Mutex<Vec<Supervisor>>>,
}

impl Supervisors {
    /// Creates the pool, and tests it with the commands in [`START_UP_CHECKS`]. Returns an error if
    /// the sandbox does not work on this machine.
    pub fn open(helper: PathBuf) -> Result<Self, SandboxError> {
        let supervisors = Self {
            helper,
            idle: Arc::default(),
        };
        for (condition, problem) in START_UP_CHECKS {
            if !trial(condition, Vec::new(), |job| supervisors.run(job, &[]))? {
                return Err(SandboxError(problem.into()));
            }
        }
        Ok(supervisors)
    }

    pub fn run(&self, job: &Job, private: &[PathBuf]) -> Result<Run, SandboxError> {
        let request =
            wire::encode_request(job, private).map_err(SandboxError::cannot("describe a job"))?;
        let spare = self.idle().pop();
        let mut supervisor = spare.map_or_else(|| Supervisor::start(&self.helper), Ok)?;
        let outcome = supervisor.ask(&request).map_err(|cause| {
            SandboxError(format!(
                "the grader's helper process that was running {} ended unexpectedly ({cause}). \
                 Try again",
                job.program.display()
            ))
        })?;
        self.idle().push(supervisor);
        outcome
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Supervisor>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One supervisor process. The process exits when its stdin closes, which happens when this value
/// is dropped or the grader dies.
#[derive(Debug)]
struct Supervisor(Child);

impl Supervisor {
    fn start(helper: &Path) -> Result<Self, SandboxError> {
        Command::new(helper)
            .arg(SUPERVISE)
            .env_clear()
            .env("PATH", PATH)
            .env("TMPDIR", env::temp_dir())
            .envs(env::var_os("HOME").map(|home| ("HOME", home)))
            // The supervisor gets its own process group, so that Ctrl+C and other signals to the
            // grader's group do not reach it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map(Self)
            .map_err(SandboxError::cannot(format!(
                "start {} as a supervisor",
                helper.display()
            )))
    }

    fn ask(&mut self, request: &[u8]) -> io::Result<Result<Run, SandboxError>> {
        let (Some(requests), Some(replies)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            unreachable!("both streams are piped");
        };
        requests.write_all(request)?;
        wire::read_reply(BufReader::new(replies))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.0.stdout = None;
        // `wait` first closes the supervisor's stdin, which makes the supervisor exit.
        let _ = self.0.wait();
    }
}
