//! The state of a job that has started. This module reads the job's output, measures the job, stops
//! it, and works out how it ended.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::host;
use super::process::{self, Exit, ProcessGroup};
use super::terminal::{self, Terminal};
use crate::sandbox::folder::Folder;
use crate::sandbox::job::{Ending, Job, Purpose, SandboxError};
use crate::sandbox::meter::{self, Meter, Output, Stream};

/// The shortest wait between two checks of a job. The system sends no event when a program starts
/// to wait for input, so the sandbox polls: this soon after any activity, and then less and less
/// often.
pub const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

/// If the disk has fewer free bytes than this, a job's failure is blamed on the full disk and not
/// on the job.
const NEARLY_FULL_BYTES: u64 = 16 << 20;

/// A job that has started. Dropping it ends all of its processes, and then removes its folder.
pub struct Running<'a> {
    pub job: &'a Job,
    pub group: ProcessGroup,
    pub folder: Folder,
    pub terminal: Terminal,
    /// The reading end of the job's stderr, or `None` once all of the job's processes have closed
    /// it.
    pub stderr: Option<PipeReader>,
    pub output: Output,
    pub meter: Meter,
    /// For a build, the number of processes that the kernel had killed for lack of memory before
    /// the build started. A compiler whose child is killed in that way just reports an ordinary
    /// failure, so the count is compared afterwards.
    pub memory_kills: Option<u64>,
}

impl Running<'_> {
    /// Returns the id of the job's first process, which is also the id of its process group and its
    /// session.
    pub fn leader(&self) -> Pid {
        self.group.leader()
    }

    /// Waits at most `pause` for an event: new output, the closing of stderr when the job ends, or,
    /// if `typing` is set, room for more input. Returns whether an event happened.
    pub fn await_event(&self, pause: Duration, typing: bool) -> io::Result<bool> {
        let wanted = if typing {
            PollFlags::IN | PollFlags::OUT
        } else {
            PollFlags::IN
        };
        let mut sources = vec![PollFd::new(&self.terminal.ours, wanted)];
        sources.extend(
            self.stderr
                .iter()
                .map(|pipe| PollFd::new(pipe, PollFlags::IN)),
        );
        let timeout = Timespec::try_from(pause).map_err(io::Error::other)?;
        Ok(rustix::io::retry_on_intr(|| poll(&mut sources, Some(&timeout)))? > 0)
    }

    pub fn collect_output(&mut self) -> io::Result<()> {
        drain(&self.terminal.ours, Stream::Stdout, &mut self.output)?;
        if let Some(pipe) = &self.stderr
            && drain(pipe, Stream::Stderr, &mut self.output)? == Flow::Closed
        {
            self.stderr = None;
        }
        Ok(())
    }

    pub fn measure(&mut self) -> Option<Ending> {
        let leader = self.leader();
        self.meter.record(host::usage(leader), || {
            let room = self
                .job
                .limits
                .disk_bytes
                .checked_sub(host::deleted_file_bytes(leader));
            room.is_none_or(|room| self.folder.holds_more_than(room))
        })
    }

    pub fn stop(&mut self) -> io::Result<Exit> {
        self.collect_output()?;
        self.group.kill();
        // The search for other processes is slow. It is skipped if stderr has closed, because then
        // no process of the job is left.
        if self.stderr.is_some() {
            self.group.sweep();
        }
        // On macOS a process does not end until what it printed has been read.
        while cfg!(target_os = "macos") && !self.group.leader_has_ended()? {
            self.await_event(SHORTEST_PAUSE, false)?;
            self.collect_output()?;
        }
        let exit = self.group.reap()?;
        self.collect_output()?;
        Ok(exit)
    }

    /// Returns the ending of a job that ended by itself. Returns an error if the machine, and not
    /// the job, caused a failure.
    pub fn own_ending(&self, exit: &Exit) -> Result<Ending, SandboxError> {
        let (limits, signal) = (&self.job.limits, exit.status.signal());
        if self.output.is_over_limit {
            return Ok(Ending::OutputLimit);
        }
        if let Some(ending) = meter::passed(limits, exit.usage) {
            return Ok(ending);
        }
        if signal == Some(libc::SIGXFSZ) || self.folder.holds_more_than(limits.disk_bytes) {
            return Ok(Ending::DiskLimit);
        }
        if !exit.status.success() {
            // Java and Python catch a signal, and exit with 128 plus the signal's number.
            let code = exit.status.code().filter(|_| !self.job.is_native);
            let caught = code.map(|code| code - 128);
            self.check_for_machine_fault(signal.or(caught))?;
        }
        Ok(match signal {
            Some(libc::SIGXCPU) => Ending::CpuLimit,
            Some(signal) => Ending::Killed(process::death_by(signal)),
            None => Ending::Exited(exit.status.code().unwrap_or_default()),
        })
    }

    fn check_for_machine_fault(&self, signal: Option<i32>) -> Result<(), SandboxError> {
        let lost_a_child = self.memory_kills.is_some() && host::memory_kills() > self.memory_kills;
        if signal == Some(libc::SIGKILL) || lost_a_child {
            return Err(SandboxError(format!(
                "{} was killed from outside, most likely because this machine ran out of memory. \
                 Close other programs or lower --jobs, and try again",
                self.job.program.display()
            )));
        }
        if signal.is_some_and(|signal| process::EXTERNAL_SIGNALS.contains(&signal)) {
            let program = self.job.program.display();
            return Err(SandboxError(format!(
                "{program} was stopped by another program or by a user. Try again"
            )));
        }
        let free = rustix::fs::statvfs(self.folder.path())
            .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        // A program that wrote no file cannot have failed for lack of disk space.
        let wrote =
            matches!(self.job.purpose, Purpose::Build { .. }) || self.folder.holds_more_than(0);
        if wrote && free.is_ok_and(|free| free < NEARLY_FULL_BYTES) {
            return Err(SandboxError(format!(
                "the disk that holds {} is full. Free some space, or set TMPDIR to a folder on \
                 another disk",
                self.folder.path().display()
            )));
        }
        Ok(())
    }
}

#[derive(PartialEq)]
enum Flow {
    Open,
    Closed,
}

/// Reads all of the bytes that are available from `source` into `output`, without waiting for more.
/// Returns whether the stream is still open.
fn drain(mut source: impl Read, stream: Stream, output: &mut Output) -> io::Result<Flow> {
    let mut buffer = [0; 16 << 10];
    loop {
        match source.read(&mut buffer) {
            Ok(0) => return Ok(Flow::Closed),
            Ok(length) if output.keep(stream, &buffer[..length]) => {}
            Ok(_) => return Ok(Flow::Open),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(Flow::Open),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if terminal::is_hung_up(&error) => return Ok(Flow::Closed),
            Err(error) => return Err(error),
        }
    }
}
