//! How to recognise, build and run a submission in one language.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::diagnostics::Diagnostics;
use super::template::Template;
use crate::sandbox::Amount;
use crate::source::Family;
use crate::text::{SourceFile, path};

/// `[language.KEY]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// As people write it, such as `C++`.
    pub name: String,
    /// The endings of its source files, without the dot.
    pub extensions: Vec<String>,
    /// The files that the handout asks for.
    #[serde(default)]
    pub hand_in: Vec<String>,
    pub family: Option<Family>,
    /// The assignment's folder of files that stand in for those that a submission leaves out.
    pub supplied: Option<String>,
    /// The assignment's folder of files that hold the `main` of every submission.
    pub harness: Option<String>,
    /// In place of that: the C++ class for which a harness is written to fit each submission.
    pub class: Option<String>,
    /// The names under which the compiler or interpreter may be found, best first.
    pub tool: Vec<String>,
    /// An environment variable that overrides `tool`.
    pub tool_variable: Option<String>,
    /// The arguments that make the tool print its version, if not `--version`.
    pub version: Option<Template>,
    /// The arguments that make the tool print the folder that it is installed in.
    pub home: Option<Template>,
    /// Whether `tool`, `tool_variable` and `home` are the grader's own, and not the assignment's.
    /// No TOML key can set this.
    #[serde(skip)]
    pub has_built_in_lookup: bool,
    #[serde(default)]
    pub install: Install,
    /// The values for `{standard}`, tried in order until one builds.
    #[serde(default)]
    pub standards: Vec<String>,
    pub build: Option<Template>,
    /// Tried if `build` fails, as where a compiler has no sanitizers.
    pub build_otherwise: Option<Template>,
    /// Takes the place of `build` for a Cargo project.
    pub build_project: Option<Template>,
    /// Builds that help to explain a crash, tried in order until one works.
    #[serde(default)]
    pub debug: Vec<Template>,
    /// A standard header that is worth compiling once for a whole class.
    pub precompile: Option<String>,
    pub run: Template,
    /// Environment variables for the build and the program.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// Multiplies the time that a run may take.
    pub time_scale: Option<Amount>,
    /// A program that must build and run, or else the toolchain is broken.
    pub self_test: Option<String>,
}

/// How to install the tool on each system.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Install {
    linux: Option<String>,
    macos: Option<String>,
    windows: Option<String>,
}

impl Install {
    pub fn on_this_system(&self) -> Option<&str> {
        match std::env::consts::OS {
            "macos" => self.macos.as_deref(),
            "windows" => self.windows.as_deref(),
            _ => self.linux.as_deref(),
        }
    }
}

impl Language {
    /// Whether a file's name ends as this language's sources do, in any letter case.
    pub fn owns(&self, path: &str) -> bool {
        path::has_extension(path, &self.extensions)
    }

    /// Whether the handout asks for a file of this name.
    pub fn asks_for(&self, path: &str) -> bool {
        self.hand_in
            .iter()
            .any(|asked| path::same_name(asked, path))
    }

    /// The file that the handout asks for, if a build's first error is that this file is missing.
    pub fn missing_hand_in(&self, diagnostics: &Diagnostics) -> Option<&String> {
        (self.hand_in.iter())
            .find(|name| diagnostics.lacks_file(name) && diagnostics.reason().contains(*name))
    }

    /// Checks the table against the files that came with the assignment.
    pub fn check(&self, files: &[SourceFile]) -> Result<(), String> {
        if self.extensions.is_empty()
            || self
                .extensions
                .iter()
                .any(|ending| ending.is_empty() || ending.contains(['.', '*', '/']))
        {
            return Err(
                "`extensions` must list file extensions without the dot, such as [\"cpp\", \
                 \"h\"]"
                    .into(),
            );
        }
        if self.tool.is_empty() {
            return Err("`tool` must name a compiler or an interpreter, such as [\"g++\"]".into());
        }
        let mut builds = self
            .build
            .iter()
            .chain(&self.build_otherwise)
            .chain(&self.debug);
        if self.standards.is_empty() && builds.any(|build| build.mentions("{standard}")) {
            return Err(
                "a command uses {standard}, so list the values to try in `standards`".into(),
            );
        }
        let makes_program = self
            .build
            .as_ref()
            .is_some_and(|build| build.mentions("{program}"));
        if self.run.mentions("{program}") && !makes_program {
            return Err(
                "`run` uses {program}, so `build` must create that file, as with `-o \
                 {program}`"
                    .into(),
            );
        }
        if self.harness.is_some() && self.family.is_none() {
            return Err(
                "with `harness`, set `family` to \"c\", \"java\", \"python\" or \"rust\"".into(),
            );
        }
        if self.class.is_some()
            && (self.harness.is_some() || self.family != Some(Family::C) || !self.owns("a.cpp"))
        {
            return Err("`class` is for C++ only, and cannot be used with `harness`".into());
        }
        for (key, folder) in [("supplied", &self.supplied), ("harness", &self.harness)] {
            let Some(folder) = folder else { continue };
            let prefix = format!("{}/", folder.trim_end_matches('/'));
            if !files.iter().any(|file| file.path.starts_with(&prefix)) {
                return Err(format!(
                    "`{key}` names the folder `{folder}`, but there are no files in it; put the \
                     files in a folder `{key}/` beside this file, or remove the `{key}` key"
                ));
            }
        }
        Ok(())
    }
}
