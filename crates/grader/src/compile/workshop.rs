//! Carries out a plan: one call of the compiler for a good submission, and a few more for one that
//! was written for another compiler or another standard.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::choose::list;
use super::command::{Values, output_in, program_in};
use super::diagnostics::Diagnostics;
use super::explain::Clues;
use super::plan::Plan;
use super::precompiled::Precompiled;
use super::toolchain::Toolchain;
use super::{Build, CompileError, Program, Variant, c, cargo, harness, python};
use crate::assignment::Language;
use crate::assignment::language::{Family, Template};
use crate::results::Doubt;
use crate::sandbox::{Ending, Job, Limits, Purpose, Run, Sandbox};
use crate::text::one_line;

/// Each mending removes its own cause, so this is only a backstop.
const MOST_MENDINGS: usize = 16;

/// All that is needed to build in one language.
pub struct Workshop<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub precompiled: &'a Precompiled,
    pub sandbox: &'a Sandbox,
    pub limits: Limits,
}

/// One call of the compiler.
#[derive(Default)]
struct Attempt {
    said: Diagnostics,
    outcome: Outcome,
}

#[derive(Default, PartialEq)]
enum Outcome {
    Built(PathBuf),
    #[default]
    Refused,
    /// Another try would only use as much again.
    OverLimit(String),
}

impl Workshop<'_> {
    pub fn build(&self, mut plan: Plan, variant: Variant) -> Result<Build, CompileError> {
        let folder = new_folder()?;
        fs::create_dir_all(output_in(folder.path()))?;
        let commands = self.prepare(&mut plan, variant);
        let mut attempt = Attempt::default();
        let mut sanitized = false;
        if commands.is_empty() {
            plan.write_under(folder.path(), self.language.family)?;
            attempt.outcome = Outcome::Built(program_in(folder.path()));
        }
        for command in commands {
            attempt = self.try_mending(command, &mut plan, folder.path())?;
            sanitized = command.mentions("-fsanitize");
            if attempt.outcome != Outcome::Refused {
                break;
            }
        }
        let Attempt { said, outcome } = attempt;
        let (messages, program) = match outcome {
            Outcome::Built(path) => {
                let clues = (variant == Variant::Debug).then(|| Clues::new(&plan, &said));
                (
                    said.warnings(),
                    Ok(self.program(&plan, folder, &path, clues, sanitized)?),
                )
            }
            Outcome::Refused => (
                said.first_error(),
                Err(cargo::blame(&mut plan, &said).unwrap_or_else(|| said.reason())),
            ),
            Outcome::OverLimit(reason) => (String::new(), Err(reason)),
        };
        let tidy = |lines: &[String]| lines.iter().map(|line| one_line(line)).collect();
        Ok(Build {
            language: Some(self.language.name.clone()),
            notes: tidy(&plan.notes),
            doubts: plan.doubts,
            messages,
            program,
        })
    }

    /// Gives the plan the flags for this variant, and returns the commands to try.
    fn prepare(&self, plan: &mut Plan, variant: Variant) -> Vec<&Template> {
        let language = self.language;
        if variant == Variant::Debug && !language.debug.is_empty() {
            if language.family == Some(Family::C) {
                plan.flags
                    .extend(c::flag_to_survive_a_missing_return(self.toolchain));
            }
            return language.debug.iter().collect();
        }
        self.precompiled.offer(self, plan);
        let project = plan.manifest.as_ref().and(language.build_project.as_ref());
        project.or(language.build.as_ref()).into_iter().collect()
    }

    /// Builds, mending whatever the student's own compiler would have accepted.
    fn try_mending(
        &self,
        command: &Template,
        plan: &mut Plan,
        folder: &Path,
    ) -> Result<Attempt, CompileError> {
        let standards = if command.mentions("{standard}") {
            &self.language.standards[..]
        } else {
            &[]
        };
        let usual = standards.first().map_or("", String::as_str);
        let mut attempt = self.attempt(command, plan, usual, folder)?;
        for _ in 0..MOST_MENDINGS {
            if attempt.outcome != Outcome::Refused {
                break;
            }
            let is_mended = self.language.family == Some(Family::C) && c::mend(plan, &attempt.said);
            if !is_mended && !harness::leave_out_misfits(plan, &attempt.said) {
                attempt = self.try_standards(attempt, command, plan, standards, folder)?;
                if attempt.outcome != Outcome::Refused || !leave_out_strays(plan, &attempt.said) {
                    break;
                }
            }
            attempt = self.attempt(command, plan, usual, folder)?;
        }
        Ok(attempt)
    }

    /// The first of the other standards that builds, or else the one with the fewest errors, which
    /// is most likely the one that the student wrote for.
    fn try_standards(
        &self,
        mut best: Attempt,
        command: &Template,
        plan: &mut Plan,
        standards: &[String],
        folder: &Path,
    ) -> Result<Attempt, CompileError> {
        for standard in standards.iter().skip(1) {
            if !best.said.may_depend_on_the_standard() {
                break;
            }
            let attempt = self.attempt(command, plan, standard, folder)?;
            if matches!(attempt.outcome, Outcome::Built(_)) {
                plan.note(format!(
                    "The code does not build as {} {}, so it was built as {standard}.",
                    self.language.name, standards[0]
                ));
                return Ok(attempt);
            }
            if attempt.said.gets_further_than(&best.said) {
                best = attempt;
            }
        }
        Ok(best)
    }

    fn attempt(
        &self,
        command: &Template,
        plan: &Plan,
        standard: &str,
        folder: &Path,
    ) -> Result<Attempt, CompileError> {
        plan.write_under(folder, self.language.family)?;
        let run = self.compile(command, plan, standard, folder, &program_in(Path::new("")))?;
        let said = Diagnostics::read(&run, plan, folder);
        let over = |what: &str, key: &str| {
            Outcome::OverLimit(format!("the build {what} (`{key}` in [limits.build])"))
        };
        let outcome = match &run.ending {
            Ending::Exited(0) if plan.manifest.is_some() => {
                cargo::program(plan, &run.stdout).map_or(Outcome::Refused, Outcome::Built)
            }
            Ending::Exited(0) => Outcome::Built(program_in(folder)),
            Ending::Exited(_) | Ending::WaitingForInput => match said.machine_fault() {
                Some(fault) => return Err(CompileError::Stopped(fault)),
                None => Outcome::Refused,
            },
            Ending::Killed(cause) => return Err(CompileError::Stopped(cause.name.clone())),
            Ending::WallLimit => return Err(CompileError::WallClock),
            Ending::CpuLimit => over("took too long", "cpu_seconds"),
            Ending::MemoryLimit => over("needed too much memory", "memory_mb"),
            Ending::OutputLimit => over("printed too much", "output_mb"),
            Ending::ProcessLimit => over("started too many processes", "processes"),
            Ending::DiskLimit => over("wrote too much to disk", "disk_mb"),
        };
        Ok(Attempt { said, outcome })
    }

    /// Runs a build command in `folder`, which holds the plan's files.
    pub fn compile(
        &self,
        command: &Template,
        plan: &Plan,
        standard: &str,
        folder: &Path,
        program: &Path,
    ) -> Result<Run, CompileError> {
        let (program, args) = self
            .values(plan, standard, Path::new(""), program)
            .fill(command)?;
        let mut env = self.toolchain.env.clone();
        if plan.manifest.is_some() {
            env.extend(cargo::environment(self.toolchain, folder));
        }
        let mut readable = self.toolchain.readable.clone();
        readable.extend(self.precompiled.folder());
        let purpose = Purpose::Build {
            folder: folder.into(),
        };
        Ok(self.sandbox.run(&Job {
            program,
            args,
            env,
            readable,
            purpose,
            limits: self.limits,
            sanitized: false,
        })?)
    }

    fn program(
        &self,
        plan: &Plan,
        folder: TempDir,
        path: &Path,
        clues: Option<Clues>,
        sanitized: bool,
    ) -> Result<Program, CompileError> {
        let (path, args) = self
            .values(plan, "", folder.path(), path)
            .fill(&self.language.run)?;
        let mut readable = self.toolchain.readable.clone();
        readable.push(folder.path().into());
        let mut env: Vec<(OsString, OsString)> = if sanitized {
            c::sanitizer_options()
        } else {
            Vec::new()
        };
        if self.language.family == Some(Family::Python) {
            env.push(python::environment(folder.path()));
        }
        env.extend(self.toolchain.env.clone());
        let time_scale = self.language.time_scale.map_or(1.0, |scale| scale.0);
        Ok(Program {
            path,
            args,
            env,
            readable,
            sanitized,
            time_scale,
            clues,
            misfits: plan.misfits.clone(),
            folder: Some(folder),
        })
    }

    fn values<'v>(
        &'v self,
        plan: &'v Plan,
        standard: &'v str,
        folder: &'v Path,
        program: &'v Path,
    ) -> Values<'v> {
        Values {
            language: self.language,
            toolchain: self.toolchain,
            plan,
            standard,
            folder,
            program,
        }
    }
}

/// A temporary folder that only this user can enter, by an absolute path.
pub fn new_folder() -> Result<TempDir, CompileError> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("grader-build-").tempdir()?)
}

/// Drops the units that the program may not need, if they may be what broke the build.
fn leave_out_strays(plan: &mut Plan, said: &Diagnostics) -> bool {
    let is_needed = |path: &String| plan.needed_units.contains(path);
    let files: Vec<String> = plan
        .units
        .iter()
        .filter(|unit| !is_needed(unit))
        .cloned()
        .collect();
    let strays = list(&files);
    let is_blameless = |path: &String| is_needed(path) || !plan.units.contains(path);
    if plan.needed_units.is_empty()
        || said.errors().all(|error| {
            error
                .place
                .as_ref()
                .is_some_and(|place| is_blameless(&place.file))
        })
    {
        return false;
    }
    let Some(strays) = strays else { return false };
    plan.units = std::mem::take(&mut plan.needed_units);
    plan.notes.push(format!(
        "The build failed with {strays}, and was tried again without: {}",
        said.reason()
    ));
    plan.doubts.push(Doubt::FilesBrokeBuild { files });
    true
}
