//! Reads the `[limits.run]` and `[limits.build]` tables of `assignment.toml`. They limit the time,
//! memory and other resources for running and for compiling a student's code. Every key is
//! optional, and a missing key gets the default limit.

use serde::Deserialize;

use crate::sandbox::{Amount, Limits};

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
    /// Returns these limits, with the `usual` value for each missing key. The default wall-clock
    /// limit is at least ten times the CPU limit.
    pub fn or(&self, usual: Limits) -> Limits {
        let cpu = self.cpu_seconds.map_or(usual.cpu, Amount::seconds);
        Limits {
            cpu,
            wall: self
                .wall_seconds
                .map_or(usual.wall.max(cpu * 10), Amount::seconds),
            memory_bytes: self.memory_mb.map_or(usual.memory_bytes, Amount::megabytes),
            output_bytes: self.output_mb.map_or(usual.output_bytes, Amount::megabytes),
            processes: self
                .processes
                .map_or(usual.processes, |amount| amount.0.ceil() as u64),
            disk_bytes: self.disk_mb.map_or(usual.disk_bytes, Amount::megabytes),
        }
    }
}
