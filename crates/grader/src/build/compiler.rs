//! One call of the compiler, and what came of it.

use std::path::{Path, PathBuf};

use super::build_cache::BuildCache;
use super::cargo;
use super::command::{Placeholders, program_in};
use super::diagnostics::Diagnostics;
use super::error::BuildError;
use super::language::Language;
use super::options::option_for_standard;
use super::plan::BuildPlan;
use super::template::Template;
use super::toolchain::Toolchain;
use crate::sandbox::{Ending, Limits, Run, Sandbox};
use crate::source::Family;
use crate::text::{Fingerprint, TempFolder};

pub struct Compiler<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Sandbox,
    pub limits: Limits,
    /// Where the precompiled header is. Builds may read it, but not write it.
    pub precompiled: Option<PathBuf>,
    pub build_cache: Option<&'a BuildCache>,
}

pub struct CompileAttempt {
    pub diagnostics: Diagnostics,
    pub outcome: CompileOutcome,
}

#[derive(PartialEq)]
pub enum CompileOutcome {
    Succeeded(CompiledFile),
    Failed,
    /// Another try would only use as much again.
    OverLimit(String),
}

#[derive(PartialEq)]
pub struct CompiledFile {
    pub path: PathBuf,
    pub sanitized: bool,
}

impl Compiler<'_> {
    /// What a command's run in `folder` came to.
    pub fn attempt_of(
        &self,
        run: &Run,
        command: &Template,
        plan: &BuildPlan,
        folder: &Path,
    ) -> Result<CompileAttempt, BuildError> {
        let diagnostics = Diagnostics::read(run, &plan.sources, folder);
        let outcome = match &run.ending {
            Ending::Exited(0) => {
                let sanitized = command.mentions("-fsanitize");
                let made = match plan.manifest {
                    Some(_) => cargo::program(plan, &run.stdout),
                    None => Some(program_in(folder)),
                };
                made.map_or(CompileOutcome::Failed, |path| {
                    CompileOutcome::Succeeded(CompiledFile { path, sanitized })
                })
            }
            Ending::Exited(_) | Ending::WaitingForInput | Ending::NoOutputFile(_) => {
                match diagnostics.system_error() {
                    Some(fault) => return Err(BuildError::Stopped(fault)),
                    None => CompileOutcome::Failed,
                }
            }
            Ending::Killed(death) => return Err(BuildError::Stopped(death.name.clone())),
            Ending::WallLimit => return Err(BuildError::WallClock),
            Ending::CpuLimit => over_limit("took too long", "cpu_seconds"),
            Ending::MemoryLimit => over_limit("needed too much memory", "memory_mb"),
            Ending::OutputLimit => over_limit("printed too many messages", "output_mb"),
            Ending::ProcessLimit => over_limit("started too many processes", "processes"),
            Ending::DiskLimit => over_limit("wrote too much to disk", "disk_mb"),
        };
        Ok(CompileAttempt {
            diagnostics,
            outcome,
        })
    }

    /// Whether it takes GCC's options, as clang does too.
    pub fn is_like_gcc(&self) -> bool {
        self.language.family == Some(Family::C)
            && (self.toolchain.is_clang() || self.toolchain.is_gcc())
    }

    /// The option that chooses gold, unless the assignment's command has its own ideas on linking.
    fn quicker_linker(&self, command: &Template) -> Option<&'static str> {
        let is_free_to_choose = command.words()[0] == "{tool}"
            && !["-fuse-ld", "-Wl,", "-static"]
                .iter()
                .any(|option| command.mentions(option));
        (self.language.family == Some(Family::C) && is_free_to_choose && self.toolchain.has_gold())
            .then_some("-fuse-ld=gold")
    }

    /// Takes in all that shapes a call's result, but for the files.
    pub fn fingerprint(&self, command: &Template, flags: &[String], standard: &str) -> Fingerprint {
        let call = (command, flags, standard, &self.language.env);
        Fingerprint::default()
            .with(self.toolchain.identity())
            .with(format!("{call:?}"))
    }

    /// Runs a build command in `folder`, which holds the plan's files. If the compiler does not know an
    /// option that the grader added, or the standard, then the command is run again without that.
    pub fn run(
        &self,
        command: &Template,
        plan: &BuildPlan,
        standard: &str,
        folder: &Path,
        program: &Path,
    ) -> Result<Run, BuildError> {
        let known = &self.toolchain.options;
        loop {
            let standard = known.standard_for(standard);
            let mut options = plan.flags.clone();
            options.push(option_for_standard(&standard));
            options.retain(|option| can_be_left_out(option) && !known.is_refused(option));
            let run = self.run_once(command, plan, &standard, folder, program)?;
            if run.ending != Ending::Exited(0) && self.is_like_gcc() {
                known.learn(&options, &String::from_utf8_lossy(&run.stderr), |option| {
                    self.toolchain.takes(option, self.language, self.sandbox)
                });
            }
            if !options.iter().any(|option| known.is_refused(option)) {
                return Ok(run);
            }
        }
    }

    fn run_once(
        &self,
        command: &Template,
        plan: &BuildPlan,
        standard: &str,
        folder: &Path,
        program: &Path,
    ) -> Result<Run, BuildError> {
        let placeholders = Placeholders {
            language: self.language,
            toolchain: self.toolchain,
            plan,
            standard,
            folder: Path::new(""),
            program,
        };
        let linker = self.quicker_linker(command);
        let mut command = placeholders.fill(command)?;
        command.args.extend(linker.map(Into::into));
        let mut job = (self.toolchain).job(command.program, command.args, folder, self.limits);
        job.readable.extend(self.precompiled.clone());
        if plan.manifest.is_some() {
            job.env.extend(cargo::environment(self.toolchain, folder));
            if plan.is_quick {
                let flags = plan.flags.join(" ");
                job.env.push(("RUSTFLAGS".into(), flags.into()));
            }
        }
        Ok(self.sandbox.run(&job)?)
    }
}

/// Whether an option is one word that only tunes the compiler, unlike `-include FILE`.
fn can_be_left_out(option: &str) -> bool {
    ["-W", "-f", "-std="]
        .iter()
        .any(|start| option.starts_with(start))
}

fn over_limit(what: &str, key: &str) -> CompileOutcome {
    CompileOutcome::OverLimit(format!(
        "the compiler {what} while compiling this program, so the grader stopped it (the \
         assignment sets this limit with `{key}` in [limits.build])"
    ))
}

pub fn new_folder() -> Result<TempFolder, BuildError> {
    Ok(TempFolder::new("grader-build-")?)
}
