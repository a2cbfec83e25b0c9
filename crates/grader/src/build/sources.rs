//! The input to a build: a submission's files, and which of them make up the program.
//! `submission::choose` creates the [`Sources`]. A *unit* is a file that is passed to the compiler,
//! such as a `.cpp` file, as opposed to a header that is only included.

use std::collections::BTreeMap;

use crate::results::Doubt;
use crate::source::{Family, GRADER_FOLDER, Include, Source, has_main, includes, is_header};
use crate::text::{SourceFile, path};

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The `KEY` of the submission's `[language.KEY]` table, such as `cpp`.
    pub language: String,
    /// All of the source files. Those that the assignment supplies, including its test code, have
    /// paths under [`GRADER_FOLDER`].
    pub files: Vec<Source>,
    /// The files that are not source code. A source file may still include or open them.
    pub other_files: Vec<SourceFile>,
    /// The value of `{main}`: the path of the file in which the program starts.
    pub main: String,
    /// The other files that the student may have meant to be the main file.
    pub other_mains: Vec<String>,
    /// The value of `{class}`: the name of the main class, for Java.
    pub class: String,
    /// The value of `{sources}`: the paths of the files to pass to the compiler.
    pub units: Vec<String>,
    /// The files in `units` that the program certainly needs. They are compiled alone if the other
    /// files cause errors.
    pub needed_units: Vec<String>,
    /// For C and C++: the paths of the compiled files and of everything that they include.
    pub in_use: Vec<String>,
    /// For C and C++: each file's `#include` lines and the files that they refer to, by the
    /// including file's path.
    pub links: BTreeMap<String, Vec<Link>>,
    /// Messages for the student about problems that the grader worked around.
    pub notes: Vec<String>,
    /// Reasons for staff to review the submission, such as a guess about which files to compile.
    pub doubts: Vec<Doubt>,
}

/// One `#include` line, and the file that it refers to.
#[derive(Clone, Debug)]
pub struct Link {
    pub include: Include,
    pub target: IncludeTarget,
}

/// The file that an `#include` referred to on the student's own computer.
#[derive(Clone, Debug)]
pub enum IncludeTarget {
    /// The source file with this path, which the compiler here finds too.
    AsTyped(String),
    /// The source file with this path, which the compiler here would not find, because it is in
    /// another folder or is spelt differently.
    Elsewhere(String),
    /// A submitted file that is not source code.
    OtherFile,
    /// A header that is not in the submission, such as `<vector>`.
    System,
}

impl Link {
    pub fn source(&self) -> Option<&str> {
        match &self.target {
            IncludeTarget::AsTyped(path) | IncludeTarget::Elsewhere(path) => Some(path),
            IncludeTarget::OtherFile | IncludeTarget::System => None,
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

    /// Returns the path of the main file, and then those of the other possible main files.
    pub fn mains(&self) -> impl Iterator<Item = &String> {
        [&self.main].into_iter().chain(&self.other_mains)
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.files.iter().find(|source| source.path == path)
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Source> {
        self.files.iter_mut().find(|source| source.path == path)
    }

    /// Replaces the text of the file at `path`, and updates the positions in `links`. The new text
    /// must have the same `#include` lines in the same order.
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

    /// Returns the source files that the student handed in.
    pub fn own(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().filter(|source| source.is_students())
    }

    /// Returns the student's source files that are part of the program.
    pub fn own_in_use(&self, family: Family) -> impl Iterator<Item = &Source> {
        self.own().filter(move |source| match family {
            Family::C => self.in_use.contains(&source.path),
            Family::Java | Family::Python => self.units.contains(&source.path),
            Family::Rust => source.path == self.main || !has_main(source, Some(family)),
        })
    }

    /// Returns the main source file of the grader's test code, or `None` if the assignment has no
    /// test code. Of several files, the one named `main`, `driver` or `harness` is preferred.
    pub fn harness(&self) -> Option<&Source> {
        let prefix = format!("{GRADER_FOLDER}/harness/");
        let mut bodies = (self.files.iter())
            .filter(|source| source.path.starts_with(&prefix) && !is_header(&source.path));
        let named_main = bodies.clone().find(|source| {
            ["main", "driver", "harness"]
                .iter()
                .any(|stem| path::same_stem(&source.path, stem))
        });
        named_main.or(bodies.next())
    }

    /// Adds a note for the student, unless the same note is already there.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// Returns `path` with `_` before each part that starts with `-` or `@`. A compiler would read such
/// a name as an option, or as a file of options.
pub fn safe_for_compiler(path: &str) -> String {
    let mut safe = String::new();
    for part in path.split_inclusive('/') {
        if part.starts_with(['-', '@']) {
            safe.push('_');
        }
        safe += part;
    }
    safe
}
