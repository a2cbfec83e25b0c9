//! Works out which of the assignment's languages a submission is written in. Languages are ranked
//! by their most convincing file, such as one that the handout asks for by name. A tie goes to the
//! language with the most bytes of code.

use std::cmp::Reverse;

use crate::assignment::Assignment;
use crate::build::Language;
use crate::source::is_header;
use crate::submission::copies::is_set_aside;
use crate::text::SourceFile;

/// Returns the keys of the languages that the submission may be written in, the most likely first.
pub fn languages(assignment: &Assignment, files: &[SourceFile]) -> Vec<String> {
    let languages = assignment.languages.iter();
    let mut present: Vec<LanguageEvidence> = languages
        .filter_map(|(key, language)| LanguageEvidence::of(key, language, files))
        .collect();
    present.sort_by_key(|presence| Reverse((presence.rank, presence.bytes)));
    let likely = present.iter().enumerate();
    likely
        .filter(|(place, presence)| *place == 0 || presence.rank >= LanguageRank::Sources)
        .map(|(_, presence)| presence.key.into())
        .collect()
}

/// Returns the message for a student who has no files in any of the assignment's languages.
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

/// The evidence that a submission is written in one language.
struct LanguageEvidence<'a> {
    key: &'a str,
    rank: LanguageRank,
    bytes: usize,
}

/// How strongly a file suggests its language, weakest first. `SetAside` is for a path such as
/// `old/main.py`, and `AskedFor` is for a name from the handout.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LanguageRank {
    Headers,
    SetAside,
    Sources,
    AskedFor,
}

impl<'a> LanguageEvidence<'a> {
    fn of(key: &'a str, language: &'a Language, files: &[SourceFile]) -> Option<Self> {
        let own = files.iter().filter(|file| language.owns(&file.path));
        Some(Self {
            key,
            rank: own
                .clone()
                .filter_map(|file| rank(&file.path, language))
                .max()?,
            bytes: own.map(|file| file.bytes.len()).sum(),
        })
    }
}

fn rank(path: &str, language: &Language) -> Option<LanguageRank> {
    if is_header(path) {
        // A header counts only if the assignment tests a class, because a class can be written
        // entirely in its header but a program cannot.
        (language.harness.is_some() || language.class.is_some()).then_some(LanguageRank::Headers)
    } else if is_set_aside(path) {
        Some(LanguageRank::SetAside)
    } else if language.asks_for(path) {
        Some(LanguageRank::AskedFor)
    } else {
        Some(LanguageRank::Sources)
    }
}
