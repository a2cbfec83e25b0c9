//! Runs the compiler again and again until a submission compiles, or until there is nothing left to
//! try.
//!
//! Most submissions need one run. After a failure, the grader tries the free fixes for the errors
//! (see `fixes`), then the language's other standards, then leaving out files that may not be
//! needed, and finally the language's other compile commands.

use std::path::Path;

use super::command::program_in;
use super::compiler::{CompileAttempt, CompileOutcome, CompiledFile, Compiler};
use super::diagnostics::Diagnostics;
use super::error::BuildError;
use super::fixes::standard_headers;
use super::incremental::IncrementalBuild;
use super::plan::BuildPlan;
use super::sources::Sources;
use super::template::Template;
use super::{class, fixes, harness, rust};
use crate::results::Doubt;
use crate::source::Family;
use crate::text::list;

/// The most rounds of fixing and recompiling. Each fix removes its own cause, so this limit only
/// guards against a bug in the grader.
const MOST_ROUNDS_OF_FIXES: usize = 16;

/// Tries the `commands` in order, moving on only while the compiler reports errors, and returns the
/// last attempt. With no commands, it only writes the files to `folder` and reports success.
pub fn build_with_retries(
    compiler: &Compiler,
    commands: &[&Template],
    plan: &mut BuildPlan,
    folder: &Path,
) -> Result<CompileAttempt, BuildError> {
    let Some((command, fallbacks)) = commands.split_first() else {
        plan.write_under(folder, compiler.language.family)?;
        let built = CompiledFile {
            path: program_in(folder),
            sanitized: false,
        };
        return Ok(CompileAttempt {
            diagnostics: Diagnostics::default(),
            outcome: CompileOutcome::Succeeded(built),
        });
    };
    let mut retries = Retries {
        compiler,
        command,
        folder,
        unfixable_error: None,
    };
    let mut attempt = retries.with_fixes(plan)?;
    for fallback in fallbacks {
        // A draft build tries automatic fixes, so errors in its code are expected. Another command
        // would only find the same errors.
        let has_bad_edits =
            plan.is_draft && attempt.diagnostics.errors().any(|one| one.place.is_some());
        if attempt.outcome != CompileOutcome::Failed || has_bad_edits {
            break;
        }
        (retries.command, retries.unfixable_error) = (fallback, Some(attempt.diagnostics.reason()));
        attempt = retries.with_fixes(plan)?;
    }
    standard_headers::add_notes(plan);
    Ok(attempt)
}

/// The state for retrying one compile command.
struct Retries<'a> {
    compiler: &'a Compiler<'a>,
    command: &'a Template,
    folder: &'a Path,
    /// The error that the previous command ended with. Other language standards did not remove it
    /// then, so they are not tried for it again.
    unfixable_error: Option<String>,
}

impl Retries<'_> {
    /// Returns the language standards to try, with the usual one first. The list is empty if the
    /// command has no `{standard}`.
    fn standards(&self) -> &[String] {
        if self.command.mentions("{standard}") {
            &self.compiler.language.standards
        } else {
            &[]
        }
    }

    /// Writes the plan's files into the build folder, and compiles them once with `standard`.
    fn attempt(&self, plan: &BuildPlan, standard: &str) -> Result<CompileAttempt, BuildError> {
        let Self {
            compiler,
            command,
            folder,
            ..
        } = *self;
        plan.write_under(folder, compiler.language.family)?;
        let can_be_split = compiler.is_like_gcc()
            && command.mentions("{sources}")
            && command.mentions("{program}");
        if can_be_split && let Some(build_cache) = compiler.build_cache {
            let incremental = IncrementalBuild {
                compiler,
                build_cache,
                command,
                plan,
                standard,
                folder,
            };
            if let Some(run) = incremental.build()? {
                return compiler.attempt_of(&run, command, plan, folder);
            }
        }
        let run = compiler.run(command, plan, standard, folder, &program_in(Path::new("")))?;
        compiler.attempt_of(&run, command, plan, folder)
    }

    /// Compiles the plan. After each failure, it works around what it can, such as code that only
    /// another compiler accepts, and compiles again.
    fn with_fixes(&self, plan: &mut BuildPlan) -> Result<CompileAttempt, BuildError> {
        let usual = self.standards().first().map_or("", String::as_str);

        let mut attempt = self.attempt(plan, usual)?;
        for _ in 0..MOST_ROUNDS_OF_FIXES {
            if attempt.outcome != CompileOutcome::Failed {
                break;
            }
            let is_fixed = match self.compiler.language.family {
                Some(Family::C) => {
                    let class = self.compiler.language.class.as_ref();
                    fixes::make_free_fixes(plan, &attempt.diagnostics)
                        || class.is_some_and(|name| {
                            class::add_missing_bodies(plan, &attempt.diagnostics, name)
                        })
                }
                Some(Family::Rust) => rust::keep_debug_code(plan),
                _ => false,
            };
            if !is_fixed && !harness::leave_out_unbuilt_parts(plan, &attempt.diagnostics) {
                if plan.is_draft || plan.is_joined {
                    break;
                }
                attempt = self.with_other_standards(attempt, plan)?;
                if attempt.outcome != CompileOutcome::Failed
                    || (self.compiler.language.missing_hand_in(&attempt.diagnostics)).is_some()
                    || !leave_out_optional_units(&mut plan.sources, &attempt.diagnostics)
                {
                    break;
                }
            }
            attempt = self.attempt(plan, usual)?;
        }
        let has_failed = attempt.outcome == CompileOutcome::Failed && !plan.is_draft;
        if has_failed && standard_headers::remove_useless(plan, &attempt.diagnostics) {
            attempt = self.attempt(plan, usual)?;
        }
        Ok(attempt)
    }

    /// Tries the other language standards, and returns the first attempt that compiles. If none
    /// does, returns the attempt with the fewest errors, because the student most likely wrote for
    /// that standard.
    fn with_other_standards(
        &self,
        mut best: CompileAttempt,
        plan: &mut BuildPlan,
    ) -> Result<CompileAttempt, BuildError> {
        let Some((usual, others)) = self.standards().split_first() else {
            return Ok(best);
        };
        for standard in others {
            let is_known = self.unfixable_error == Some(best.diagnostics.reason());
            if is_known || !best.diagnostics.may_depend_on_the_standard() {
                break;
            }
            let attempt = self.attempt(plan, standard)?;
            if matches!(attempt.outcome, CompileOutcome::Succeeded(_)) {
                let language = &self.compiler.language.name;
                let [usual, standard] = [usual, standard]
                    .map(|wanted| self.compiler.toolchain.options.standard_for(wanted));
                plan.sources.note(format!(
                    "Your code does not compile with the usual {language} standard ({usual}), so \
                     the grader compiled it with the standard {standard} instead."
                ));
                return Ok(attempt);
            }
            if attempt.diagnostics.gets_further_than(&best.diagnostics) {
                best = attempt;
            }
        }
        Ok(best)
    }
}

/// Stops compiling the source files that the program may not need, if they may have caused the
/// errors. Returns whether any were left out, and if so flags the submission for review.
fn leave_out_optional_units(sources: &mut Sources, diagnostics: &Diagnostics) -> bool {
    let mut optional = sources.units.clone();
    optional.retain(|unit| !sources.needed_units.contains(unit));
    // A linker error names no file, so any file may have caused it.
    let may_be_to_blame = diagnostics.errors().any(|error| {
        error
            .place
            .as_ref()
            .is_none_or(|place| optional.contains(&place.file))
    });
    if sources.needed_units.is_empty() || optional.is_empty() || !may_be_to_blame {
        return false;
    }
    sources.units = std::mem::take(&mut sources.needed_units);
    sources.note(format!(
        "The grader left out {} and compiled your program again, because compiling all of your \
         files together gave this error: {}",
        list(&optional),
        diagnostics.reason()
    ));
    sources
        .doubts
        .push(Doubt::FilesBrokeBuild { files: optional });
    true
}
