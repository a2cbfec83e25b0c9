//! Follows one job from its start to its end, on Linux and macOS.

mod launch;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;
mod terminal;
mod typist;
#[cfg(target_os = "linux")]
mod waiting;

use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

pub(super) use self::launch::Launch;
#[cfg(target_os = "linux")]
use self::linux as host;
#[cfg(target_os = "macos")]
use self::macos as host;
use self::process::{Exit, Group};
use self::terminal::Terminal;
use self::typist::{Turn, Typist};
use super::folder::Folder;
use super::meter::{self, Meter, Output, Stream};
use super::{Ending, Job, Purpose, Run, SandboxError};

/// No event says that a program has begun to wait, so we look: this soon after anything happened,
/// and then less and less often.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

/// After this many events in a row, output is left to gather, since it is the program that pays
/// for waking us at every line.
const LONGEST_STREAK: u64 = 64;

/// With less than this free, a job's failure may well be the disk's.
const NEARLY_FULL_BYTES: u64 = 16 << 20;

/// What a job is doing about its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "macOS never says"))]
enum Activity {
    /// Anything but waiting for input.
    Other,
    /// One thread waits for input, while another is at work.
    Listening,
    /// It waits for input, and does nothing else.
    Waiting,
    /// The system does not say.
    Unknown,
}

/// A job that has started. Dropping it ends all of its processes, and then removes its folder.
pub(super) struct Running<'a> {
    job: &'a Job,
    group: Group,
    folder: Folder,
    terminal: Terminal,
    /// Until every process has closed it.
    stderr: Option<PipeReader>,
    output: Output,
    meter: Meter,
    /// The machine's count before a build, whose compiler may lose a child and merely fail.
    memory_kills: Option<u64>,
}

impl Running<'_> {
    /// The job's first process, whose id is also that of its group and its session.
    pub fn leader(&self) -> Pid {
        self.group.leader()
    }

    /// Feeds and measures the job until it ends. Unless `watch_input`, it is never seen to wait.
    pub fn finish(mut self, watch_input: bool) -> Result<Run, SandboxError> {
        let mut typist = Typist::new(self.job, watch_input);
        let lost = || SandboxError::cannot::<io::Error>("follow a running program");
        let stopped = self.follow(&mut typist).map_err(lost())?;
        let exit = self.stop().map_err(lost())?;
        let ending = match stopped {
            Some(ending) => ending,
            None => self.own_ending(&exit)?,
        };
        Ok(Run {
            stdout: self.output.stdout,
            stderr: self.output.stderr,
            cpu: exit.usage.cpu.max(self.meter.cpu()),
            ending,
            asked_at: typist.asked_at(),
        })
    }

    /// Returns when the job has ended, or with the reason to stop it.
    fn follow(&mut self, typist: &mut Typist) -> io::Result<Option<Ending>> {
        let (mut pause, mut streak) = (SHORTEST_PAUSE, 0_u64);
        loop {
            let eventful = self.await_event(pause, typist.has_keys())?;
            pause = if eventful {
                SHORTEST_PAUSE
            } else {
                (pause + pause / 4).min(self.meter.interval)
            };
            streak = if eventful { streak + 1 } else { 0 };
            if streak > LONGEST_STREAK {
                thread::sleep(SHORTEST_PAUSE);
            }
            self.collect_output()?;
            if self.output.flooded {
                return Ok(Some(Ending::OutputLimit));
            }
            if self.group.leader_has_ended()? {
                return Ok(None);
            }
            let due = self.meter.is_due();
            if due && let Some(ending) = self.measure() {
                return Ok(Some(ending));
            }
            // While output pours in, looking after every line would cost more than the program does.
            if due || !eventful {
                match typist.attend(self)? {
                    Turn::Stop => return Ok(Some(Ending::WaitingForInput)),
                    Turn::Typed => pause = SHORTEST_PAUSE,
                    Turn::Nothing => {}
                }
            }
            typist.press_keys(&self.terminal)?;
        }
    }

    /// Waits for output, for room to type, or for stderr to close, as it does when the job ends.
    fn await_event(&self, pause: Duration, typing: bool) -> io::Result<bool> {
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

    fn collect_output(&mut self) -> io::Result<()> {
        drain(&self.terminal.ours, Stream::Stdout, &mut self.output)?;
        if let Some(pipe) = &self.stderr
            && drain(pipe, Stream::Stderr, &mut self.output)? == Flow::Closed
        {
            self.stderr = None;
        }
        Ok(())
    }

    fn measure(&mut self) -> Option<Ending> {
        let leader = self.leader();
        let disk_is_over = || {
            let room = self
                .job
                .limits
                .disk_bytes
                .checked_sub(host::nameless_file_bytes(leader));
            room.is_none_or(|room| self.folder.holds_more_than(room))
        };
        self.meter.record(host::usage(leader), disk_is_over)
    }

    fn stop(&mut self) -> io::Result<Exit> {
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
    fn own_ending(&self, exit: &Exit) -> Result<Ending, SandboxError> {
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
            self.rule_out_the_machine(signal)?;
        }
        Ok(match signal {
            Some(libc::SIGXCPU) => Ending::CpuLimit,
            Some(signal) => Ending::Killed(process::signal_name(signal)),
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
        let free = rustix::fs::statvfs(self.folder.path())
            .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        // A run that wrote nothing cannot have failed for lack of space.
        let wrote =
            matches!(self.job.purpose, Purpose::Build { .. }) || self.folder.holds_more_than(0);
        if wrote && free.is_ok_and(|free| free < NEARLY_FULL_BYTES) {
            return Err(SandboxError(format!(
                "the disk that holds {} is full. Free some space, or set TMPDIR to a folder on another disk",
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
