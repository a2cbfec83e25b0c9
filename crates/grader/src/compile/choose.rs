//! Choosing among what a student handed in: the language, the main file, and one copy of each file.

use std::cmp::Reverse;

use super::Kit;
use super::source::{Source, distance, is_header, name, stem};
use crate::assignment::Language;
use crate::results::Doubt;
use crate::text::SourceFile;

/// Words in a path that mark a file as no part of the program.
const SET_ASIDE: [&str; 10] = [
    "test", "tests", "tester", "example", "examples", "benches", "old", "backup", "backups", "bak",
];

/// The submission's language, and a reason for review if another was nearly as likely.
pub fn language<'k, 'a>(
    kits: &'k [Kit<'a>],
    files: &[SourceFile],
) -> Option<(&'k Kit<'a>, Option<Doubt>)> {
    let mut present: Vec<_> = kits
        .iter()
        .filter_map(|kit| Some((evidence(kit, files)?, kit)))
        .collect();
    present.sort_by_key(|(evidence, _)| Reverse(*evidence));
    let ((best, size), kit) = *present.first()?;
    // The starter of one language may lie untouched beside the answer in another.
    let is_close = |(rank, other_size): (Rank, usize)| {
        rank >= Rank::Sources && other_size * if rank == best { 4 } else { 1 } > size
    };
    let doubt = present
        .get(1)
        .filter(|(evidence, _)| is_close(*evidence))
        .map(|(_, other)| {
            let (chosen, other) = (&kit.language.name, &other.language.name);
            Doubt::TwoLanguages {
                graded: chosen.clone(),
                other: other.clone(),
            }
        });
    Some((kit, doubt))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Headers,
    SetAside,
    Sources,
    AskedFor,
}

/// How strongly the files point to a language, and how many bytes of it there are.
fn evidence(kit: &Kit, files: &[SourceFile]) -> Option<(Rank, usize)> {
    let language = kit.language;
    let rank = |file: &SourceFile| match &file.path {
        // A class may live in its header alone, but a program may not.
        path if is_header(path) => (!kit.harness.is_empty()).then_some(Rank::Headers),
        path if is_set_aside(path) => Some(Rank::SetAside),
        path if is_asked_for(language, path) => Some(Rank::AskedFor),
        _ => Some(Rank::Sources),
    };
    let own = || files.iter().filter(|file| language.owns(&file.path));
    Some((
        own().filter_map(rank).max()?,
        own().map(|file| file.bytes.len()).sum(),
    ))
}

pub fn is_asked_for(language: &Language, path: &str) -> bool {
    language
        .hand_in
        .iter()
        .any(|asked| name(asked).eq_ignore_ascii_case(name(path)))
}

fn is_set_aside(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphabetic());
    words.any(|word| {
        SET_ASIDE
            .iter()
            .any(|aside| aside.eq_ignore_ascii_case(word))
    })
}

/// What the handout says about where a program begins.
#[derive(Clone, Copy)]
pub struct Handout<'a> {
    pub language: &'a Language,
    pub folder: Option<&'a str>,
}

/// The file that was chosen, and what must be said about the choice.
pub struct Choice {
    pub path: String,
    pub note: Option<String>,
    pub doubt: Option<Doubt>,
}

impl Handout<'_> {
    /// The likeliest main file. `is_helper` tells the files that are there to serve another.
    pub fn main_among(
        self,
        candidates: &[&Source],
        is_helper: impl Fn(&Source) -> bool,
    ) -> Option<Choice> {
        // A file that is ahead on any of these is no guess.
        let grounds = |source: &Source| {
            let path = &source.path;
            (
                !is_helper(source),
                !is_set_aside(path),
                is_asked_for(self.language, path),
                self.is_in_folder(path),
            )
        };
        let hunches = |source: &Source| {
            let path = &source.path;
            (
                stem(path) == "main",
                Reverse(distance(path, "")),
                source.text().len(),
                Reverse(path.len()),
            )
        };
        let best = *candidates
            .iter()
            .max_by_key(|source| (grounds(source), hunches(source)))?;
        let rivals = || {
            candidates
                .iter()
                .filter(|other| other.text() != best.text() && !is_helper(other))
        };
        let tied: Vec<String> = rivals()
            .filter(|other| grounds(other) == grounds(best))
            .map(|other| other.path.clone())
            .collect();
        let others = list(rivals().map(|other| &other.path));
        let path = best.path.clone();
        Some(Choice {
            note: others.map(|others| {
                format!("{path} was graded, and not {others}. Hand in one program only.")
            }),
            doubt: (!tied.is_empty()).then(|| Doubt::TwoPrograms {
                graded: path.clone(),
                others: tied,
            }),
            path,
        })
    }

    fn is_in_folder(self, path: &str) -> bool {
        self.folder.is_some_and(|folder| {
            path.split('/')
                .any(|part| part.eq_ignore_ascii_case(folder))
        })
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

/// Of several copies of a file, the one that `user` most likely means.
pub fn nearest<'s>(copies: impl IntoIterator<Item = &'s Source>, user: &str) -> Option<&'s Source> {
    copies.into_iter().min_by_key(|copy| {
        let is_stray = is_set_aside(&copy.path) && !is_set_aside(user);
        (
            !copy.is_students(),
            is_stray,
            distance(&copy.path, user),
            copy.path.len(),
            &copy.path,
        )
    })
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
            if found.iter().all(|known| known.path != needed.path) {
                found.push(needed);
            }
        }
        next += 1;
    }
    found
}

/// The first few of some names, for a sentence, if there are any.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const SHOWN: usize = 4;
    let mut names: Vec<String> = names
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    if names.len() > SHOWN + 1 {
        let more = names.split_off(SHOWN).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop()?;
    Some(if names.is_empty() {
        last
    } else {
        format!("{} and {last}", names.join(", "))
    })
}
