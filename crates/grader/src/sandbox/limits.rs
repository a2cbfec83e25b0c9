//! What a build or a run may use.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const MEGABYTE: u64 = 1 << 20;

/// The limits for one build or one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// A number above zero, and small enough that no arithmetic on it overflows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Amount(pub f64);

impl Amount {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    /// In bytes.
    pub fn megabytes(self) -> u64 {
        (self.0 * MEGABYTE as f64).ceil() as u64
    }
}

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
