//! Loads `vocabulary.toml`, which lists the tokens and names that students easily confuse. The edit
//! operators use it to choose replacements. Two names are *partners* if they differ only by a
//! listed pair such as x and y, like `newX` and `newY`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::source::Grammar;
use crate::text::pattern;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    partners: Vec<[String; 2]>,
    /// Pairs of a library method and a call that undoes it, such as `push` and `pop()`.
    pub opposites: Vec<[String; 2]>,
    pub token: Vec<TokenMistake>,
}

/// A token that may have been `typed` by mistake, with its possible replacements.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokenMistake {
    pub typed: String,
    /// Each token that the student may have meant, with the rank of that edit.
    pub meant: BTreeMap<String, u8>,
    /// The hint for the student. `{whole}`, `{left}` and `{right}` are replaced by the expression
    /// around the token and by its two sides.
    pub says: String,
    pub only_in: Option<Grammar>,
}

pub static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("the file is valid"));

/// Returns whether two names differ only by one of the listed pairs, like `newX` and `newY`, or
/// `m_rows` and `m_cols`.
pub fn are_partners(name: &str, other: &str) -> bool {
    let (name, other) = (name.to_lowercase(), other.to_lowercase());
    let pairs = VOCABULARY.partners.iter();
    pairs
        .flat_map(|[a, b]| [(a, b), (b, a)])
        .any(|(typed, meant)| {
            let mut places = name.match_indices(typed.as_str());
            places.any(|(at, _)| {
                other == format!("{}{meant}{}", &name[..at], &name[at + typed.len()..])
            })
        })
}

/// Returns `code` with each name replaced by the result of `new_name`, unless that is `None`. The
/// second argument of `new_name` says whether the name follows a `.` or a `->`.
pub fn renamed<'n>(code: &str, new_name: impl Fn(&str, bool) -> Option<&'n str>) -> String {
    pattern!(NAME = r"(\.\.|\.|->)?\b([A-Za-z_]\w*)");
    let text = NAME.replace_all(code, |found: &regex::Captures| {
        let dot = found.get(1).map_or("", |dot| dot.as_str());
        let new = new_name(&found[2], dot.len() == 1 || dot == "->");
        format!("{dot}{}", new.unwrap_or(&found[2]))
    });
    text.into_owned()
}
