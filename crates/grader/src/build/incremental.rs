//! Builds C and C++ a unit at a time, so that a check compiles only what has changed.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::build_cache::BuildCache;
use super::command::{output_in, program_in};
use super::compiler::Compiler;
use super::error::BuildError;
use super::plan::BuildPlan;
use super::template::Template;
use crate::sandbox::{Ending, Run};
use crate::text::{Fingerprint, path, write_atomically};

const OBJECT: &str = "object";
/// The warnings that came with it.
const MESSAGES: &str = "messages";

/// A build whose files have been written into `folder`.
pub struct IncrementalBuild<'a> {
    pub compiler: &'a Compiler<'a>,
    pub build_cache: &'a BuildCache,
    pub command: &'a Template,
    pub plan: &'a BuildPlan,
    pub standard: &'a str,
    pub folder: &'a Path,
}

impl IncrementalBuild<'_> {
    /// What one call of the compiler would have said. Nothing, if that call must be made after all:
    /// a failed link may be the fault of a damaged object, or of a command that cannot be split.
    pub fn build(&self) -> Result<Option<Run>, BuildError> {
        let units = self.plan.sources.units.par_iter().enumerate();
        let runs: Vec<Run> = units
            .map(|(number, unit)| self.compile(unit, &object(number)))
            .collect::<Result<_, _>>()?;
        let mut whole = match runs.iter().find(|run| run.ending != Ending::Exited(0)) {
            Some(failed) if is_about_the_code(failed) => Run::silent(failed.ending.clone()),
            Some(_) => return Ok(None),
            None => {
                let objects = (0..runs.len()).map(|number| object(number).display().to_string());
                let linked = self.run(objects.collect(), &program_in(Path::new("")))?;
                if linked.ending != Ending::Exited(0) {
                    return Ok(None);
                }
                linked
            }
        };
        whole
            .stderr
            .splice(0..0, runs.into_iter().flat_map(|run| run.stderr));
        Ok(Some(whole))
    }

    fn compile(&self, unit: &str, object: &Path) -> Result<Run, BuildError> {
        // Debugging information names the build's own folder, which is another each time.
        let can_be_kept = !self.command.mentions("-g");
        let place = can_be_kept
            .then(|| self.build_cache.place(self.key(unit)))
            .flatten();
        let made = self.folder.join(object);
        if let Some(place) = &place
            && let Ok(stderr) = fs::read(place.join(MESSAGES))
            && fs::copy(place.join(OBJECT), &made).is_ok()
        {
            return Ok(Run {
                stderr,
                ..Run::silent(Ending::Exited(0))
            });
        }
        let words = [&self.plan.flags[..], &["-c".into(), unit.into()]].concat();
        let run = self.run(words, object)?;
        if let Some(place) = place.filter(|_| run.ending == Ending::Exited(0)) {
            let _ = fs::read(made)
                .and_then(|bytes| write_atomically(&place.join(OBJECT), &bytes))
                .and_then(|()| write_atomically(&place.join(MESSAGES), &run.stderr));
        }
        Ok(run)
    }

    /// Runs the command with `words` for its `{sources}`.
    fn run(&self, words: Vec<String>, output: &Path) -> Result<Run, BuildError> {
        let mut plan = BuildPlan::default();
        plan.sources.main.clone_from(&self.plan.sources.main);
        plan.flags = words;
        self.compiler
            .run(self.command, &plan, self.standard, self.folder, output)
    }

    /// Takes in every file but the other units, and those too if any `#include` may lead to them.
    fn key(&self, unit: &str) -> Fingerprint {
        let sources = &self.plan.sources;
        let mut key = self
            .compiler
            .fingerprint(self.command, &self.plan.flags, self.standard)
            .with(unit)
            .with_files(&sources.other_files);
        for source in &sources.files {
            let is_another = source.path != unit && sources.units.contains(&source.path);
            if !is_another || self.is_named_elsewhere(&source.path) {
                key = key.with(&source.path).with(source.to_file(true).bytes);
            }
        }
        key
    }

    fn is_named_elsewhere(&self, unit: &str) -> bool {
        let name = path::name(unit).to_lowercase();
        let files = self.plan.sources.files.iter();
        files
            .filter(|other| other.path != unit)
            .flat_map(|other| other.text().lines())
            .any(|line| line.contains('#') && line.to_lowercase().contains(&name))
    }
}

/// From the build's folder.
fn object(number: usize) -> PathBuf {
    output_in(Path::new("")).join(format!("{number}.o"))
}

/// Otherwise the compiler objects to how it was called, as clang does to `-c` with `-lm -Werror`.
fn is_about_the_code(failed: &Run) -> bool {
    crate::text::pattern!(AT_A_LINE = r":[0-9]+: (?:fatal )?error: ");
    !matches!(failed.ending, Ending::Exited(_))
        || AT_A_LINE.is_match(&String::from_utf8_lossy(&failed.stderr))
}
