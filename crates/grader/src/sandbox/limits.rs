//! The limits on time, memory, output, processes and disk space for a compiler or a student's
//! program, with their default values.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const MEGABYTE: u64 = 1 << 20;

/// The limits for one build or one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The limit on processor time. It is the main time limit, because a busy machine does not
    /// change a program's processor time.
    pub cpu: Duration,
    /// The limit on wall-clock time. It stops a program that sleeps and so uses no processor time.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    /// The most processes and threads that may exist at the same time.
    pub processes: u64,
    /// The most bytes that the job may write to its folder.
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

    /// Returns these limits with the processor time multiplied by `factor`. The wall-clock limit
    /// grows by the same factor, but never shrinks.
    pub fn with_time_scaled(self, factor: f64) -> Self {
        Self {
            cpu: self.cpu.mul_f64(factor),
            wall: self.wall.mul_f64(factor.max(1.0)),
            ..self
        }
    }
}

/// The value of a limit as written in a settings file. It is above zero and at most 100,000, so
/// that converting it to seconds or bytes cannot overflow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Amount(pub f64);

impl Amount {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    /// Treats the amount as a number of megabytes, and returns that size in bytes.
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
