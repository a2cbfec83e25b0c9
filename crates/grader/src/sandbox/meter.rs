//! Compares what a running job has used with its limits. [`Meter`] tracks time, memory, processes
//! and disk space, and [`Output`] collects the job's output up to the output limit.

use std::time::{Duration, Instant};

use super::job::{Ending, Job, Purpose};
use super::limits::Limits;

/// The time between two measurements of a student's program. Compilers are measured less often
/// (`BUILD_INTERVAL`), because they take most of the grading time and their limits are generous.
const RUN_INTERVAL: Duration = Duration::from_millis(10);
const BUILD_INTERVAL: Duration = Duration::from_millis(40);

/// The most time that the gap between two measurements counts for. A longer gap means that the
/// grader or the whole machine was suspended, which is not the job's fault.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// A job is stopped after this many times its wall-clock limit, even if it spent the time waiting
/// for a processor on a busy machine.
const WALL_LIMIT_FACTOR: u32 = 10;

/// The disk use is checked only once in this many measurements, because walking the folder is slow.
const DISK_PERIOD: u32 = 5;

/// What all the processes of a job are using.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// The number of threads, or the number of processes on a system that does not count threads.
    pub tasks: u64,
    /// Whether the job is known to be running, or waiting for a free processor. A sleeping job is
    /// not runnable.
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

    /// Lowers the processor-time limit, so that the job may use at most `cpu` more than it has used
    /// at the next measurement.
    #[cfg(unix)]
    pub fn allow_only(&mut self, cpu: Duration) {
        self.last_allowance = Some(cpu);
    }

    /// Records one measurement of a running job. Returns the ending for a limit that the job has
    /// exceeded, or `None` if the job may continue.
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
        // The system rounds a running job's processor time down, so a time equal to the limit is
        // really over it.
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

    /// Whether the job has exceeded its wall-clock limit. Time spent waiting for a free processor
    /// is not counted, because a busy machine causes that wait.
    fn is_late(&self) -> bool {
        self.elapsed.min(self.asleep + self.cpu) > self.limits.wall
            || self.elapsed > self.limits.wall * WALL_LIMIT_FACTOR
    }
}

/// Returns the ending for the limit on processes, memory or processor time that `usage` exceeds, if
/// any. This is also applied to a job that exited by itself, so that the verdict does not depend on
/// when the job was last measured.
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

/// What a job has printed, cut at the output limit. The limit applies to each stream separately, so
/// endless output on stderr does not cause stdout to be lost.
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub is_over_limit: bool,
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
            is_over_limit: false,
            limit,
        }
    }

    /// Appends `bytes` to a stream, as far as the limit allows. Returns `false` if some bytes did
    /// not fit.
    pub fn keep(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        let kept = match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        };
        let room = self.limit - kept.len();
        kept.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.is_over_limit |= bytes.len() > room;
        bytes.len() <= room
    }
}
