//! A program that is ready to run.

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

/// A built submission. Its files are removed when it is dropped.
#[derive(Debug)]
pub struct Program {
    path: PathBuf,
    args: Vec<OsString>,
    /// The arguments that start the runner of several cases, if the program has one.
    case_runner_args: Option<Vec<OsString>>,
    env: Vec<(OsString, OsString)>,
    readable: Vec<PathBuf>,
    data: Vec<SourceFile>,
    sanitized: bool,
    time_scale: f64,
    /// Only a debug build has these.
    pub(super) debug_context: Option<DebugContext>,
    unbuilt_parts: Vec<UnbuiltHarnessPart>,
    class: Option<ClassOutline>,
    folder: Option<TempFolder>,
}

impl Program {
    /// A program that the user has built already.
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

    /// What a build left in `folder`.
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
        // The runner takes the place of the student's class, which becomes its first argument.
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

    /// One run of the program. The limits are used as they are: see [`Self::time_scale`].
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

    /// The arguments that take the place of a job's own, to run several cases in one process. The
    /// number of input lines of each case must follow them.
    pub fn case_runner_args(&self) -> Option<&[OsString]> {
        self.case_runner_args.as_deref()
    }

    /// Whether the file that is started is the program itself, and not an interpreter for it.
    fn is_native(&self) -> bool {
        let was_built_here = |folder: &TempFolder| self.path.starts_with(folder.path());
        self.args.is_empty() && self.folder.as_ref().is_none_or(was_built_here)
    }

    /// All that the runs of compiled code depend on. There is none if another program runs it.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        let code = fs::read(self.is_native().then_some(&self.path)?).ok()?;
        let rest = (&self.env, self.time_scale, &self.unbuilt_parts, &self.class);
        let all = Fingerprint::default().with(code).with_files(&self.data);
        Some(all.with(format!("{rest:?}")))
    }

    /// How many times the usual time a program in this language may take.
    pub fn time_scale(&self) -> f64 {
        self.time_scale
    }

    /// The parts of the harness that had to be left out of this program.
    pub fn unbuilt_parts(&self) -> &[UnbuiltHarnessPart] {
        &self.unbuilt_parts
    }

    /// The class that its harness was written for.
    pub fn class(&self) -> Option<&ClassOutline> {
        self.class.as_ref()
    }

    /// For a run of a debug build, a sentence on what went wrong and at which of the student's
    /// lines. `is_erratic` is whether the program crashes, never ends, or changes with optimisation.
    pub fn explain(&self, run: &Run, is_erratic: bool) -> Option<String> {
        self.debug_context
            .as_ref()?
            .explain(&self.tidy(&run.stderr), is_erratic)
    }

    /// Puts a run in the student's terms: a traceback names files as they do, and a trap is no
    /// "illegal instruction".
    pub fn make_plain(&self, run: &mut Run) {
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
