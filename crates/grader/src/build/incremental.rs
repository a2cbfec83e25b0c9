//! Compiles a C or C++ program one source file at a time, and then links the object files. Each
//! object file is kept in the [`BuildCache`], so that `grader check` compiles only the files that
//! changed since the last check.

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

/// The name of the object file in a cache entry.
const OBJECT: &str = "object";
/// The name of the file in a cache entry that stores the compiler's warnings.
const MESSAGES: &str = "messages";

/// A build that compiles each source file separately. The plan's files must already be in `folder`.
pub struct IncrementalBuild<'a> {
    pub compiler: &'a Compiler<'a>,
    pub build_cache: &'a BuildCache,
    pub command: &'a Template,
    pub plan: &'a BuildPlan,
    pub standard: &'a str,
    pub folder: &'a Path,
}

impl IncrementalBuild<'_> {
    /// Compiles and links the program, and returns a `Run` that looks like a single run of the
    /// compiler. Returns `None` if the caller must compile in the normal way instead: a link may
    /// fail because a cached object file is damaged, or because the command cannot be split into
    /// steps.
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
        // Do not cache a build with `-g`. Its debugging information contains the path of the build
        // folder, which is different each time.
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

    /// Runs the compile command, with `words` in place of `{sources}`.
    fn run(&self, words: Vec<String>, output: &Path) -> Result<Run, BuildError> {
        let mut plan = BuildPlan::default();
        plan.sources.main.clone_from(&self.plan.sources.main);
        plan.flags = words;
        self.compiler
            .run(self.command, &plan, self.standard, self.folder, output)
    }

    /// Returns the cache key for the object file of `unit`. The key covers the command and every
    /// file except the other separately compiled files. One of those is covered too if an
    /// `#include` may name it.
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

/// Returns the path of the object file with this number, relative to the build folder.
fn object(number: usize) -> PathBuf {
    output_in(Path::new("")).join(format!("{number}.o"))
}

/// Whether a failed compile was caused by the code: it has an error at a line number, or it did not
/// exit normally. Otherwise the compiler rejected its arguments, as clang does for `-c` with `-lm
/// -Werror`.
fn is_about_the_code(failed: &Run) -> bool {
    crate::text::pattern!(AT_A_LINE = r":[0-9]+: (?:fatal )?error: ");
    !matches!(failed.ending, Ending::Exited(_))
        || AT_A_LINE.is_match(&String::from_utf8_lossy(&failed.stderr))
}
