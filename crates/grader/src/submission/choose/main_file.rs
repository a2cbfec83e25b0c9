//! Chooses a program's main file when several files could be the one. The candidates are ranked by
//! evidence, such as whether the handout asks for the file's name. The modules for all the
//! languages share this code, and also [`reachable`], which finds the files that the main file
//! depends on.

use std::cmp::Reverse;

use crate::build::{Language, Sources};
use crate::source::Source;
use crate::submission::copies::{is_set_aside, may_be_later_version};
use crate::text::{SourceFile, list, path};

/// The details of the assignment that help to identify the main file.
#[derive(Clone, Copy)]
pub struct Handout<'a> {
    pub language: &'a Language,
    pub folder: Option<&'a str>,
    /// The files that the assignment supplies. None of them is the student's own program.
    pub supplied: &'a [SourceFile],
}

/// The chosen main file, and the candidates that were not chosen. `path` is empty if there were no
/// candidates.
#[derive(Default)]
pub struct MainFile {
    pub path: String,
    /// The other main files that the student may have meant, the most likely first.
    alternatives: Vec<String>,
    /// The other main files that the student clearly did not mean, such as those in a folder called
    /// `old`.
    set_aside: Vec<String>,
}

/// The evidence that a file is the main file. Ranks are compared field by field, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MainFileRank {
    /// Whether the file is neither a helper for another file nor supplied by the assignment.
    stands_alone: bool,
    /// Whether the path is free of words such as `old` and `test`.
    is_in_use: bool,
    is_asked_for: bool,
    is_in_folder: bool,
}

impl Handout<'_> {
    /// Returns the most likely main file among `candidates`. `is_helper` says whether a file only
    /// supports another file, as an imported module does.
    pub fn main_among(
        self,
        candidates: &[&Source],
        is_helper: impl Fn(&Source) -> bool,
    ) -> MainFile {
        let mut ranked: Vec<(MainFileRank, &Source)> = candidates
            .iter()
            .map(|&source| (self.rank(source, is_helper(source)), source))
            .collect();
        ranked.sort_by_cached_key(|(rank, source)| (*rank, tie_breakers(source)));
        let Some((best_rank, best)) = ranked.pop() else {
            return MainFile::default();
        };
        let mut main = MainFile {
            path: best.path.clone(),
            ..MainFile::default()
        };
        for (rank, other) in ranked.into_iter().rev() {
            if !rank.stands_alone || other.text() == best.text() {
                continue;
            }
            if rank.is_in_use
                || !best_rank.is_in_use
                || may_be_later_version(&other.path, &best.path)
            {
                main.alternatives.push(other.path.clone());
            } else {
                main.set_aside.push(other.path.clone());
            }
        }
        main
    }

    fn rank(self, source: &Source, is_helper: bool) -> MainFileRank {
        let mut parts = source.path.split('/');
        MainFileRank {
            stands_alone: !is_helper && !self.supplied.iter().any(|file| file.path == source.path),
            is_in_use: !is_set_aside(&source.path),
            is_asked_for: self.language.asks_for(&source.path),
            is_in_folder: self
                .folder
                .is_some_and(|folder| parts.any(|part| part.eq_ignore_ascii_case(folder))),
        }
    }
}

/// Returns a sort key for candidates of equal rank, where higher is better. It prefers the name
/// `main`, then fewer enclosing folders, then a longer file, then a shorter path.
fn tie_breakers(source: &Source) -> impl Ord + use<> {
    let path = &source.path;
    (
        path::same_stem(path, "main"),
        Reverse(path::depth(path)),
        source.text().len(),
        Reverse(path.len()),
    )
}

impl MainFile {
    /// Stores the main file and its alternatives in `sources`. Adds a note for the student if other
    /// programs were set aside.
    pub fn record_in(self, sources: &mut Sources) {
        if !self.set_aside.is_empty() {
            let (path, set_aside) = (&self.path, list(&self.set_aside));
            sources.note(format!(
                "The grader used {path} as your program, and did not use {set_aside}. Hand in \
                 only one program."
            ));
        }
        (sources.main, sources.other_mains) = (self.path, self.alternatives);
    }
}

/// Returns the sources that `passes` accepts, or all the sources if it accepts none.
pub fn filter_or_all<'s>(
    all: Vec<&'s Source>,
    passes: impl Fn(&'s Source) -> bool,
) -> Vec<&'s Source> {
    let passed: Vec<&Source> = all
        .iter()
        .copied()
        .filter(|source| passes(source))
        .collect();
    if passed.is_empty() { all } else { passed }
}

/// Returns `main` and every file that it depends on, directly or indirectly. `needs` returns one
/// file's direct dependencies.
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
