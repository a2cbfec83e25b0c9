//! Runs a command on lines of input, within limits. Nothing else in the grader starts a process,
//! and all code that depends on the operating system is here.

#[cfg(target_os = "linux")]
mod contained;
#[cfg(not(target_os = "linux"))]
#[path = "uncontained.rs"]
mod contained;
mod folder;
mod meter;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

use serde::{Deserialize, Serialize};

use crate::assignment::Limits;

/// A way of running programs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    kind: Kind,
    private: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
enum Kind {
    Contained(contained::Pool),
    OtherUser,
    Portable { watches_input: bool },
}

/// With this set, the portable runner does not look for programs that wait, as it cannot on macOS.
const UNWATCHED_INPUT: &str = "GRADER_UNWATCHED_INPUT";

/// What to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// An absolute path.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to a small fixed environment. `HOME` and `TMPDIR` lead to the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    /// What may be read and executed besides the system's own folders and the program itself.
    pub readable: Vec<PathBuf>,
    pub purpose: Purpose,
    #[serde(with = "LimitsOnTheWire")]
    pub limits: Limits,
    /// Whether the program was built with sanitizers, which reserve far more memory than they use.
    pub sanitized: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits")]
struct LimitsOnTheWire {
    cpu: Duration,
    wall: Duration,
    memory_bytes: u64,
    output_bytes: u64,
    processes: u64,
    disk_bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    /// A compiler, which may start other programs. It works in this folder and writes nowhere else.
    Build { folder: PathBuf },
    /// A student's program, in a fresh scratch folder.
    Run {
        input: Vec<String>,
        after_input: AfterInput,
    },
}

/// What happens when a program has read all of its input and asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AfterInput {
    /// It is stopped at once, where the system can tell.
    Stop,
    /// It gets an end of file, and at most this much more processor time, within its limit.
    EndOfFile { cpu: Duration },
}

/// What a job did.
#[derive(Clone, Debug)]
pub struct Run {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub ending: Ending,
    /// Where the system can tell: the length of `stdout` when each line of input was asked for. One
    /// entry more than there are lines means that the program asked for more than it was given.
    pub asked_at: Option<Vec<usize>>,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// By a signal or a Windows exception, named as in "a segmentation fault (SIGSEGV)".
    Killed(String),
    /// It asked for more input than there was, and was stopped.
    WaitingForInput,
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    DiskLimit,
}

/// A failure of the sandbox or the machine, never of the program. The text gives the next step.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxError(String);

impl SandboxError {
    /// For `map_err`: what could not be done, followed by the system's reason.
    fn cannot<E: Into<io::Error>>(action: impl std::fmt::Display) -> impl FnOnce(E) -> Self {
        move |cause| Self(format!("cannot {action}: {}", cause.into()))
    }
}

impl Sandbox {
    /// Full containment, or why this machine cannot give it.
    pub fn contained() -> Result<Self, SandboxError> {
        Self::contained_with(contained::own_helper()?)
    }

    /// As [`Self::contained`], for a caller that is not the `grader` binary, which `helper` is.
    pub fn contained_with(helper: impl Into<PathBuf>) -> Result<Self, SandboxError> {
        Ok(Self::of(Kind::Contained(contained::Pool::open(
            helper.into(),
        )?)))
    }

    /// For root on Linux without Landlock: jobs run as another user, to whom the permissions of
    /// these paths must already be closed. Whatever is open to all users stays so.
    pub fn as_other_user(private: &[PathBuf]) -> Result<Self, SandboxError> {
        contained::try_out_other_user(private)?;
        Ok(Self::of(Kind::OtherUser))
    }

    /// Limits but no containment, on any system. Only on Linux does it see a program wait for input.
    pub fn portable() -> Self {
        let watches_input = cfg!(target_os = "linux") && env::var_os(UNWATCHED_INPUT).is_none();
        Self::of(Kind::Portable { watches_input })
    }

    /// The portable runner as it is on macOS, so that it can be tested on Linux.
    pub fn unwatched() -> Self {
        Self::of(Kind::Portable {
            watches_input: false,
        })
    }

    fn of(kind: Kind) -> Self {
        Self {
            kind,
            private: Vec::new(),
        }
    }

    /// Keeps these paths from contained jobs, even where they lie in a folder that may be read.
    /// Only what a job names as its own inside one of them stays readable.
    pub fn keeping_private(mut self, paths: Vec<PathBuf>) -> Self {
        self.private.extend(
            paths
                .into_iter()
                .map(|path| std::path::absolute(&path).unwrap_or(path)),
        );
        self
    }

    pub fn is_contained(&self) -> bool {
        matches!(self.kind, Kind::Contained(_))
    }

    /// A word that differs between any two sandboxes that could give different results.
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::Contained(_) => "contained",
            Kind::OtherUser => "other-user",
            Kind::Portable {
                watches_input: true,
            } => "portable",
            Kind::Portable {
                watches_input: false,
            } => "unwatched",
        }
        .to_owned()
    }

    /// Runs a job to its end. Many threads may call this at once.
    pub fn run(&self, job: &Job) -> Result<Run, SandboxError> {
        match &self.kind {
            Kind::Contained(pool) => pool.run(job, &self.private),
            Kind::OtherUser => contained::run_as_other_user(job),
            #[cfg(unix)]
            Kind::Portable { watches_input } => {
                unix::Launch::prepare(job)?.start()?.finish(*watches_input)
            }
            #[cfg(windows)]
            Kind::Portable { .. } => windows::run(job),
        }
    }
}

/// Does a helper's work and exits, if this process was started as one. `main` calls it first.
pub fn take_over_if_helper() {
    contained::take_over_if_helper();
}
