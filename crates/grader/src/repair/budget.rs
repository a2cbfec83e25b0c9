//! How much work one search may do.
//!
//! Nothing here reads a clock. Each build and each run is charged what it usually takes, so the same
//! files get the same search on any machine. The charges are in milliseconds of a typical machine.

use std::cell::Cell;

use crate::source::Family;

pub struct Budget {
    left: Cell<u64>,
    build: u64,
    run: u64,
    pub steps_per_millisecond: u64,
}

impl Budget {
    pub fn for_one_slip(family: Family) -> Self {
        let (left, build, run, steps_per_millisecond) = match family {
            Family::C => (9_000, 400, 3, 40_000),
            Family::Rust => (9_000, 500, 3, 10_000),
            Family::Java => (13_000, 900, 80, 40_000),
            Family::Python => (13_000, 1, 20, 2_000),
        };
        Self {
            left: left.into(),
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

    pub fn charge_run(&self, steps: u64) {
        self.charge(self.run + steps / self.steps_per_millisecond);
    }

    pub fn charge(&self, milliseconds: u64) {
        self.left.set(self.left.get().saturating_sub(milliseconds));
    }
}
