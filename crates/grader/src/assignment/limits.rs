//! What a build or a run may use.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

const MEGABYTE: u64 = 1 << 20;

/// The limits for one build or one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// Processor time, which a busy machine does not change. This is the limit that decides.
    pub cpu: Duration,
    /// Time on the clock, for a program that sleeps.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    /// Processes and threads at one time.
    pub processes: u64,
    /// What may be written to the scratch folder.
    pub disk_bytes: u64,
}

impl Limits {
    pub const RUN: Self = Self {
        cpu: Duration::from_secs(2),
        wall: Duration::from_secs(60),
        memory_bytes: 512 * MEGABYTE,
        output_bytes: 8 * MEGABYTE,
        processes: 128,
        disk_bytes: 16 * MEGABYTE,
    };

    pub const BUILD: Self = Self {
        cpu: Duration::from_secs(60),
        wall: Duration::from_secs(600),
        memory_bytes: 2048 * MEGABYTE,
        output_bytes: 8 * MEGABYTE,
        processes: 512,
        disk_bytes: 512 * MEGABYTE,
    };

    /// The same limits with `factor` times the processor time, and enough time on the clock for it.
    pub fn with_time_scaled(self, factor: f64) -> Self {
        Self {
            cpu: self.cpu.mul_f64(factor),
            wall: self.wall.mul_f64(factor.max(1.0)),
            ..self
        }
    }
}

/// `[limits.run]` and `[limits.build]` as they are written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LimitsTable {
    pub run: WrittenLimits,
    pub build: WrittenLimits,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WrittenLimits {
    cpu_seconds: Option<Amount>,
    wall_seconds: Option<Amount>,
    memory_mb: Option<Amount>,
    output_mb: Option<Amount>,
    processes: Option<Amount>,
    disk_mb: Option<Amount>,
}

impl WrittenLimits {
    pub fn or(&self, usual: Limits) -> Limits {
        let seconds = |amount: Amount| Duration::from_secs_f64(amount.0);
        let bytes = |amount: Amount| (amount.0 * MEGABYTE as f64).ceil() as u64;
        let cpu = self.cpu_seconds.map_or(usual.cpu, seconds);
        Limits {
            cpu,
            wall: self.wall_seconds.map_or(usual.wall.max(cpu * 10), seconds),
            memory_bytes: self.memory_mb.map_or(usual.memory_bytes, bytes),
            output_bytes: self.output_mb.map_or(usual.output_bytes, bytes),
            processes: self
                .processes
                .map_or(usual.processes, |amount| amount.0.ceil() as u64),
            disk_bytes: self.disk_mb.map_or(usual.disk_bytes, bytes),
        }
    }
}

/// A number above zero, and small enough that no arithmetic on it overflows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Amount(pub f64);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            value if value > 0.0 && value <= 100_000.0 => Ok(Self(value)),
            _ => Err(D::Error::custom(
                "expected a number above 0 and at most 100000",
            )),
        }
    }
}
