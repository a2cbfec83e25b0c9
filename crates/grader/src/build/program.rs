//! A compiled submission that is ready to run. A [`Program`] knows the command, environment and
//! data files that a run needs, and creates the sandbox [`Job`] for each run. It also rewrites a
//! run's error output so that a student can read it.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::command::Placeholders;
use super::compiler::{CompiledFile, Compiler};
use super::diagnostics::without_folder;
use super::error::BuildError;
use super::plan::{BuildPlan, UnbuiltHarnessPart};
use super::sanitizer::DebugContext;
use super::{c, data, java, python};
use crate::sandbox::{AfterInput, Ending, Job, Limits, Purpose, Run};
use crate::source::Family;
use crate::source::class::ClassOutline;
use crate::text::{Fingerprint, SourceFile, TempFolder};

/// A compiled submission. Dropping this value deletes its temporary build folder.
#[derive(Debug)]
pub struct Program {
    path: PathBuf,
    args: Vec<OsString>,
    /// The arguments that run several test cases in one JVM, or `None` if the program cannot be run
    /// that way.
    case_runner_args: Option<Vec<OsString>>,
    env: Vec<(OsString, OsString)>,
    readable: Vec<PathBuf>,
    data: Vec<SourceFile>,
    sanitized: bool,
    time_scale: f64,
    /// The information for explaining a crash. It is `None` unless this is a debug build.
    pub(super) debug_context: Option<DebugContext>,
    unbuilt_parts: Vec<UnbuiltHarnessPart>,
    class: Option<ClassOutline>,
    folder: Option<TempFolder>,
}

impl Program {
    /// Wraps an executable that the user has already compiled.
    pub fn ready(path: PathBuf, args: Vec<OsString>) -> Self {
        Self {
            path: std::path::absolute(&path).unwrap_or(path),
            args,
            case_runner_args: None,
            env: Vec::new(),
            readable: Vec::new(),
            data: Vec::new(),
            sanitized: false,
            time_scale: 1.0,
            debug_context: None,
            unbuilt_parts: Vec::new(),
            class: None,
            folder: None,
        }
    }

    /// Creates the program from the files that a successful build left in `folder`.
    pub(super) fn built(
        compiler: &Compiler,
        plan: &BuildPlan,
        folder: TempFolder,
        built: &CompiledFile,
    ) -> Result<Self, BuildError> {
        let Compiler {
            language,
            toolchain,
            ..
        } = *compiler;
        let placeholders = Placeholders {
            language,
            toolchain,
            plan,
            standard: "",
            folder: folder.path(),
            program: &built.path,
        };
        let command = placeholders.fill(&language.run)?;
        let class = plan.sources.class.as_str();
        // Start `GraderCases` in place of the student's class, and pass that class's name as its
        // first argument.
        let case_runner_args = (command.args.split_last())
            .filter(|(last, _)| plan.has_case_runner && *last == class)
            .map(|(_, options)| [options, &[java::CASE_RUNNER.into(), class.into()]].concat());
        let mut env = Vec::new();
        if built.sanitized {
            env.push(c::sanitizer_options());
        }
        if language.family == Some(Family::Python) {
            env.extend(python::environment(folder.path()));
        }
        env.extend(toolchain.env.clone());
        Ok(Self {
            path: command.program,
            args: command.args,
            case_runner_args,
            env,
            readable: [&toolchain.readable[..], &[folder.path().into()]].concat(),
            data: data::files_for_runs(&plan.sources),
            sanitized: built.sanitized,
            time_scale: language.time_scale.map_or(1.0, |scale| scale.0),
            debug_context: None,
            unbuilt_parts: plan.unbuilt_parts.clone(),
            class: plan.class.clone(),
            folder: Some(folder),
        })
    }

    /// Returns the sandbox job for one run of the program. `limits` is used unchanged, so the
    /// caller must first apply [`Self::time_scale`].
    pub fn job(&self, input: Vec<String>, after_input: AfterInput, limits: Limits) -> Job {
        Job {
            program: self.path.clone(),
            args: self.args.clone(),
            env: self.env.clone(),
            readable: self.readable.clone(),
            files: self.data.clone(),
            stdin_file: None,
            files_to_read: Vec::new(),
            purpose: Purpose::Run { input, after_input },
            limits,
            sanitized: self.sanitized,
            is_native: self.is_native(),
        }
    }

    /// Returns the arguments that replace a job's own in order to run several test cases in one
    /// process, or `None` if the program cannot be run that way. The caller must append the number
    /// of input lines of each test case.
    pub fn case_runner_args(&self) -> Option<&[OsString]> {
        self.case_runner_args.as_deref()
    }

    /// Whether the executable is the student's program itself, and not an interpreter such as
    /// `python3`.
    fn is_native(&self) -> bool {
        let was_built_here = |folder: &TempFolder| self.path.starts_with(folder.path());
        self.args.is_empty() && self.folder.as_ref().is_none_or(was_built_here)
    }

    /// Returns a hash of the executable and of everything else that affects its runs. Returns
    /// `None` for a program that an interpreter or a JVM runs, or if the executable cannot be read.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        let code = fs::read(self.is_native().then_some(&self.path)?).ok()?;
        let rest = (&self.env, self.time_scale, &self.unbuilt_parts, &self.class);
        let all = Fingerprint::default().with(code).with_files(&self.data);
        Some(all.with(format!("{rest:?}")))
    }

    /// Returns the factor by which time limits are multiplied for this program's language.
    pub fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// Returns the parts of the grader's test code that were removed because they did not compile
    /// or link with the student's code.
    pub fn unbuilt_parts(&self) -> &[UnbuiltHarnessPart] {
        &self.unbuilt_parts
    }

    /// Returns the outline of the student's C++ class, if test code was generated for that class.
    pub fn class(&self) -> Option<&ClassOutline> {
        self.class.as_ref()
    }

    /// Returns a sentence that says what went wrong in `run`, and at which of the student's lines.
    /// Returns `None` if this is not a debug build or no cause is known. `is_erratic` is whether
    /// the program crashes, never ends, or behaves differently when optimised.
    pub fn explain(&self, run: &Run, is_erratic: bool) -> Option<String> {
        self.debug_context
            .as_ref()?
            .explain(&self.tidy(&run.stderr), is_erratic)
    }

    /// Rewrites a run's errors for the student. It removes the temporary folder from file names,
    /// and describes a sanitizer's trap as a failed check, not as an "illegal instruction".
    pub fn simplify_errors(&self, run: &mut Run) {
        run.stderr = self.tidy(&run.stderr).into();
        if let Ending::Killed(death) = &mut run.ending
            && self.sanitized
            && ["SIGILL", "SIGTRAP"]
                .iter()
                .any(|trap| death.name.contains(trap))
        {
            death.name = "a failed safety check, such as an index outside an array".into();
        }
    }

    fn tidy(&self, errors: &[u8]) -> String {
        let errors = String::from_utf8_lossy(errors);
        match &self.folder {
            Some(folder) => without_folder(&errors, folder.path()),
            None => errors.into(),
        }
    }
}
