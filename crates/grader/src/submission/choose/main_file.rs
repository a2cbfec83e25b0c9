//! Which file a program begins in, and which others that leads to.

use std::cmp::Reverse;

use crate::build::{Language, Sources};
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
    /// The other programs that the student may have meant, the likeliest first.
    alternatives: Vec<String>,
    /// The programs that the student has set aside, as in a folder called `old`.
    set_aside: Vec<String>,
}

/// The reasons to take a file for the main one. The earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MainFileRank {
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

/// Being called `main` is best, then being near the top, then being long, then a short name.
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
    /// Makes this the main file, and records what was passed over.
    pub fn record_in(self, sources: &mut Sources) {
        if !self.set_aside.is_empty() {
            let (path, set_aside) = (&self.path, list(&self.set_aside));
            sources.note(format!(
                "{path} was graded, and not {set_aside}. Hand in one program only."
            ));
        }
        (sources.main, sources.other_mains) = (self.path, self.alternatives);
    }
}

/// The sources that pass a test, or all of them if none does.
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
