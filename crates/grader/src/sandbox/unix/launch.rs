//! Starts a job in a new session on its own pseudo-terminal. The job's signals, file mode mask and
//! resource limits are reset, so that they do not depend on who started the grader.

use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::host;
use super::process::ProcessGroup;
use super::running::Running;
use super::terminal::Terminal;
use crate::sandbox::folder::Folder;
use crate::sandbox::job::{Job, Purpose, SandboxError};
use crate::sandbox::meter::{Meter, Output};

const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 1024;

/// The address space that a job may reserve beyond its memory limit. Thread stacks and Java reserve
/// far more than they use.
const RESERVABLE_BYTES: u64 = 4 << 30;

/// A job that is ready to start.
pub struct Launch<'a> {
    job: &'a Job,
    pub command: Command,
    folder: Folder,
    terminal: Terminal,
    stderr: PipeReader,
}

impl<'a> Launch<'a> {
    pub fn prepare(job: &'a Job) -> Result<Self, SandboxError> {
        let folder = Folder::of(job)?;
        let mut command = folder.command(job);
        let terminal = Terminal::open().map_err(SandboxError::cannot(
            "open a pseudo-terminal (is /dev/pts mounted?)",
        ))?;
        let stderr = connect(&mut command, job, &terminal)
            .map_err(SandboxError::cannot("connect to a program"))?;
        if let Some(file) = folder.stdin_file(job)? {
            command.stdin(file);
        }
        let kernel_limits = kernel_limits(job);
        let parent = rustix::process::getpid();
        let enter = move || {
            // The pseudo-terminal becomes the job's controlling terminal, so the job receives a
            // hang-up signal if the grader dies.
            rustix::process::setsid()?;
            rustix::process::ioctl_tiocsctty(rustix::stdio::stdout())?;
            rustix::process::umask(Mode::WGRP | Mode::WOTH);
            reset_signals();
            for &(resource, limit) in &kernel_limits {
                let set = setrlimit(resource, limit);
                // macOS lets only the first thread lower the limit on the stack.
                if !(cfg!(target_os = "macos") && resource == Resource::Stack) {
                    set?;
                }
            }
            host::prepare_child(parent)
        };
        // SAFETY: `enter` only makes system calls. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(enter) };
        Ok(Self {
            job,
            command,
            folder,
            terminal,
            stderr,
        })
    }

    #[cfg(target_os = "linux")]
    pub fn folder(&self) -> &std::path::Path {
        self.folder.path()
    }

    /// Returns the program's side of the pseudo-terminal.
    #[cfg(target_os = "linux")]
    pub fn terminal(&self) -> std::os::fd::BorrowedFd<'_> {
        std::os::fd::AsFd::as_fd(&self.terminal.theirs)
    }

    pub fn start(mut self) -> Result<Running<'a>, SandboxError> {
        let job = self.job;
        let memory_kills = matches!(job.purpose, Purpose::Build { .. })
            .then(host::memory_kills)
            .flatten();
        let child = spawn(&mut self.command).map_err(SandboxError::cannot(format!(
            "start {}",
            job.program.display()
        )))?;
        Ok(Running {
            job,
            group: ProcessGroup::led_by(&child),
            folder: self.folder,
            terminal: self.terminal,
            stderr: Some(self.stderr),
            output: Output::within(&job.limits),
            meter: Meter::start(job),
            memory_kills,
        })
    }
}

/// Sets the command's stdin, stdout and stderr, and returns the grader's end of the stderr pipe.
fn connect(command: &mut Command, job: &Job, terminal: &Terminal) -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    let stdin = match job.purpose {
        Purpose::Build { .. } => Stdio::null(),
        Purpose::Run { .. } => terminal.theirs.try_clone()?.into(),
    };
    command
        .stdin(stdin)
        .stdout(terminal.theirs.try_clone()?)
        .stderr(writer);
    Ok(reader)
}

/// Starts the command, and retries for up to two seconds while the executable is reported as busy.
/// That happens to a newly written program while a child forked by another thread still holds a
/// copy of its descriptor.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..500 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(4))
            }
            other => return other,
        }
    }
    command.spawn()
}

/// Returns the resource limits that the kernel enforces on the job. Most are looser than the limits
/// that the meter enforces, and matter only if the grader dies and stops measuring.
fn kernel_limits(job: &Job) -> Vec<(Resource, Rlimit)> {
    let limits = &job.limits;
    let seconds = limits.cpu.as_secs() + 2;
    let mut kernel_limits = vec![
        kernel_limit(Resource::Core, 0, 0),
        kernel_limit(Resource::Stack, STACK_BYTES, u64::MAX),
        kernel_limit(Resource::Nofile, OPEN_FILES, OPEN_FILES),
        kernel_limit(Resource::Cpu, seconds, seconds + 1),
        kernel_limit(
            Resource::Fsize,
            limits.disk_bytes + 1,
            limits.disk_bytes + 1,
        ),
    ];
    // The data limit is not set on macOS, which counts shared libraries against it and rejects a
    // value that is too low.
    if cfg!(target_os = "linux") && !job.sanitized {
        let bytes = limits.memory_bytes * 2 + RESERVABLE_BYTES;
        kernel_limits.push(kernel_limit(Resource::Data, bytes, bytes));
    }
    kernel_limits
}

/// Returns a limit for `resource`. The `soft` and `hard` values are lowered to the grader's own
/// hard limit, because no process may raise that.
fn kernel_limit(resource: Resource, soft: u64, hard: u64) -> (Resource, Rlimit) {
    let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let maximum = Some(hard.min(ceiling)).filter(|&hard| hard != u64::MAX);
    (
        resource,
        Rlimit {
            current: Some(soft.min(ceiling)),
            maximum,
        },
    )
}

/// Restores the default action of every signal. An ignored signal, such as `SIGHUP` under `nohup`,
/// would otherwise stay ignored in the student's program.
fn reset_signals() {
    for signal in 1..32 {
        // SAFETY: the default action needs no handler. The call fails harmlessly for `SIGKILL` and
        // `SIGSTOP`.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}
