//! The sandbox's input and output. A [`Job`] describes a program to run, and a [`Run`] records what
//! the program printed and how it ended.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::text::SourceFile;

/// A program for the sandbox to run, with its arguments, input and limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The absolute path of the executable.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Environment variables that are added to a small fixed set. `HOME` and `TMPDIR` point to the
    /// job's folder.
    pub env: Vec<(OsString, OsString)>,
    /// The paths that the job may read and execute, in addition to the system's folders and the
    /// program itself.
    pub readable: Vec<PathBuf>,
    /// The files that are written into the job's scratch folder before a student's program starts.
    pub files: Vec<SourceFile>,
    /// The name of a file among `files` that becomes the program's standard input. The sandbox then
    /// types no input.
    pub stdin_file: Option<String>,
    /// The names of the files to read from the scratch folder once the job has ended.
    pub files_to_read: Vec<String>,
    pub purpose: Purpose,
    pub limits: Limits,
    /// Whether the program was built with sanitizers, which reserve far more memory than they use.
    pub sanitized: bool,
    /// Whether the program is a native executable, with no interpreter or virtual machine. Java and
    /// Python exit with a code above 128 after a signal, whereas a native program chooses its exit
    /// code itself.
    pub is_native: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    /// The job is a compiler, which may start other programs. It works in `folder` and may write
    /// nowhere else.
    Build { folder: PathBuf },
    /// The job is a student's program. It runs in a new scratch folder, and the lines of `input`
    /// are typed into it.
    Run {
        input: Vec<String>,
        after_input: AfterInput,
    },
}

/// What happens when a program has read all of its input and asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AfterInput {
    /// The sandbox stops the program at once, on systems where it can detect that the program is
    /// waiting.
    Stop,
    /// The program receives an end of file. It may then use at most `cpu` more processor time, and
    /// never more than its limit.
    EndOfFile { cpu: Duration },
}

/// The result of a job: its output, the processor time that it used, and how it ended.
#[derive(Clone, Debug)]
pub struct Run {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub ending: Ending,
    /// For each line of input, the length that `stdout` had when the program asked for that line.
    /// If there is one more entry than there were lines, the program asked for more input than it
    /// was given. This is `None` if the sandbox could not detect when the program waited for input.
    pub asked_at: Option<Vec<usize>>,
    /// The files from the job's `files_to_read` that existed when the job ended.
    pub files: Vec<SourceFile>,
}

impl Run {
    /// Returns a run with no output and the given ending. It is a placeholder for a program that
    /// was never started.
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

    /// Whether the program never finished, and was stopped by a time limit or the output limit.
    pub fn ran_on(&self) -> bool {
        self.is_out_of_time() || self.ending == Ending::OutputLimit
    }

    /// Whether the program was stopped by its limit on processor time or on the clock.
    pub fn is_out_of_time(&self) -> bool {
        matches!(self.ending, Ending::CpuLimit | Ending::WallLimit)
    }

    /// Returns the number of lines that the program tried to read, or `None` if the sandbox could
    /// not detect that. A program that wanted more input counts one line more than it was given.
    pub fn lines_asked_for(&self) -> Option<usize> {
        self.asked_at.as_ref().map(Vec::len)
    }

    /// Returns how many bytes the program had printed when it first read input. Returns `None` if
    /// it never read, or if the sandbox could not detect reads.
    pub fn first_read(&self) -> Option<usize> {
        self.asked_at.as_ref()?.first().copied()
    }

    /// If the program asked for more than the `lines` lines of input that it was given, returns how
    /// many bytes it had printed by then.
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
    /// The program asked for more input than it was given, and the sandbox stopped it.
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
    /// The name to show to users, such as "a segmentation fault (SIGSEGV)".
    pub name: String,
    /// Whether the program stopped itself, as it does on a failed assertion.
    pub is_abort: bool,
}

/// A failure of the sandbox, the machine or the instructor's checker. It is never the fault of the
/// student's program. The message says what the user can do next.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SandboxError(pub String);

impl SandboxError {
    pub(super) fn lost(cause: io::Error) -> Self {
        Self::cannot("monitor a running program")(cause)
    }
    /// Returns a function for `map_err` that makes the message "cannot ACTION: REASON", where the
    /// reason is the operating system's error.
    pub(super) fn cannot<E: Into<io::Error>>(action: impl fmt::Display) -> impl FnOnce(E) -> Self {
        move |cause| Self(format!("cannot {action}: {}", cause.into()))
    }
}
