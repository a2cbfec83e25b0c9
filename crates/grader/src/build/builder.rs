//! Builds submissions, with what is worked out once for each language.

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

/// Many threads may share it.
pub struct Builder<'a> {
    sandbox: &'a Sandbox,
    build_limits: Limits,
    run_limits: Limits,
    /// By the key of the language's table.
    tools: BTreeMap<&'a str, LanguageTools<'a>>,
    /// Where to keep what a later check can use again.
    pub build_cache: Option<BuildCache>,
    /// Whether so many builds are to come that a header is worth precompiling at once.
    pub expects_many_builds: bool,
    /// Whether the work will be graded on another computer, whose tools may be older.
    pub is_at_home: bool,
}

/// One language on this machine. Each part is made when a submission first needs it.
struct LanguageTools<'a> {
    language: &'a Language,
    toolchain: OnceLock<Result<Toolchain, String>>,
    self_test: OnceLock<Result<(), String>>,
    /// By variant, for separate units and for joined ones.
    precompiled: [[PrecompiledHeader; 2]; 5],
}

/// Which of a language's builds to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Optimised,
    /// Unoptimised, with what checks the compiler offers.
    Debug,
    /// For trying edits: quick to make, and with every error.
    Draft,
    /// For a language that needs no build to run, with its check of the syntax left out.
    Unchecked,
    /// For an instrumented copy: quick to make, and alike in every run.
    Traced,
}

impl Variant {
    /// Whether the build is made for the grader's own use, so that speed is all that matters.
    fn is_quick(self) -> bool {
        matches!(self, Self::Draft | Self::Traced)
    }
}

/// What came of building a submission.
#[derive(Debug)]
pub struct Build {
    /// What was tolerated, for the student.
    pub notes: Vec<String>,
    /// What was guessed, for staff.
    pub doubts: Vec<Doubt>,
    /// The compiler's first error, or its first few warnings.
    pub messages: String,
    /// The same with further warnings, for a program that fails.
    pub messages_on_failure: String,
    pub said: Diagnostics,
    /// Whether the build failed on something that a newer compiler or interpreter has.
    pub needs_newer_tool: bool,
    /// The program, or one line on why there is none.
    pub program: Result<Program, String>,
}

impl<'a> Builder<'a> {
    /// Starts nothing. Every other method takes the key of one of these languages.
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
            is_at_home: false,
        }
    }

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

    /// Makes a quick variant with the units of a C++ program joined into one. A failure may be due to
    /// the joining, so the caller then builds in the usual way.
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

    /// Fails if even a trivial program in the language does not build and run here. Call it before
    /// blaming a student for a program that never answers. A failed build calls it itself.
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

    /// What goes wrong when `text` is built and run as a whole program.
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
        // Cargo chooses the form of rustc's messages itself, and its command line is changed instead.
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
                if self.is_at_home && variant == Variant::Optimised {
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
            said: diagnostics,
            needs_newer_tool,
            program,
        })
    }
}

/// Adds what the language's family needs in order to build here as it did at home.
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

/// To be tried in order.
fn commands_for<'l>(
    language: &'l Language,
    plan: &BuildPlan,
    variant: Variant,
) -> Vec<&'l Template> {
    match variant {
        Variant::Unchecked => Vec::new(),
        // The student's own build has already checked the syntax.
        Variant::Traced if language.family == Some(Family::Python) => Vec::new(),
        Variant::Debug if !language.debug.is_empty() => language.debug.iter().collect(),
        _ => {
            let project = plan.manifest.as_ref().and(language.build_project.as_ref());
            let first = project.or(language.build.as_ref());
            first.into_iter().chain(&language.build_otherwise).collect()
        }
    }
}

/// What we add to the assignment's command.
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
