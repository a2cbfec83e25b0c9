//! Which language a submission is in.

use std::cmp::Reverse;

use crate::assignment::Assignment;
use crate::build::Language;
use crate::results::Doubt;
use crate::source::is_header;
use crate::submission::copies::is_set_aside;
use crate::text::SourceFile;

/// The key of the submission's language. Adds a doubt if another was nearly as likely.
pub fn language(
    assignment: &Assignment,
    files: &[SourceFile],
    doubts: &mut Vec<Doubt>,
) -> Option<String> {
    let languages = assignment.languages.iter();
    let mut present: Vec<Presence> = languages
        .filter_map(|(key, language)| Presence::of(key, language, files))
        .collect();
    present.sort_by_key(|presence| Reverse((presence.rank, presence.bytes)));
    let best = present.first()?;
    if let Some(other) = present.get(1).filter(|other| other.is_close_to(best)) {
        doubts.push(Doubt::TwoLanguages {
            graded: best.name.into(),
            other: other.name.into(),
        });
    }
    Some(best.key.into())
}

/// What to tell a student whose files are in none of the languages.
pub fn no_language(assignment: &Assignment) -> String {
    let languages = assignment.languages.values();
    let names: Vec<String> = languages
        .map(|language| format!("{} (.{})", language.name, language.extensions[0]))
        .collect();
    format!(
        "there are no source files in any of these languages: {}",
        names.join(", ")
    )
}

/// How strongly the files point to one language.
struct Presence<'a> {
    key: &'a str,
    name: &'a str,
    rank: Rank,
    bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Headers,
    SetAside,
    Sources,
    AskedFor,
}

impl<'a> Presence<'a> {
    fn of(key: &'a str, language: &'a Language, files: &[SourceFile]) -> Option<Self> {
        let own = files.iter().filter(|file| language.owns(&file.path));
        Some(Self {
            key,
            name: &language.name,
            rank: own
                .clone()
                .filter_map(|file| rank(&file.path, language))
                .max()?,
            bytes: own.map(|file| file.bytes.len()).sum(),
        })
    }

    /// The starter of one language may lie untouched beside the answer in another.
    fn is_close_to(&self, best: &Self) -> bool {
        let allowance = if self.rank == best.rank { 4 } else { 1 };
        self.rank >= Rank::Sources && self.bytes * allowance > best.bytes
    }
}

fn rank(path: &str, language: &Language) -> Option<Rank> {
    if is_header(path) {
        // A class may live in its header alone, but a program may not.
        (language.harness.is_some() || language.class.is_some()).then_some(Rank::Headers)
    } else if is_set_aside(path) {
        Some(Rank::SetAside)
    } else if language.asks_for(path) {
        Some(Rank::AskedFor)
    } else {
        Some(Rank::Sources)
    }
}
