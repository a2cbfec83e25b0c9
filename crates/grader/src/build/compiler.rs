//! Runs one compile command in the sandbox, and works out how it ended. The result separates a
//! mistake in the student's code from a problem with the computer. `retries` decides whether to run
//! the compiler again.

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
    /// The folder of the precompiled header, if there is one. The compiler may read it but not
    /// write to it.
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
    /// The compiler exceeded a resource limit, which the text describes. Trying again would only
    /// hit the same limit.
    OverLimit(String),
}

#[derive(PartialEq)]
pub struct CompiledFile {
    pub path: PathBuf,
    pub sanitized: bool,
}

impl Compiler<'_> {
    /// Interprets a finished run of `command` in `folder`. Returns an error if the computer, and
    /// not the student's code, made the compiler fail.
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

    /// Whether the compiler is GCC or clang, which accept the same options.
    pub fn is_like_gcc(&self) -> bool {
        self.language.family == Some(Family::C)
            && (self.toolchain.is_clang() || self.toolchain.is_gcc())
    }

    /// Returns the option that selects the faster `gold` linker. Returns `None` if `gold` is not
    /// available, or if the assignment's command has linker options of its own.
    fn quicker_linker(&self, command: &Template) -> Option<&'static str> {
        let is_free_to_choose = command.words()[0] == "{tool}"
            && !["-fuse-ld", "-Wl,", "-static"]
                .iter()
                .any(|option| command.mentions(option));
        (self.language.family == Some(Family::C) && is_free_to_choose && self.toolchain.has_gold())
            .then_some("-fuse-ld=gold")
    }

    /// Returns a hash of everything that affects the compiler's output, except for the source
    /// files.
    pub fn fingerprint(&self, command: &Template, flags: &[String], standard: &str) -> Fingerprint {
        let call = (command, flags, standard, &self.language.env);
        Fingerprint::default()
            .with(self.toolchain.identity())
            .with(format!("{call:?}"))
    }

    /// Runs a compile command in `folder`, which must already contain the plan's files. If the
    /// compiler rejects an option that the grader added, the command is run again without that
    /// option. If it rejects the language standard, the command is run again with an older one.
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

/// Whether `option` is a single word that only tunes the compiler, so that the command still works
/// without it. `-include FILE` is an example that cannot be left out.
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
