//! What a build is given: a submission's files, and which of them make up the program.

use std::collections::BTreeMap;

use crate::results::Doubt;
use crate::source::{Family, Include, OURS, Source, has_main, includes, is_header};
use crate::text::{SourceFile, path};

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The key of the language's table.
    pub language: String,
    /// The student's sources, with the supplied ones and the harness under [`OURS`].
    pub files: Vec<Source>,
    /// Files that are not source, which a source may still include.
    pub other_files: Vec<SourceFile>,
    /// `{main}`: the file where the program begins.
    pub main: String,
    /// The other files in which the student may have meant it to begin.
    pub other_mains: Vec<String>,
    /// `{class}`: what Java calls that file.
    pub class: String,
    /// `{sources}`: the paths that the compiler is given.
    pub units: Vec<String>,
    /// The units that are surely needed, to be tried alone if the rest get in the way.
    pub needed_units: Vec<String>,
    /// In C and C++: the units, and all that they include.
    pub in_use: Vec<String>,
    /// In C and C++: where each file's `#include` lines lead.
    pub links: BTreeMap<String, Vec<Link>>,
    /// What was tolerated, for the student.
    pub notes: Vec<String>,
    /// What was guessed, for staff.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub include: Include,
    pub target: Target,
}

/// What an `#include` found on the student's own system.
#[derive(Clone, Debug)]
pub enum Target {
    /// This source, which the compiler here finds too.
    AsTyped(String),
    /// This source, which is in another folder or is spelt otherwise.
    Elsewhere(String),
    OtherFile,
    System,
}

impl Link {
    pub fn source(&self) -> Option<&str> {
        match &self.target {
            Target::AsTyped(path) | Target::Elsewhere(path) => Some(path),
            Target::OtherFile | Target::System => None,
        }
    }
}

impl Sources {
    pub fn of_one_file(path: &str, text: &str) -> Self {
        Self {
            files: vec![Source::new(path, text)],
            units: vec![path.into()],
            main: path.into(),
            class: path::stem(path).into(),
            ..Self::default()
        }
    }

    /// The main file, and then the others that may have been meant.
    pub fn mains(&self) -> impl Iterator<Item = &String> {
        [&self.main].into_iter().chain(&self.other_mains)
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.files.iter().find(|source| source.path == path)
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Source> {
        self.files.iter_mut().find(|source| source.path == path)
    }

    /// Gives a file a new text, which has the same `#include` lines in the same order.
    pub fn rewrite(&mut self, path: &str, text: String) {
        let Some(source) = self.get_mut(path) else {
            return;
        };
        source.edit(vec![(0..source.text().len(), text)]);
        let moved = includes(source);
        for (link, include) in self.links.get_mut(path).into_iter().flatten().zip(moved) {
            link.include = include;
        }
    }

    /// The sources that the student handed in.
    pub fn own(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().filter(|source| source.is_students())
    }

    /// Those of them that are part of the program.
    pub fn own_in_use(&self, family: Family) -> impl Iterator<Item = &Source> {
        self.own().filter(move |source| match family {
            Family::C => self.in_use.contains(&source.path),
            Family::Java | Family::Python => self.units.contains(&source.path),
            Family::Rust => source.path == self.main || !has_main(source, Some(family)),
        })
    }

    /// The source file in which the harness begins, if the assignment has a harness. Of several files, that
    /// is the one named `main`, `driver` or `harness`.
    pub fn harness(&self) -> Option<&Source> {
        let prefix = format!("{OURS}/harness/");
        let mut bodies = (self.files.iter())
            .filter(|source| source.path.starts_with(&prefix) && !is_header(&source.path));
        let named_main = bodies.clone().find(|source| {
            ["main", "driver", "harness"]
                .iter()
                .any(|stem| path::same_stem(&source.path, stem))
        });
        named_main.or(bodies.next())
    }

    /// Adds a note, unless it has been made already.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// The path with nothing in it that a compiler would take for an option or a file of options.
pub fn harmless(path: &str) -> String {
    let mut safe = String::new();
    for part in path.split_inclusive('/') {
        if part.starts_with(['-', '@']) {
            safe.push('_');
        }
        safe += part;
    }
    safe
}
