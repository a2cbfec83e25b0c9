//! A built program in the sandbox, as the judges' [`Runner`].

use crate::assignment::Assignment;
use crate::build::Program;
use crate::judges::{Case, Conditions, Input, Judgement, Runner};
use crate::sandbox::{Ending, Limits, Run, Sandbox, SandboxError};

pub struct Sandboxed<'a> {
    assignment: &'a Assignment,
    sandbox: &'a Sandbox,
    pub program: &'a Program,
    conditions: Conditions,
    /// Whether any run was stopped by the clock, which a busy machine can cause.
    pub hit_wall_limit: bool,
}

impl<'a> Sandboxed<'a> {
    pub fn new(
        assignment: &'a Assignment,
        sandbox: &'a Sandbox,
        program: &'a Program,
        kept_bytes: usize,
    ) -> Self {
        let conditions = Conditions {
            limits: assignment.run_limits.with_time_scaled(program.time_scale()),
            time_scale: program.time_scale(),
            kept_bytes,
            misfits: program.misfits().to_vec(),
        };
        Self {
            assignment,
            sandbox,
            program,
            conditions,
            hit_wall_limit: false,
        }
    }

    /// The cases come back in their own order.
    pub fn judge(&mut self, cases: &[Case]) -> Result<Judgement, SandboxError> {
        self.assignment.judge_program(self, cases)
    }
}

impl Runner for Sandboxed<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let mut job = self.program.job(input.lines.clone(), input.after, limits);
        job.args.extend(input.args.iter().map(Into::into));
        let mut run = self.sandbox.run(&job)?;
        self.program.hide_folder(&mut run);
        self.hit_wall_limit |= run.ending == Ending::WallLimit;
        Ok(run)
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }
}
