//! Holds what a job has used against its limits.

use std::time::{Duration, Instant};

use super::job::{Ending, Job, Purpose};
use super::limits::Limits;

/// How often a job is measured. Builds are most of a class's time, and their limits are loose.
const RUN_INTERVAL: Duration = Duration::from_millis(10);
const BUILD_INTERVAL: Duration = Duration::from_millis(40);

/// A longer gap between two measurements means that the grader or the whole machine was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// However busy the machine, a job ends after this many times its limit on the clock.
const PATIENCE: u32 = 10;

/// Measuring the folder costs more than the rest, so it is done once in this many measurements.
const DISK_PERIOD: u32 = 5;

/// What all the processes of a job are using.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// Threads, where the system counts them, or else processes.
    pub tasks: u64,
    /// Whether it is known to be on a processor or in the queue for one.
    pub runnable: bool,
}

pub struct Meter {
    pub interval: Duration,
    limits: Limits,
    cpu: Duration,
    elapsed: Duration,
    asleep: Duration,
    measured_at: Instant,
    measurements: u32,
    last_allowance: Option<Duration>,
}

impl Meter {
    pub fn start(job: &Job) -> Self {
        Self {
            interval: match job.purpose {
                Purpose::Build { .. } => BUILD_INTERVAL,
                Purpose::Run { .. } => RUN_INTERVAL,
            },
            limits: job.limits,
            cpu: Duration::ZERO,
            elapsed: Duration::ZERO,
            asleep: Duration::ZERO,
            measured_at: Instant::now(),
            measurements: 0,
            last_allowance: None,
        }
    }

    #[cfg(unix)]
    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    #[cfg(unix)]
    pub fn is_due(&self) -> bool {
        self.measured_at.elapsed() >= self.interval
    }

    /// From the next measurement on, allows at most this much more processor time.
    #[cfg(unix)]
    pub fn allow_only(&mut self, cpu: Duration) {
        self.last_allowance = Some(cpu);
    }

    /// Takes a measurement of a running job, and gives the limit that it has passed.
    pub fn record(&mut self, usage: Usage, disk_is_over: impl FnOnce() -> bool) -> Option<Ending> {
        let gap = self.measured_at.elapsed().min(LONGEST_GAP);
        self.measured_at = Instant::now();
        self.measurements += 1;
        self.cpu = self.cpu.max(usage.cpu);
        if let Some(allowance) = self.last_allowance.take() {
            self.limits.cpu = self.limits.cpu.min(self.cpu.saturating_add(allowance));
        }
        self.elapsed += gap;
        if !usage.runnable {
            self.asleep += gap;
        }
        // The system rounds a running job's time down, so a job that has reached its limit is over it.
        passed(&self.limits, usage)
            .or_else(|| {
                (usage.cpu >= self.limits.cpu && !usage.cpu.is_zero()).then_some(Ending::CpuLimit)
            })
            .or_else(|| self.is_late().then_some(Ending::WallLimit))
            .or_else(|| {
                (self.measurements.is_multiple_of(DISK_PERIOD) && disk_is_over())
                    .then_some(Ending::DiskLimit)
            })
    }

    /// Time in the queue for a processor is the machine's doing, and is left out.
    fn is_late(&self) -> bool {
        self.elapsed.min(self.asleep + self.cpu) > self.limits.wall
            || self.elapsed > self.limits.wall * PATIENCE
    }
}

/// The limit that `usage` is over. A job that ended by itself is held to this too, so that its
/// verdict does not depend on when it was last measured.
pub fn passed(limits: &Limits, usage: Usage) -> Option<Ending> {
    if usage.tasks > limits.processes {
        Some(Ending::ProcessLimit)
    } else if usage.memory_bytes > limits.memory_bytes {
        Some(Ending::MemoryLimit)
    } else if usage.cpu > limits.cpu {
        Some(Ending::CpuLimit)
    } else {
        None
    }
}

/// The beginning of what a job printed. Each stream has the limit to itself, so that a flood on
/// one costs nothing of the other.
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub flooded: bool,
    limit: usize,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Output {
    pub fn within(limits: &Limits) -> Self {
        let limit = usize::try_from(limits.output_bytes).unwrap_or(usize::MAX);
        Self {
            stdout: Vec::new(),
            stderr: Vec::new(),
            flooded: false,
            limit,
        }
    }

    /// Adds to a stream, and says whether it had room for all of `bytes`.
    pub fn keep(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        let kept = match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        };
        let room = self.limit - kept.len();
        kept.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.flooded |= bytes.len() > room;
        bytes.len() <= room
    }
}
