//! Limits how much work a repair search may do.
//!
//! Nothing here reads a clock. Each compilation and each run is charged a fixed estimate of its
//! cost, in milliseconds on a typical machine. So the same files get the same search on any
//! machine.

use std::cell::Cell;

use crate::source::Family;

const MILLISECONDS_PER_MISTAKE: u64 = 12_000;

/// The estimated milliseconds that a search has `left`, and what it is charged for one `build` and
/// for starting one `run`.
pub struct Budget {
    left: Cell<u64>,
    build: u64,
    run: u64,
    pub steps_per_millisecond: u64,
}

impl Budget {
    pub fn for_one_mistake(family: Family) -> Self {
        let (build, run, steps_per_millisecond) = match family {
            Family::C => (400, 3, 40_000),
            Family::Rust => (300, 3, 10_000),
            Family::Java => (900, 80, 40_000),
            Family::Python => (1, 23, 2_000),
        };
        Self {
            left: MILLISECONDS_PER_MISTAKE.into(),
            build,
            run,
            steps_per_millisecond,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    pub fn charge_build(&self) {
        self.charge(self.build);
    }

    /// Charges for starting one run. A run that shares a JVM with other runs costs a tenth as much.
    pub fn charge_start(&self, is_shared: bool) {
        self.charge(if is_shared { self.run / 10 } else { self.run });
    }

    pub fn charge_steps(&self, steps: u64) {
        self.charge(steps / self.steps_per_millisecond);
    }

    pub fn charge(&self, milliseconds: u64) {
        self.left.set(self.left.get().saturating_sub(milliseconds));
    }
}
