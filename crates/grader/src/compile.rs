//! Turns a submission's files into a program, by the commands in the assignment's language tables.
//!
//! `choose` settles the language, a family's module draws up a `Plan` of what to compile, and a
//! `Workshop` carries it out. What is wrong with a submission is a value in its [`Build`]; a
//! [`CompileError`] is always the machine's fault or ours.

mod c;
mod cargo;
mod choose;
mod command;
mod diagnostics;
mod explain;
mod harness;
mod java;
mod plan;
mod precompiled;
mod program;
mod python;
mod rust;
mod source;
mod toolchain;
mod workshop;

use std::fmt::Write;
use std::io;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::assignment::{Assignment, Language};
use crate::results::{Doubt, sentences};
use crate::sandbox::{AfterInput, Ending, Sandbox, SandboxError};
use crate::text::{SourceFile, excerpt};
use plan::Plan;
use precompiled::Precompiled;
use toolchain::Toolchain;
use workshop::Workshop;

pub use harness::Misfit;
pub use program::Program;

/// Far more than any coursework has. Working out which files need which takes more than linear time.
const MOST_SOURCES: usize = 200;

/// Builds submissions for one assignment. Many threads may share it.
pub struct Builder<'a> {
    assignment: &'a Assignment,
    sandbox: &'a Sandbox,
    kits: Vec<Kit<'a>>,
}

/// A language, and what is worked out once for all of its submissions.
struct Kit<'a> {
    language: &'a Language,
    supplied: Vec<SourceFile>,
    harness: Vec<SourceFile>,
    toolchain: OnceLock<Result<Toolchain, String>>,
    fingerprint: OnceLock<String>,
    self_test: OnceLock<Result<(), String>>,
    precompiled: Precompiled,
}

/// Which of a language's builds to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Optimised,
    /// Unoptimised, with what checks the compiler offers.
    Debug,
}

/// What came of building a submission.
#[derive(Debug)]
pub struct Build {
    /// The language's name, as people write it.
    pub language: Option<String>,
    /// What was tolerated, for the student.
    pub notes: Vec<String>,
    /// What was guessed, for staff.
    pub doubts: Vec<Doubt>,
    /// The compiler's first error, or its first few warnings.
    pub messages: String,
    /// The program, or one line on why there is none.
    pub program: Result<Program, String>,
}

impl Build {
    /// For a submission that no compiler was given.
    fn refused(language: Option<String>, reason: String) -> Self {
        Self {
            language,
            notes: Vec::new(),
            doubts: Vec::new(),
            messages: String::new(),
            program: Err(reason),
        }
    }
}

/// A failure of the machine or the grader, never of the student. The text gives the next step.
#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error("{0}")]
    Toolchain(String),
    #[error(
        "cannot write to the temporary folder: {0}. Free some space there, or set TMPDIR to another"
    )]
    Disk(#[from] io::Error),
    #[error("the build ran out of time on the clock. Run again when the machine is less busy")]
    WallClock,
    #[error(
        "the compiler was stopped by the machine: {0}. Free some memory or disk space, and run again"
    )]
    Stopped(String),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// Whether one language's tool is installed.
#[derive(Clone, Debug)]
pub struct ToolReport {
    pub language: String,
    /// Its path and version, or how to install it.
    pub found: Result<String, String>,
}

/// Looks for the tool of each of the assignment's languages.
pub fn survey(assignment: &Assignment, sandbox: &Sandbox) -> Vec<ToolReport> {
    let report = |language: &Language| ToolReport {
        language: language.name.clone(),
        found: Toolchain::find(language, sandbox).map(|toolchain| toolchain.to_string()),
    };
    assignment.languages.values().map(report).collect()
}

impl<'a> Builder<'a> {
    /// Starts nothing: each toolchain is looked for when a submission first needs it.
    pub fn new(assignment: &'a Assignment, sandbox: &'a Sandbox) -> Self {
        let files_under = |folder: &Option<String>| {
            folder
                .as_ref()
                .map_or_else(Vec::new, |folder| assignment.files_under(folder))
        };
        let kit = |language: &'a Language| Kit {
            language,
            supplied: files_under(&language.supplied),
            harness: files_under(&language.harness),
            toolchain: OnceLock::new(),
            fingerprint: OnceLock::new(),
            self_test: OnceLock::new(),
            precompiled: Precompiled::default(),
        };
        Self {
            assignment,
            sandbox,
            kits: assignment.languages.values().map(kit).collect(),
        }
    }

    /// Identifies all that goes into this submission's build, other than its own files.
    pub fn fingerprint(&self, files: &[SourceFile]) -> Result<String, CompileError> {
        let Some((kit, doubt)) = choose::language(&self.kits, files) else {
            return Ok(self.no_sources());
        };
        let toolchain = self.toolchain(kit)?;
        let shared = kit.fingerprint.get_or_init(|| {
            let mut hash = Sha256::new();
            hash.update(format!(
                "{:?} {:?} {}",
                kit.language,
                self.assignment.folder,
                toolchain.identity()
            ));
            for file in kit.supplied.iter().chain(&kit.harness) {
                hash.update(format!("\0{}\0{}\0", file.path, file.bytes.len()));
                hash.update(&file.bytes);
            }
            hash.finalize().iter().fold(String::new(), |mut hex, byte| {
                let _ = write!(hex, "{byte:02x}");
                hex
            })
        });
        Ok(format!("{shared}{}", sentences(doubt.as_slice())))
    }

    /// Whether the submission's language has a [`Variant::Debug`] build.
    pub fn can_debug(&self, files: &[SourceFile]) -> bool {
        choose::language(&self.kits, files).is_some_and(|(kit, _)| !kit.language.debug.is_empty())
    }

    pub fn build(&self, files: &[SourceFile], variant: Variant) -> Result<Build, CompileError> {
        let Some((kit, doubt)) = choose::language(&self.kits, files) else {
            return Ok(Build::refused(None, self.no_sources()));
        };
        let count = files
            .iter()
            .filter(|file| kit.language.owns(&file.path))
            .count();
        if count > MOST_SOURCES {
            let reason = format!(
                "there are {count} source files, and the most is {MOST_SOURCES}: hand in only your own"
            );
            return Ok(Build::refused(Some(kit.language.name.clone()), reason));
        }
        let mut plan = Plan::draw_up(kit, files, self.assignment.folder.as_deref());
        plan.doubts.extend(doubt);
        let build = self.workshop(kit)?.build(plan, variant)?;
        if build.program.is_err() {
            self.test_kit(kit)?;
        }
        Ok(build)
    }

    /// Fails if even a trivial program in the submission's language does not build and run here. Call
    /// it before blaming a student for a program that never answers; a failed build calls it itself.
    pub fn test_toolchain(&self, files: &[SourceFile]) -> Result<(), CompileError> {
        choose::language(&self.kits, files).map_or(Ok(()), |(kit, _)| self.test_kit(kit))
    }

    fn test_kit(&self, kit: &Kit<'a>) -> Result<(), CompileError> {
        let Some(text) = &kit.language.self_test else {
            return Ok(());
        };
        let toolchain = self.toolchain(kit)?;
        let outcome = kit.self_test.get_or_init(|| match self.fault_with(kit, text) {
            Ok(None) => Ok(()),
            Ok(Some(fault)) => Err(format!(
                "{toolchain} fails even on a trivial {} program. Check the installation, and the \
                 assignment's commands and limits. {fault}",
                kit.language.name
            )),
            Err(error) => Err(error.to_string()),
        });
        outcome.clone().map_err(CompileError::Toolchain)
    }

    /// What goes wrong when `text` is built and run as a whole program.
    fn fault_with(&self, kit: &Kit<'a>, text: &str) -> Result<Option<String>, CompileError> {
        let plan = Plan::of_one_file(&format!("Main.{}", kit.language.extensions[0]), text);
        let build = self.workshop(kit)?.build(plan, Variant::Optimised)?;
        let program = match build.program {
            Ok(program) => program,
            Err(reason) => {
                return Ok(Some(format!(
                    "It does not build: {reason}\n{}",
                    build.messages
                )));
            }
        };
        let limits = self
            .assignment
            .run_limits
            .with_time_scaled(program.time_scale());
        let run = self
            .sandbox
            .run(&program.job(Vec::new(), AfterInput::Stop, limits))?;
        Ok((run.ending != Ending::Exited(0)).then(|| {
            format!(
                "It does not run.\n{}",
                excerpt(&[run.stdout, run.stderr].concat(), 600)
            )
        }))
    }

    fn toolchain<'k>(&self, kit: &'k Kit<'a>) -> Result<&'k Toolchain, CompileError> {
        let found = kit
            .toolchain
            .get_or_init(|| Toolchain::find(kit.language, self.sandbox));
        found
            .as_ref()
            .map_err(|advice| CompileError::Toolchain(advice.clone()))
    }

    fn workshop<'k>(&'k self, kit: &'k Kit<'a>) -> Result<Workshop<'k>, CompileError> {
        Ok(Workshop {
            language: kit.language,
            toolchain: self.toolchain(kit)?,
            precompiled: &kit.precompiled,
            sandbox: self.sandbox,
            limits: self.assignment.build_limits,
        })
    }

    fn no_sources(&self) -> String {
        let describe =
            |kit: &Kit| format!("{} (.{})", kit.language.name, kit.language.extensions[0]);
        let languages: Vec<String> = self.kits.iter().map(describe).collect();
        format!(
            "there are no source files in any of these languages: {}",
            languages.join(", ")
        )
    }
}
