//! What to compile: a submission's files, mended where need be, and which of them make the program.

use std::io;
use std::io::ErrorKind::{
    AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory,
};
use std::path::Path;

use super::choose::{Choice, Handout};
use super::source::{OURS, Source, is_header, name};
use super::{Kit, Misfit, c, java, python, rust};
use crate::assignment::language::Family;
use crate::results::Doubt;
use crate::text::SourceFile;

#[derive(Debug, Default)]
pub struct Plan {
    pub sources: Vec<Source>,
    /// Files that are not source, which a source may still include.
    pub other_files: Vec<SourceFile>,
    /// `{sources}`: the paths that the compiler is given.
    pub units: Vec<String>,
    /// The units that are surely needed, to be tried alone if the rest get in the way.
    pub needed_units: Vec<String>,
    /// `{main}`: the file where the program begins.
    pub main: String,
    /// `{class}`: what Java calls that file.
    pub class: String,
    /// `{manifest}`: the `Cargo.toml` of a Cargo project.
    pub manifest: Option<String>,
    /// Crates that the project asks for and that cannot be fetched.
    pub unavailable: Vec<String>,
    /// Arguments that go to the compiler before the units.
    pub flags: Vec<String>,
    /// The parts that have been taken out of the harness.
    pub misfits: Vec<Misfit>,
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
}

impl Plan {
    pub(super) fn draw_up(kit: &Kit, files: &[SourceFile], folder: Option<&str>) -> Self {
        let language = kit.language;
        let is_c = language.family == Some(Family::C);
        let mut plan = Self::default();
        let mut add = |path: String, file: &SourceFile| {
            let file = SourceFile {
                path,
                bytes: file.bytes.clone(),
            };
            if language.owns(&file.path) || (is_c && is_header(&file.path)) {
                plan.sources.push(Source::read(&file));
            } else {
                plan.other_files.push(file);
            }
        };
        for file in files.iter().filter(|file| !steers_the_build(&file.path)) {
            add(harmless(&file.path), file);
        }
        let is_left_out = |supplied: &&SourceFile| {
            !files
                .iter()
                .any(|own| own.name().eq_ignore_ascii_case(supplied.name()))
        };
        for file in kit.supplied.iter().filter(is_left_out) {
            // An `#include` is led to a supplied file. Other languages look beside the main file.
            add(
                if is_c {
                    format!("{OURS}/supplied/{}", file.path)
                } else {
                    file.path.clone()
                },
                file,
            );
        }
        for file in &kit.harness {
            add(format!("{OURS}/harness/{}", file.path), file);
        }
        plan.sources.sort_by(|a, b| a.path.cmp(&b.path));
        let handout = Handout { language, folder };
        match language.family {
            Some(Family::C) => c::arrange(&mut plan, handout),
            Some(Family::Rust) => rust::arrange(&mut plan, handout),
            Some(Family::Java) => java::arrange(&mut plan, handout),
            Some(Family::Python) => python::arrange(&mut plan, handout),
            None => plan.use_every_source(handout),
        }
        plan
    }

    pub fn of_one_file(path: &str, text: &str) -> Self {
        Self {
            sources: vec![Source::new(path, text)],
            units: vec![path.into()],
            main: path.into(),
            class: path.split('.').next().unwrap_or(path).into(),
            ..Self::default()
        }
    }

    fn use_every_source(&mut self, handout: Handout) {
        let choice = handout.main_among(&self.sources.iter().collect::<Vec<_>>(), |_| false);
        // With no rules for the language, a second file is as likely a module as a second program.
        self.main = choice.map(|choice| choice.path).unwrap_or_default();
        self.class = name(&self.main)
            .split('.')
            .next()
            .unwrap_or_default()
            .into();
        self.units = self
            .sources
            .iter()
            .map(|source| source.path.clone())
            .collect();
    }

    /// Makes the chosen file the main one.
    pub fn begin_at(&mut self, choice: Option<Choice>) {
        if let Some(choice) = choice {
            self.main = choice.path;
            self.notes.extend(choice.note);
            self.doubts.extend(choice.doubt);
        }
    }

    pub fn source(&self, path: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.path == path)
    }

    pub fn source_mut(&mut self, path: &str) -> Option<&mut Source> {
        self.sources.iter_mut().find(|source| source.path == path)
    }

    /// The harness's own source file, if the assignment has one.
    pub fn harness(&self) -> Option<&Source> {
        let prefix = format!("{OURS}/harness/");
        self.sources
            .iter()
            .find(|source| source.path.starts_with(&prefix) && !is_header(&source.path))
    }

    /// Adds a note, unless it has been made already.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn write_under(&self, folder: &Path, family: Option<Family>) -> io::Result<()> {
        for source in &self.sources {
            source
                .to_file(family == Some(Family::C))
                .write_under(folder)?;
        }
        // A file that is not source may have a name that this system refuses, and is seldom needed.
        let mut failures = self
            .other_files
            .iter()
            .filter_map(|file| file.write_under(folder).err());
        let is_the_machines = |error: &io::Error| {
            !matches!(
                error.kind(),
                InvalidFilename | InvalidInput | IsADirectory | NotADirectory | AlreadyExists
            )
        };
        failures.find(is_the_machines).map_or(Ok(()), Err)
    }
}

/// Whether a file would change how the tools behave, or take the place of one of ours.
fn steers_the_build(path: &str) -> bool {
    let path = path.to_lowercase();
    path.starts_with(OURS)
        || path
            .split('/')
            .any(|part| part == ".cargo" || part.ends_with(".gch") || part.ends_with(".pch"))
        || ["cargo.lock", "rust-toolchain", "rust-toolchain.toml"].contains(&name(&path))
}

/// The path with nothing in it that a compiler would take for an option or a file of options.
pub fn harmless(path: &str) -> String {
    let mend = |part: &str| {
        if part.starts_with(['-', '@']) {
            format!("_{part}")
        } else {
            part.to_owned()
        }
    };
    path.split('/').map(mend).collect::<Vec<_>>().join("/")
}
