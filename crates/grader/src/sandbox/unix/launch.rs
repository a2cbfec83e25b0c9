//! Starts a job in a session of its own, in the same state whoever started the grader.

use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::host;
use super::process::Group;
use super::running::Running;
use super::terminal::Terminal;
use crate::sandbox::folder::Folder;
use crate::sandbox::job::{Job, Purpose, SandboxError};
use crate::sandbox::meter::{Meter, Output};

const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 1024;

/// Address space that may be reserved beyond the memory limit, as threads' stacks and Java do.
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
        let backstops = backstops(job);
        let parent = rustix::process::getpid();
        let enter = move || {
            // As its controlling terminal, ours hangs up on the job if the grader dies.
            rustix::process::setsid()?;
            rustix::process::ioctl_tiocsctty(rustix::stdio::stdout())?;
            rustix::process::umask(Mode::WGRP | Mode::WOTH);
            reset_signals();
            for &(resource, limit) in &backstops {
                let set = setrlimit(resource, limit);
                // macOS lets only the first thread lower the limit on the stack.
                if !(cfg!(target_os = "macos") && resource == Resource::Stack) {
                    set?;
                }
            }
            host::settle_child(parent)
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

    /// The program's side of its terminal.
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
            group: Group::led_by(&child),
            folder: self.folder,
            terminal: self.terminal,
            stderr: Some(self.stderr),
            output: Output::within(&job.limits),
            meter: Meter::start(job),
            memory_kills,
        })
    }
}

/// Sets the command's three streams, and returns our end of its stderr.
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

/// A program that was just written stays busy while another thread's child, not yet past its own
/// `exec`, holds a copy of the descriptor.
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

/// The kernel's own limits. Most lie beyond ours, and matter only if nobody is left to measure.
fn backstops(job: &Job) -> Vec<(Resource, Rlimit)> {
    let limits = &job.limits;
    let seconds = limits.cpu.as_secs() + 2;
    let mut backstops = vec![
        backstop(Resource::Core, 0, 0),
        backstop(Resource::Stack, STACK_BYTES, u64::MAX),
        backstop(Resource::Nofile, OPEN_FILES, OPEN_FILES),
        backstop(Resource::Cpu, seconds, seconds + 1),
        backstop(
            Resource::Fsize,
            limits.disk_bytes + 1,
            limits.disk_bytes + 1,
        ),
    ];
    // macOS counts its shared libraries against this one, and refuses a value that is too low.
    if cfg!(target_os = "linux") && !job.sanitized {
        let bytes = limits.memory_bytes * 2 + RESERVABLE_BYTES;
        backstops.push(backstop(Resource::Data, bytes, bytes));
    }
    backstops
}

/// No process may raise a limit above the one that it was given.
fn backstop(resource: Resource, soft: u64, hard: u64) -> (Resource, Rlimit) {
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

/// A signal that is ignored, as `nohup` ignores the hang-up, would stay so in the program.
fn reset_signals() {
    for signal in 1..32 {
        // SAFETY: the default action needs no handler. The two signals that cannot be set refuse.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}
