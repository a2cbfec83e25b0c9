//! A built program under examination.

use std::cell::Cell;
use std::time::Duration;

use super::{Examiner, Keep};
use crate::build::Program;
use crate::results::{Exchange, Finding, Verdict};
use crate::sandbox::{AfterInput, Ending, Limits, Run, Sandbox, SandboxError};
use crate::text::{excerpt, printable};

/// Enough for a 15x15 board with its prompts, and little enough to keep for a thousand students.
const EXCERPT_BYTES: usize = 2000;

const WALL_FOR_EACH_CPU: u32 = 10;

pub(super) struct Subject<'a> {
    sandbox: &'a Sandbox,
    program: &'a Program,
    /// The assignment's limits for a run, with time scaled for the language.
    pub limits: Limits,
    time_scale: f64,
    keep: Keep,
    hit_wall_limit: Cell<bool>,
}

impl<'a> Subject<'a> {
    pub fn new(examiner: &Examiner<'a>, program: &'a Program) -> Self {
        Self {
            sandbox: examiner.sandbox,
            program,
            limits: examiner
                .assignment
                .run_limits
                .with_time_scaled(program.time_scale()),
            time_scale: program.time_scale(),
            keep: examiner.keep,
            hit_wall_limit: Cell::new(false),
        }
    }

    pub fn run(
        &self,
        input: &[String],
        after_input: AfterInput,
        limits: Limits,
    ) -> Result<Run, SandboxError> {
        let mut run = self
            .sandbox
            .run(&self.program.job(input.to_vec(), after_input, limits))?;
        self.program.hide_folder(&mut run);
        self.hit_wall_limit
            .set(self.hit_wall_limit() || run.ending == Ending::WallLimit);
        Ok(run)
    }

    /// Runs the program with an end of file after its input.
    pub fn run_to_end(&self, input: &[String]) -> Result<Run, SandboxError> {
        self.run(
            input,
            AfterInput::EndOfFile {
                cpu: self.limits.cpu,
            },
            self.limits,
        )
    }

    /// The limits with at most this much processor time, scaled for the language.
    pub fn limits_within(&self, cpu: Duration) -> Limits {
        let cpu = cpu.mul_f64(self.time_scale).min(self.limits.cpu);
        // A program that sleeps for ever should not get the whole wall time for each short run either.
        Limits {
            cpu,
            wall: self.limits.wall.min(cpu * WALL_FOR_EACH_CPU),
            ..self.limits
        }
    }

    /// What to keep of a run.
    pub fn exchange(&self, input: &[String], run: &Run) -> Exchange {
        let limit = match self.keep {
            Keep::Excerpts => EXCERPT_BYTES,
            Keep::Everything => usize::MAX,
        };
        Exchange {
            input: printable(&input.join("\n")),
            output: excerpt(&run.stdout, limit),
            errors: excerpt(&run.stderr, limit),
        }
    }

    pub fn hit_wall_limit(&self) -> bool {
        self.hit_wall_limit.get()
    }
}

/// Keeps a program that never finishes from holding up the class.
#[derive(Default)]
pub(super) struct Patience {
    spent: usize,
}

impl Patience {
    const RUNS: usize = 3;

    /// Takes note of a run that gave no answer.
    pub fn spend_on(&mut self, run: &Run) {
        self.spent += usize::from(run.ran_on());
    }

    /// The finding for the remaining cases, once they are not worth running.
    pub fn exhausted(&self) -> Option<Finding> {
        let reason = || {
            format!(
                "the program had already failed to finish {} cases",
                Self::RUNS
            )
        };
        (self.spent >= Self::RUNS).then(|| Finding::new(Verdict::Skipped, reason()))
    }
}
