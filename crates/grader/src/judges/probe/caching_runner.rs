//! Caches the trial runs that find a program's input format. Many of the formats begin with the
//! same lines, so a run can often be skipped because an earlier run already shows its outcome.

use crate::judges::runner::{CaseListener, Conditions, Input, Runner};
use crate::sandbox::{Limits, Run, SandboxError};
use crate::trace::Trace;

/// A runner that caches its runs. A program that exits at a menu does so whatever the later lines
/// are, so a cached run is reused for every input that begins with the lines that it read.
pub struct CachingRunner<'a> {
    program: &'a mut dyn Runner,
    known: Vec<(Input, Run)>,
}

impl<'a> CachingRunner<'a> {
    pub fn new(program: &'a mut dyn Runner) -> Self {
        Self {
            program,
            known: Vec::new(),
        }
    }
}

impl Runner for CachingRunner<'_> {
    fn run(&mut self, input: &Input, limits: Limits) -> Result<Run, SandboxError> {
        let mut known = self.known.iter();
        if let Some((_, run)) = known.find(|(earlier, run)| would_repeat(run, earlier, input)) {
            return Ok(run.clone());
        }
        let run = self.program.run(input, limits)?;
        // Do not cache a run that reached its time or output limit: with other limits, it might end
        // differently.
        if !run.ran_on() {
            self.known.push((input.clone(), run.clone()));
        }
        Ok(run)
    }

    fn trace(&mut self, input: &Input, limits: Limits) -> Result<Option<Trace>, SandboxError> {
        self.program.trace(input, limits)
    }

    fn conditions(&self) -> &Conditions {
        self.program.conditions()
    }

    fn listener(&self) -> Option<CaseListener<'_>> {
        self.program.listener()
    }
}

/// Whether `input` would produce the same `run` as the `earlier` input did.
fn would_repeat(run: &Run, earlier: &Input, input: &Input) -> bool {
    let read = run
        .lines_asked_for()
        .and_then(|count| earlier.lines.get(..count));
    earlier == input
        || (earlier.args == input.args && read.is_some_and(|read| input.lines.starts_with(read)))
}
