//! Builds submissions, with what is worked out once for each language.

use std::collections::BTreeMap;
use std::fs;
use std::sync::OnceLock;

use super::command::output_in;
use super::compiler::{Compiler, Outcome, new_folder};
use super::diagnostics::Diagnostics;
use super::draft;
use super::error::BuildError;
use super::language::Language;
use super::plan::Plan;
use super::precompiled::Precompiled;
use super::program::Program;
use super::retries::build_with_retries;
use super::sanitizer::Clues;
use super::sources::Sources;
use super::toolchain::Toolchain;
use super::{c, cargo, class, python, rust};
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
    tools: BTreeMap<&'a str, Tools<'a>>,
}

/// One language on this machine. Each part is made when a submission first needs it.
struct Tools<'a> {
    language: &'a Language,
    toolchain: OnceLock<Result<Toolchain, String>>,
    self_test: OnceLock<Result<(), String>>,
    precompiled: Precompiled,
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
    pub said: Diagnostics,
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
            let unmade = Tools {
                language,
                toolchain: OnceLock::new(),
                self_test: OnceLock::new(),
                precompiled: Precompiled::default(),
            };
            tools.insert(key.as_str(), unmade);
        }
        Self {
            sandbox,
            build_limits,
            run_limits,
            tools,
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

    pub fn build(&self, sources: &Sources, variant: Variant) -> Result<Build, BuildError> {
        let key = &sources.language;
        let plan = plan_for(self.tools[key.as_str()].language, sources.clone());
        let build = self.carry_out(key, plan, variant)?;
        if build.program.is_err() {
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
            .get_or_init(|| match self.fault_with(key, text) {
                Ok(None) => Ok(()),
                Ok(Some(fault)) => Err(format!(
                    "{toolchain} fails even on a trivial {} program. Check the installation, \
                 and the assignment's commands and limits. {fault}",
                    tools.language.name
                )),
                Err(error) => Err(error.to_string()),
            });
        outcome.clone().map_err(BuildError::Toolchain)
    }

    /// What goes wrong when `text` is built and run as a whole program.
    fn fault_with(&self, key: &str, text: &str) -> Result<Option<String>, BuildError> {
        let name = format!("Main.{}", self.tools[key].language.extensions[0]);
        let plan = Plan::new(Sources::of_one_file(&name, text));
        let Build {
            program, messages, ..
        } = self.carry_out(key, plan, Variant::Optimised)?;
        let program = match program {
            Ok(program) => program,
            Err(reason) => return Ok(Some(format!("It does not build: {reason}\n{messages}"))),
        };
        let limits = self.run_limits.with_time_scaled(program.time_scale());
        let run = self
            .sandbox
            .run(&program.job(Vec::new(), AfterInput::Stop, limits))?;
        if run.ending == Ending::Exited(0) {
            return Ok(None);
        }
        let printed = excerpt(&[run.stdout, run.stderr].concat(), 600);
        Ok(Some(format!("It does not run.\n{printed}")))
    }

    fn carry_out(&self, key: &str, mut plan: Plan, variant: Variant) -> Result<Build, BuildError> {
        let tools = &self.tools[key];
        let mut compiler = Compiler {
            language: tools.language,
            toolchain: self.toolchain(key)?,
            sandbox: self.sandbox,
            limits: self.build_limits,
            precompiled: None,
        };
        let commands: Vec<_> = if variant == Variant::Debug && !tools.language.debug.is_empty() {
            plan.flags
                .extend(c::debug_flag(tools.language, compiler.toolchain));
            tools.language.debug.iter().collect()
        } else if variant == Variant::Unchecked {
            Vec::new()
        } else {
            if variant == Variant::Draft {
                plan.is_draft = true;
                plan.flags
                    .extend(draft::flags(tools.language, compiler.toolchain));
            } else {
                compiler.precompiled = tools.precompiled.offer(&compiler, &mut plan);
            }
            let project = plan
                .manifest
                .as_ref()
                .and(tools.language.build_project.as_ref());
            let first = project.or(tools.language.build.as_ref());
            first
                .into_iter()
                .chain(&tools.language.build_otherwise)
                .collect()
        };
        let folder = new_folder()?;
        fs::create_dir_all(output_in(folder.path()))?;
        let attempt = build_with_retries(&compiler, &commands, &mut plan, folder.path())?;
        let said = attempt.said;
        let (messages, program) = match attempt.outcome {
            Outcome::Built(built) => {
                let mut program = Program::built(&compiler, &plan, folder, &built)?;
                program.clues =
                    (variant == Variant::Debug).then(|| Clues::new(&plan.sources, &said));
                (said.warnings(), Ok(program))
            }
            Outcome::Refused => {
                let reason = cargo::blame(&mut plan, &said).unwrap_or_else(|| said.reason());
                (said.first_error(), Err(reason))
            }
            Outcome::OverLimit(reason) => (String::new(), Err(reason)),
        };
        Ok(Build {
            notes: plan
                .sources
                .notes
                .iter()
                .map(|note| one_line(note))
                .collect(),
            doubts: plan.sources.doubts,
            messages,
            said,
            program,
        })
    }
}

/// Adds what the language's family needs in order to build here as it did at home.
fn plan_for(language: &Language, sources: Sources) -> Plan {
    let mut plan = Plan::new(sources);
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
