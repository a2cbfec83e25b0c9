//! What the sandbox is asked to run, and what comes back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::text::SourceFile;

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
    /// What a run finds in its scratch folder.
    pub files: Vec<SourceFile>,
    /// The name of a file among `files` that becomes the program's standard input. The sandbox then types
    /// no input.
    pub stdin_file: Option<String>,
    /// The names of the files to read from the scratch folder once the job has ended.
    pub files_to_read: Vec<String>,
    pub purpose: Purpose,
    pub limits: Limits,
    /// Whether the program was built with sanitizers, which reserve far more memory than they use.
    pub sanitized: bool,
    /// Whether the program runs with no interpreter or driver around it. Its exit code is then its
    /// own choice, and never the report of a signal.
    pub is_native: bool,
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
    /// Those of the job's `files_to_read` that were there at its end.
    pub files: Vec<SourceFile>,
}

impl Run {
    /// Stands for one that was never made.
    pub fn silent(ending: Ending) -> Self {
        Self {
            stdout: Vec::new(),
            stderr: Vec::new(),
            cpu: Duration::ZERO,
            ending,
            asked_at: None,
            files: Vec::new(),
        }
    }

    /// Whether the program went on for as long as it was allowed.
    pub fn ran_on(&self) -> bool {
        self.is_out_of_time() || self.ending == Ending::OutputLimit
    }

    /// Whether the program was stopped by its limit on processor time or on the clock.
    pub fn is_out_of_time(&self) -> bool {
        matches!(self.ending, Ending::CpuLimit | Ending::WallLimit)
    }

    /// Where the system can tell. It is one more than the program was given, if it wanted more.
    pub fn lines_asked_for(&self) -> Option<usize> {
        self.asked_at.as_ref().map(Vec::len)
    }

    /// How much the program had printed when it first read, where the system can tell.
    pub fn first_read(&self) -> Option<usize> {
        self.asked_at.as_ref()?.first().copied()
    }

    /// How much the program had printed when it asked for more than its `lines` of input, if it
    /// did.
    pub fn asked_for_more(&self, lines: usize) -> Option<usize> {
        match self
            .asked_at
            .as_ref()
            .and_then(|offsets| offsets.get(lines))
        {
            Some(&offset) => Some(offset.min(self.stdout.len())),
            None => (self.ending == Ending::WaitingForInput).then_some(self.stdout.len()),
        }
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Killed(Death),
    /// It asked for more input than there was, and was stopped.
    WaitingForInput,
    /// The program exited without writing the file, named here, that should hold its answer.
    NoOutputFile(String),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    DiskLimit,
}

/// The signal or the Windows exception that ended a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    /// Such as "a segmentation fault (SIGSEGV)".
    pub name: String,
    /// Whether the program stopped itself, as it does on a failed assertion.
    pub is_abort: bool,
}

/// A failure of the sandbox, the machine or the instructor's checker, never of the student's program.
/// The text gives the next step.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxError(pub String);

impl SandboxError {
    pub(super) fn lost(cause: io::Error) -> Self {
        Self::cannot("follow a running program")(cause)
    }
    /// For `map_err`: what could not be done, followed by the system's reason.
    pub(super) fn cannot<E: Into<io::Error>>(action: impl fmt::Display) -> impl FnOnce(E) -> Self {
        move |cause| Self(format!("cannot {action}: {}", cause.into()))
    }
}
