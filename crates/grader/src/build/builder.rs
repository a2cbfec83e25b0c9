//! The entry point for compiling a submission. A [`Builder`] finds each language's compiler once,
//! chooses the commands and flags for the requested [`Variant`], and passes them to `retries`. It
//! then turns the compiler's output into a [`Build`]: the program or the reason why there is none,
//! and the notes for the student.

use std::collections::BTreeMap;
use std::fs;
use std::sync::OnceLock;

use super::build_cache::BuildCache;
use super::command::output_in;
use super::compiler::{CompileOutcome, Compiler, new_folder};
use super::diagnostics::Diagnostics;
use super::draft;
use super::error::BuildError;
use super::language::Language;
use super::plan::BuildPlan;
use super::precompiled::PrecompiledHeader;
use super::program::Program;
use super::retries::build_with_retries;
use super::sanitizer::DebugContext;
use super::sources::Sources;
use super::template::Template;
use super::toolchain::Toolchain;
use super::{c, cargo, class, java, newer_features, python, rust, warnings};
use crate::results::Doubt;
use crate::sandbox::{AfterInput, Ending, Limits, Sandbox};
use crate::source::Family;
use crate::text::{excerpt, one_line};

/// Compiles submissions in any of an assignment's languages. Many threads may share one builder.
pub struct Builder<'a> {
    sandbox: &'a Sandbox,
    build_limits: Limits,
    run_limits: Limits,
    /// The tools for each language, by the `KEY` of its `[language.KEY]` table.
    tools: BTreeMap<&'a str, LanguageTools<'a>>,
    /// The cache in which to keep compiled files for later runs of `grader check`.
    pub build_cache: Option<BuildCache>,
    /// Whether so many programs will be compiled that it is worth precompiling a header before the
    /// first of them.
    pub expects_many_builds: bool,
    /// Whether the grader is running on the student's own computer. The computer that grades the
    /// work may have older compilers, so the student is warned about new language features.
    pub is_students_computer: bool,
}

/// One language's tools on this computer. Each field is filled in when a submission first needs it.
struct LanguageTools<'a> {
    language: &'a Language,
    toolchain: OnceLock<Result<Toolchain, String>>,
    self_test: OnceLock<Result<(), String>>,
    /// The precompiled headers. The first index is the [`Variant`]. The second is 1 if the source
    /// files are joined into one, and 0 if they are compiled separately.
    precompiled: [[PrecompiledHeader; 2]; 5],
}

/// The purpose of a build, which decides the commands and flags that are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The normal build, which is the one that is marked.
    Optimised,
    /// An unoptimised build with the compiler's run-time checks, used to explain a crash.
    Debug,
    /// A build for trying automatic fixes. It compiles quickly and reports every error.
    Draft,
    /// No compile step at all. This skips the syntax check of an interpreted language such as
    /// Python.
    Unchecked,
    /// A build of an instrumented copy of the program. It compiles quickly and behaves the same in
    /// every run.
    Traced,
}

impl Variant {
    /// Whether only the grader uses this build, so that a short compile time is all that matters.
    fn is_quick(self) -> bool {
        matches!(self, Self::Draft | Self::Traced)
    }
}

/// The result of compiling a submission.
#[derive(Debug)]
pub struct Build {
    /// Messages for the student about problems that the grader worked around, such as a missing
    /// `#include`.
    pub notes: Vec<String>,
    /// Reasons for staff to review the submission, such as a guess about which files to compile.
    pub doubts: Vec<Doubt>,
    /// The compiler's first error or, if the program compiled, its first few warnings.
    pub messages: String,
    /// The warnings to show if the program compiles but fails a test case. Unlike `messages`, these
    /// include the extra warnings that `warnings.rs` turns on.
    pub messages_on_failure: String,
    /// All of the compiler's errors and warnings, parsed.
    pub diagnostics: Diagnostics,
    /// Whether the student's code failed to compile because it uses a language feature that the
    /// installed compiler or interpreter is too old for.
    pub needs_newer_tool: bool,
    /// The compiled program, or a one-line reason why the code did not compile.
    pub program: Result<Program, String>,
}

impl<'a> Builder<'a> {
    /// Creates a builder without starting any process. The `key` that other methods take must be a
    /// key of `languages`.
    pub fn new(
        languages: &'a BTreeMap<String, Language>,
        sandbox: &'a Sandbox,
        build_limits: Limits,
        run_limits: Limits,
    ) -> Self {
        let mut tools = BTreeMap::new();
        for (key, language) in languages {
            let empty = LanguageTools {
                language,
                toolchain: OnceLock::new(),
                self_test: OnceLock::new(),
                precompiled: Default::default(),
            };
            tools.insert(key.as_str(), empty);
        }
        Self {
            sandbox,
            build_limits,
            run_limits,
            tools,
            build_cache: None,
            expects_many_builds: false,
            is_students_computer: false,
        }
    }

    /// Returns the language's compiler or interpreter, which is searched for on the first call.
    pub fn toolchain(&self, key: &str) -> Result<&Toolchain, BuildError> {
        let tools = &self.tools[key];
        let found = tools
            .toolchain
            .get_or_init(|| Toolchain::find(tools.language, self.sandbox));
        found
            .as_ref()
            .map_err(|advice| BuildError::Toolchain(advice.clone()))
    }

    /// Whether [`Self::build_joined`] is worth trying on these sources.
    pub fn can_join_units(&self, sources: &Sources) -> bool {
        let language = self.tools[sources.language.as_str()].language;
        language.family == Some(Family::C)
            && language.precompile.as_deref() == Some("iostream")
            && language.harness.is_none()
            && language.class.is_none()
            && c::joined::can_join_units(sources)
    }

    /// Compiles a C++ program with its source files joined into one, which is faster. `variant`
    /// should be `Draft` or `Traced`. The joining itself can cause errors, so after a failure the
    /// caller should try [`Self::build`].
    pub fn build_joined(&self, sources: &Sources, variant: Variant) -> Result<Build, BuildError> {
        let key = &sources.language;
        let mut plan = plan_for(self.tools[key.as_str()].language, sources.clone());
        c::joined::join_units(&mut plan.sources);
        plan.is_joined = true;
        self.build_plan(key, plan, variant)
    }

    pub fn build(&self, sources: &Sources, variant: Variant) -> Result<Build, BuildError> {
        let key = &sources.language;
        let plan = plan_for(self.tools[key.as_str()].language, sources.clone());
        let build = self.build_plan(key, plan, variant)?;
        if build.program.is_err() && !variant.is_quick() {
            self.test_toolchain(key)?;
        }
        Ok(build)
    }

    /// Returns an error if the language's tiny `self_test` program does not compile and run on this
    /// computer. Call this before blaming a student for a program that never answers.
    /// [`Self::build`] calls it when a submission does not compile.
    pub fn test_toolchain(&self, key: &str) -> Result<(), BuildError> {
        let tools = &self.tools[key];
        let Some(text) = &tools.language.self_test else {
            return Ok(());
        };
        let toolchain = self.toolchain(key)?;
        let outcome = tools
            .self_test
            .get_or_init(|| match self.self_test_failure(key, text) {
                Ok(None) => Ok(()),
                Ok(Some(fault)) => Err(format!(
                    "{toolchain} fails even on the grader's own tiny {} test program. Check that \
                     it is installed correctly, and check the assignment's commands and limits. \
                     {fault}",
                    tools.language.name
                )),
                Err(error) => Err(error.to_string()),
            });
        outcome.clone().map_err(BuildError::Toolchain)
    }

    /// Compiles and runs `text` as a whole program. Returns a description of what went wrong, or
    /// `None` if the program ran and exited with code 0.
    fn self_test_failure(&self, key: &str, text: &str) -> Result<Option<String>, BuildError> {
        let name = format!("Main.{}", self.tools[key].language.extensions[0]);
        let plan = BuildPlan::new(Sources::of_one_file(&name, text));
        let Build {
            program, messages, ..
        } = self.build_plan(key, plan, Variant::Optimised)?;
        let program = match program {
            Ok(program) => program,
            Err(reason) => {
                let failure = format!("The test program does not compile: {reason}\n{messages}");
                return Ok(Some(failure));
            }
        };
        let limits = self.run_limits.with_time_scaled(program.time_scale());
        let run = self
            .sandbox
            .run(&program.job(Vec::new(), AfterInput::Stop, limits))?;
        if run.ending == Ending::Exited(0) {
            return Ok(None);
        }
        let printed = excerpt(&[run.stdout, run.stderr].concat(), 600);
        Ok(Some(format!("The test program does not run.\n{printed}")))
    }

    /// Compiles the plan in a new temporary folder, and collects the messages for the student.
    fn build_plan(
        &self,
        key: &str,
        mut plan: BuildPlan,
        variant: Variant,
    ) -> Result<Build, BuildError> {
        let tools = &self.tools[key];
        let mut compiler = Compiler {
            language: tools.language,
            toolchain: self.toolchain(key)?,
            sandbox: self.sandbox,
            limits: self.build_limits,
            precompiled: None,
            build_cache: self.build_cache.as_ref(),
        };
        let commands = commands_for(tools.language, &plan, variant);
        let flags = commands
            .first()
            .map_or_else(Vec::new, |command| flags_for(&compiler, command, variant));
        plan.flags.extend(flags.clone());
        // Ask rustc for JSON messages, which include its suggested fixes. Cargo sets this option
        // itself, so for a Cargo project `Placeholders::fill` changes Cargo's arguments instead.
        if variant == Variant::Draft
            && tools.language.family == Some(Family::Rust)
            && plan.manifest.is_none()
        {
            plan.flags.push("--error-format=json".into());
        }
        plan.is_draft = variant == Variant::Draft;

        plan.is_quick = variant.is_quick();
        if variant == Variant::Optimised {
            java::add_case_runner(&mut plan, tools.language);
        }
        if let Some(command) = commands.first() {
            let is_urgent = self.expects_many_builds || self.build_cache.is_some();
            let precompiled = &tools.precompiled[variant as usize][usize::from(plan.is_joined)];
            compiler.precompiled =
                precompiled.offer(&compiler, command, &flags, is_urgent, &mut plan);
        }
        let folder = new_folder()?;
        fs::create_dir_all(output_in(folder.path()))?;
        let attempt = build_with_retries(&compiler, &commands, &mut plan, folder.path())?;
        let diagnostics = attempt.diagnostics;
        let (mut messages_on_failure, mut needs_newer_tool) = (String::new(), false);
        let (messages, program) = match attempt.outcome {
            CompileOutcome::Succeeded(built) => {
                let mut program = Program::built(&compiler, &plan, folder, &built)?;
                program.debug_context = (variant == Variant::Debug)
                    .then(|| DebugContext::new(&plan.sources, &diagnostics));
                if self.is_students_computer && variant == Variant::Optimised {
                    let warnings = newer_features::warnings(&plan.sources);
                    plan.sources.notes.extend(warnings);
                }
                let is_usual = |warning: &_| flags.is_empty() || !warnings::is_extra(warning);
                messages_on_failure = diagnostics.warnings(|warning| {
                    is_usual(warning) || warnings::suggests_a_bug(warning, &diagnostics)
                });
                (diagnostics.warnings(is_usual), Ok(program))
            }
            CompileOutcome::Failed => {
                let version = compiler.toolchain.version.as_ref();
                let too_new = version.and_then(|version| {
                    newer_features::explain_failure(&plan.sources, &diagnostics, version)
                });
                needs_newer_tool = too_new.is_some();
                let missing = (tools.language.missing_hand_in(&diagnostics))
                    .map(|name| format!("the handout asks for the file {name}, but it is missing"));
                let reason = (too_new.or(missing))
                    .or_else(|| cargo::explain_missing_crate(&mut plan, &diagnostics));
                let mut messages = diagnostics.first_error().trim_end().to_owned();
                messages
                    .extend(version.map(|version| format!("\n(This message is from {version}.)")));
                (
                    messages,
                    Err(reason.unwrap_or_else(|| diagnostics.reason())),
                )
            }
            CompileOutcome::OverLimit(reason) => (String::new(), Err(reason)),
        };
        Ok(Build {
            notes: Vec::from_iter(plan.sources.notes.iter().map(|note| one_line(note))),
            doubts: plan.sources.doubts,
            messages,
            messages_on_failure,
            diagnostics,
            needs_newer_tool,
            program,
        })
    }
}

/// Creates the build plan, with the changes that the code needs in order to compile here as it did
/// on the student's computer.
fn plan_for(language: &Language, sources: Sources) -> BuildPlan {
    let mut plan = BuildPlan::new(sources);
    match language.family {
        Some(Family::C) => c::prepare(&mut plan),
        Some(Family::Rust) => rust::prepare(&mut plan, language),
        Some(Family::Python) => python::prepare(&mut plan),
        Some(Family::Java) | None => {}
    }
    if let Some(name) = &language.class {
        class::prepare(&mut plan, name);
    }
    plan
}

/// Returns the compile commands for a variant, in the order in which to try them. An empty list
/// means that there is no compile step.
fn commands_for<'l>(
    language: &'l Language,
    plan: &BuildPlan,
    variant: Variant,
) -> Vec<&'l Template> {
    match variant {
        Variant::Unchecked => Vec::new(),
        // The normal build of this program has already checked its syntax.
        Variant::Traced if language.family == Some(Family::Python) => Vec::new(),
        Variant::Debug if !language.debug.is_empty() => language.debug.iter().collect(),
        _ => {
            let project = plan.manifest.as_ref().and(language.build_project.as_ref());
            let first = project.or(language.build.as_ref());
            first.into_iter().chain(&language.build_otherwise).collect()
        }
    }
}

/// Returns the flags that the grader adds to the assignment's compile command for a variant.
fn flags_for(compiler: &Compiler, command: &Template, variant: Variant) -> Vec<String> {
    let (language, toolchain) = (compiler.language, compiler.toolchain);
    match variant {
        Variant::Optimised if compiler.is_like_gcc() => warnings::flags(command),
        Variant::Debug if compiler.is_like_gcc() => {
            vec![c::missing_return_option(toolchain).into()]
        }
        Variant::Draft => draft::flags(language, toolchain),
        Variant::Traced => {
            let mut flags = draft::flags(language, toolchain);
            if compiler.is_like_gcc() {
                flags.push(c::UNSET_MEMORY_OPTION.into());
            }
            flags
        }
        _ => Vec::new(),
    }
}
