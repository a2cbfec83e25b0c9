//! The grader's side of its supervisors. Each is used again and again, since starting a copy of
//! the grader costs more than most cases do.

use std::env;
use std::io::{self, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::trial::trial;
use super::wire::{self, SUPERVISE};
use crate::sandbox::job::{Job, Run, SandboxError};

/// What a contained job has in place of the user's own `PATH`.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// What builds and runs rely on: a line of shell that tries it, and what to say if that fails.
const NEEDS: [(&str, &str); 2] = [
    (
        "kill -0 $$",
        "a contained program cannot signal itself on this machine",
    ),
    // A linker does this last, and the supervisor must read the file's name from its memory.
    (
        ": > made && chmod 700 made && [ -x made ] || exit 1",
        "a contained compiler cannot make a program here. Either reading a child's memory is \
         forbidden (set kernel.yama.ptrace_scope to 1), or the temporary folder is mounted noexec \
         (set TMPDIR to another)",
    ),
];

/// As many supervisors as there have been jobs at one time.
#[derive(Clone, Debug)]
pub struct Supervisors {
    helper: PathBuf,
    idle: Arc<Mutex<Vec<Supervisor>>>,
}

impl Supervisors {
    /// Fails unless a trivial job can be contained.
    pub fn open(helper: PathBuf) -> Result<Self, SandboxError> {
        let supervisors = Self {
            helper,
            idle: Arc::default(),
        };
        for (condition, problem) in NEEDS {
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
                "the supervisor of {} ended early ({cause}). Try again",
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

/// It lives until its stdin closes, as that does when this is dropped or the grader dies.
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
            // Out of reach of Ctrl-C and of whatever else is sent to the grader's group.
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
        // This closes its stdin first.
        let _ = self.0.wait();
    }
}
