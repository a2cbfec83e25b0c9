//! How much work one search may do.
//!
//! Nothing here reads a clock. Each build and each run is charged what it usually takes, so the same
//! files get the same search on any machine. The charges are in milliseconds of a typical machine.

use std::cell::Cell;

use crate::source::Family;

const MILLISECONDS_PER_MISTAKE: u64 = 12_000;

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

    /// A run that shares its process with others starts much sooner.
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
