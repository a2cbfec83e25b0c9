//! Which file a program begins in, and which others that leads to.

use std::cmp::Reverse;

use crate::build::{Language, Sources};
use crate::results::Doubt;
use crate::source::Source;
use crate::submission::copies::{is_set_aside, may_be_later_version};
use crate::text::{SourceFile, list, path};

/// What the handout says about where a program begins.
#[derive(Clone, Copy)]
pub struct Handout<'a> {
    pub language: &'a Language,
    pub folder: Option<&'a str>,
    /// The assignment's own files, none of which is a student's program.
    pub supplied: &'a [SourceFile],
}

/// The file that was chosen, if there was any to choose.
#[derive(Default)]
pub struct MainFile {
    pub path: String,
    /// The other programs.
    rivals: Vec<String>,
    /// Those of them that lost only on a hunch, or may be a later version.
    tied: Vec<String>,
    /// Those that lost only for their name or place, and are not set aside.
    misnamed: Vec<String>,
}

/// A file that is ahead on any of these is no guess.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Grounds {
    stands_alone: bool,
    is_in_use: bool,
    is_asked_for: bool,
    is_in_folder: bool,
}

impl Handout<'_> {
    /// The likeliest main file. `is_helper` tells the files that are there to serve another.
    pub fn main_among(
        self,
        candidates: &[&Source],
        is_helper: impl Fn(&Source) -> bool,
    ) -> MainFile {
        let ranked: Vec<(Grounds, &Source)> = candidates
            .iter()
            .map(|&source| (self.grounds(source, is_helper(source)), source))
            .collect();
        let Some((best_grounds, best)) = ranked
            .iter()
            .max_by_key(|(grounds, source)| (grounds, hunches(source)))
        else {
            return MainFile::default();
        };
        let mut main = MainFile {
            path: best.path.clone(),
            ..MainFile::default()
        };
        for (grounds, other) in &ranked {
            if grounds.stands_alone && other.text() != best.text() {
                main.rivals.push(other.path.clone());
                if grounds == best_grounds || may_be_later_version(&other.path, &best.path) {
                    main.tied.push(other.path.clone());
                } else if grounds.is_in_use {
                    main.misnamed.push(other.path.clone());
                }
            }
        }
        main
    }

    fn grounds(self, source: &Source, is_helper: bool) -> Grounds {
        let mut parts = source.path.split('/');
        Grounds {
            stands_alone: !is_helper && !self.supplied.iter().any(|file| file.path == source.path),
            is_in_use: !is_set_aside(&source.path),
            is_asked_for: self.language.asks_for(&source.path),
            is_in_folder: self
                .folder
                .is_some_and(|folder| parts.any(|part| part.eq_ignore_ascii_case(folder))),
        }
    }
}

/// Being called `main` is best, then being near the top, then being long, then a short name.
fn hunches(source: &Source) -> impl Ord + use<> {
    let path = &source.path;
    (
        path::same_stem(path, "main"),
        Reverse(path::depth(path)),
        source.text().len(),
        Reverse(path.len()),
    )
}

impl MainFile {
    /// Makes these rivals a doubt only if this file loses marks.
    pub fn prefer_to(&mut self, is_spare: impl Fn(&str) -> bool) {
        self.misnamed
            .extend(self.tied.extract_if(.., |other| is_spare(other)));
    }
    /// Makes this the main file, and says what was passed over.
    pub fn record_in(self, sources: &mut Sources) {
        if !self.rivals.is_empty() {
            let (path, rivals) = (&self.path, list(&self.rivals));
            sources.note(format!(
                "{path} was graded, and not {rivals}. Hand in one program only."
            ));
        }
        if !self.tied.is_empty() {
            sources.doubts.push(Doubt::TwoPrograms {
                graded: self.path.clone(),
                others: self.tied,
            });
        }
        if !self.misnamed.is_empty() {
            sources.doubts.push(Doubt::OtherProgram {
                graded: self.path.clone(),
                others: self.misnamed,
            });
        }
        sources.main = self.path;
    }
}

/// The sources that pass a test, or all of them if none does.
pub fn narrowed<'s>(all: Vec<&'s Source>, passes: impl Fn(&'s Source) -> bool) -> Vec<&'s Source> {
    let passed: Vec<&Source> = all
        .iter()
        .copied()
        .filter(|source| passes(source))
        .collect();
    if passed.is_empty() { all } else { passed }
}

/// `main`, and all the files that `needs` leads to from there.
pub fn reachable<'s>(
    main: &'s Source,
    needs: impl Fn(&'s Source) -> Vec<&'s Source>,
) -> Vec<&'s Source> {
    let mut found = vec![main];
    let mut next = 0;
    while let Some(&source) = found.get(next) {
        for needed in needs(source) {
            if !is_among(needed, &found) {
                found.push(needed);
            }
        }
        next += 1;
    }
    found
}

pub fn is_among(source: &Source, others: &[&Source]) -> bool {
    others.iter().any(|other| other.path == source.path)
}

pub fn paths(sources: &[&Source]) -> Vec<String> {
    sources.iter().map(|source| source.path.clone()).collect()
}
