//! A job that has started: its output, what it has used, and how it ended.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::host;
use super::process::{self, Exit, Group};
use super::terminal::{self, Terminal};
use crate::sandbox::folder::Folder;
use crate::sandbox::job::{Ending, Job, Purpose, SandboxError};
use crate::sandbox::meter::{self, Meter, Output, Stream};

/// No event says that a program has begun to wait, so we look: this soon after anything happened,
/// and then less and less often.
pub const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

/// With less than this free, a job's failure may well be the disk's.
const NEARLY_FULL_BYTES: u64 = 16 << 20;

/// A job that has started. Dropping it ends all of its processes, and then removes its folder.
pub struct Running<'a> {
    pub job: &'a Job,
    pub group: Group,
    pub folder: Folder,
    pub terminal: Terminal,
    /// Until every process has closed it.
    pub stderr: Option<PipeReader>,
    pub output: Output,
    pub meter: Meter,
    /// The machine's count before a build, whose compiler may lose a child and merely fail.
    pub memory_kills: Option<u64>,
}

impl Running<'_> {
    /// The job's first process, whose id is also that of its group and its session.
    pub fn leader(&self) -> Pid {
        self.group.leader()
    }

    /// Waits for output, for room to type, or for stderr to close, as it does when the job ends.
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
                .checked_sub(host::nameless_file_bytes(leader));
            room.is_none_or(|room| self.folder.holds_more_than(room))
        })
    }

    pub fn stop(&mut self) -> io::Result<Exit> {
        self.collect_output()?;
        self.group.kill();
        // Sweeping is slow, and when stderr has closed there is nobody left to find.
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

    /// How a job ended that we did not stop.
    pub fn own_ending(&self, exit: &Exit) -> Result<Ending, SandboxError> {
        let (limits, signal) = (&self.job.limits, exit.status.signal());
        if self.output.flooded {
            return Ok(Ending::OutputLimit);
        }
        if let Some(ending) = meter::passed(limits, exit.usage) {
            return Ok(ending);
        }
        if signal == Some(libc::SIGXFSZ) || self.folder.holds_more_than(limits.disk_bytes) {
            return Ok(Ending::DiskLimit);
        }
        if !exit.status.success() {
            // Java and Python catch a signal, and exit with its number above 128.
            let code = exit.status.code().filter(|_| !self.job.is_native);
            let caught = code.map(|code| code - 128);
            self.rule_out_the_machine(signal.or(caught))?;
        }
        Ok(match signal {
            Some(libc::SIGXCPU) => Ending::CpuLimit,
            Some(signal) => Ending::Killed(process::death_by(signal)),
            None => Ending::Exited(exit.status.code().unwrap_or_default()),
        })
    }

    fn rule_out_the_machine(&self, signal: Option<i32>) -> Result<(), SandboxError> {
        let lost_a_child = self.memory_kills.is_some() && host::memory_kills() > self.memory_kills;
        if signal == Some(libc::SIGKILL) || lost_a_child {
            return Err(SandboxError(format!(
                "{} was killed from outside, most likely because this machine ran out of memory. \
                 Close other programs or lower --jobs, and try again",
                self.job.program.display()
            )));
        }
        if signal.is_some_and(|signal| process::FROM_OUTSIDE.contains(&signal)) {
            let program = self.job.program.display();
            return Err(SandboxError(format!(
                "{program} was ended from outside. Try again"
            )));
        }
        let free = rustix::fs::statvfs(self.folder.path())
            .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        // A run that wrote nothing cannot have failed for lack of space.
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

/// Reads what is there, without waiting for more.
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
