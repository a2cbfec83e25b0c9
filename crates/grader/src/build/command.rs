//! Turns a command template into a real command line. It replaces each placeholder, such as
//! `{tool}` or `{sources}`, with its value for the current build. Both the compile commands and the
//! `run` command are filled in here.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::error::BuildError;
use super::language::Language;
use super::plan::BuildPlan;
use super::template::Template;
use super::toolchain::Toolchain;
use crate::source::{Family, GRADER_FOLDER};

/// The values of a command's placeholders, such as `{tool}` and `{main}`.
pub struct Placeholders<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub plan: &'a BuildPlan,
    pub standard: &'a str,
    /// The folder to put in front of the plan's relative paths. It is empty for a compile command,
    /// which runs inside that folder, so that the compiler's messages use the student's own file
    /// names.
    pub folder: &'a Path,
    pub program: &'a Path,
}

pub struct CommandLine {
    pub program: PathBuf,
    pub args: Vec<OsString>,
}

/// Returns the value of `{output}`: the subfolder for the files that a build produces.
pub fn output_in(folder: &Path) -> PathBuf {
    folder.join(GRADER_FOLDER).join("output")
}

/// Returns the value of `{program}`: the path of the compiled executable.
pub fn program_in(folder: &Path) -> PathBuf {
    output_in(folder).join(format!("program{EXE_SUFFIX}"))
}

impl Placeholders<'_> {
    pub fn fill(&self, template: &Template) -> Result<CommandLine, BuildError> {
        let (first, rest) = template
            .words()
            .split_first()
            .expect("a template has a first word");
        let mut args: Vec<OsString> = Vec::new();
        let program = match first.as_str() {
            "{tool}" => {
                args.extend(self.toolchain.args.iter().map(Into::into));
                self.toolchain.path.clone()
            }
            word if word.contains('{') => self.fill_word(word).into(),
            name => self
                .toolchain
                .companion(name, self.language)
                .map_err(BuildError::Toolchain)?,
        };
        for word in rest {
            if word == "{sources}" {
                let flags = self.plan.flags.iter();
                let known = flags.filter(|flag| !self.toolchain.options.is_refused(flag));
                args.extend(known.map(Into::into));
                let units = self.plan.sources.units.iter();
                args.extend(units.map(|unit| self.folder.join(unit).into()));
            } else if word == "json-render-diagnostics" && self.plan.is_draft {
                // A draft build needs rustc's suggested fixes, which appear only in its JSON
                // output.
                args.push("json".into());
            } else {
                // rustc's command has no `{sources}`, because rustc takes only the main file. So
                // the extra flags go before `{main}`.
                if word == "{main}" && self.language.family == Some(Family::Rust) {
                    args.extend(self.plan.flags.iter().map(Into::into));
                }
                args.push(self.fill_word(word));
            }
        }
        Ok(CommandLine { program, args })
    }

    /// Replaces the placeholders in one word of a command. It makes a single pass, so that braces
    /// in a student's file name are not mistaken for a placeholder.
    fn fill_word(&self, word: &str) -> OsString {
        let mut pieces = word.split('{');
        let mut filled = OsString::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, after)| Some((self.value(name)?, after)))
            {
                Some((value, after)) => filled.extend([value, after.into()]),
                None => filled.push(format!("{{{piece}")),
            }
        }
        filled
    }

    fn value(&self, placeholder: &str) -> Option<OsString> {
        Some(match placeholder {
            "tool" => self.toolchain.path.clone().into(),
            "standard" => self.standard.into(),
            "main" => self.folder.join(&self.plan.sources.main).into(),
            "class" => self.plan.sources.class.clone().into(),
            "manifest" => self.folder.join(self.plan.manifest.as_ref()?).into(),
            "program" => self.program.into(),
            "output" => output_in(self.folder).into(),
            _ => return None,
        })
    }
}
