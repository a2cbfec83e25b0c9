//! The settings that say how to recognise, compile and run a submission in one language. They come
//! from a `[language.KEY]` table in the assignment's TOML file, with defaults from
//! `assignment/languages.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::diagnostics::Diagnostics;
use super::template::Template;
use crate::sandbox::Amount;
use crate::source::Family;
use crate::text::{SourceFile, path};

/// One `[language.KEY]` table of an assignment.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The language's name for messages, such as `C++`.
    pub name: String,
    /// The extensions of the language's source files, without the dot.
    pub extensions: Vec<String>,
    /// The files that the handout asks for.
    #[serde(default)]
    pub hand_in: Vec<String>,
    pub family: Option<Family>,
    /// The assignment's folder of default files, each of which is used if a submission does not
    /// have its own.
    pub supplied: Option<String>,
    /// The assignment's folder of test code, which supplies the `main` function for every
    /// submission.
    pub harness: Option<String>,
    /// The name of the C++ class for which test code is generated to fit each submission. This is
    /// an alternative to `harness`.
    pub class: Option<String>,
    /// The command names of the compiler or interpreter, in order of preference.
    pub tool: Vec<String>,
    /// An environment variable that overrides `tool`.
    pub tool_variable: Option<String>,
    /// The arguments that make the tool print its version. The default is `--version`.
    pub version: Option<Template>,
    /// The arguments that make the tool print the folder that it is installed in.
    pub home: Option<Template>,
    /// Whether `tool`, `tool_variable` and `home` have the grader's built-in values, and were not
    /// changed by the assignment. No TOML key can set this.
    #[serde(skip)]
    pub has_built_in_lookup: bool,
    #[serde(default)]
    pub install: Install,
    /// The values for `{standard}`, which are tried in order until the code compiles.
    #[serde(default)]
    pub standards: Vec<String>,
    pub build: Option<Template>,
    /// The command to try if `build` fails, for example because the compiler has no sanitizers.
    pub build_otherwise: Option<Template>,
    /// The command that replaces `build` for a Cargo project.
    pub build_project: Option<Template>,
    /// The commands that compile a debug build, which helps to explain a crash. They are tried in
    /// order until one works.
    #[serde(default)]
    pub debug: Vec<Template>,
    /// A standard header, such as `iostream`, to precompile once and reuse for every submission.
    pub precompile: Option<String>,
    pub run: Template,
    /// The environment variables to set when compiling and when running the program.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The factor by which a run's time limits are multiplied for this language.
    pub time_scale: Option<Amount>,
    /// The source of a tiny test program. If it does not compile and run, the compiler's
    /// installation is broken.
    pub self_test: Option<String>,
}

/// The advice on installing the compiler or interpreter, for each operating system.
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
    /// Whether `path` has one of this language's extensions, ignoring letter case.
    pub fn owns(&self, path: &str) -> bool {
        path::has_extension(path, &self.extensions)
    }

    /// Whether the handout asks for a file of this name.
    pub fn asks_for(&self, path: &str) -> bool {
        self.hand_in
            .iter()
            .any(|asked| path::same_name(asked, path))
    }

    /// Returns the name of a file that the handout asks for, if the compiler's first error is that
    /// this file is missing.
    pub fn missing_hand_in(&self, diagnostics: &Diagnostics) -> Option<&String> {
        (self.hand_in.iter())
            .find(|name| diagnostics.lacks_file(name) && diagnostics.reason().contains(*name))
    }

    /// Checks that the settings are consistent, and that the folders that they name are among the
    /// assignment's `files`. The error is a message for the assignment's author.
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
