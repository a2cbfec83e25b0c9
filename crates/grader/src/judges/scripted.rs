//! A fake program for testing judges. A closure computes each run's output from its input, so the
//! tests need no compiler and start no process.

use super::runner::{CaseFiles, Conditions, Input, Runner};
use crate::sandbox::{Limits, Run, SandboxError};

pub struct ScriptedRunner<F> {
    pub conditions: Conditions,
    /// The input of each run so far, in order.
    pub inputs: Vec<Input>,
    script: F,
}

impl<F: FnMut(&Input, Limits) -> Run> ScriptedRunner<F> {
    pub fn new(script: F) -> Self {
        let conditions = Conditions {
            limits: Limits::RUN,
            time_scale: 1.0,
            kept_bytes: usize::MAX,
            unbuilt_parts: Vec::new(),
            class: None,
            tries_unlisted: false,
            follows_search: false,
            requires_recursion: false,
            case_files: CaseFiles::default(),
            checker: None,
        };
        Self {
            conditions,
            inputs: Vec::new(),
            script,
        }
    }
}

impl<F: FnMut(&Input, Limits) -> Run> Runner for ScriptedRunner<F> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        self.inputs.push(input.clone());
        Ok((self.script)(input, limits))
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }
}
