//! The tokens and names that are easily typed for each other. They are listed in `vocabulary.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::source::Grammar;
use crate::text::pattern;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    partners: Vec<[String; 2]>,
    /// A library call that adds an item, and one that takes it out again, or the other way round.
    pub opposites: Vec<[String; 2]>,
    pub token: Vec<TokenMistake>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokenMistake {
    pub typed: String,
    /// Each token that may have been meant, with the rank of that edit.
    pub meant: BTreeMap<String, u8>,
    /// `{whole}`, `{left}` and `{right}` stand for the expression and its two sides.
    pub says: String,
    pub only_in: Option<Grammar>,
}

pub static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("the file is valid"));

/// Whether two names differ only as `newX` and `newY` do, or as `m_rows` and `m_cols` do.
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

/// Replaces each name in `code` for which `new_name` gives one. It is also told whether the name
/// follows a `.` or a `->`.
pub fn renamed<'n>(code: &str, new_name: impl Fn(&str, bool) -> Option<&'n str>) -> String {
    pattern!(NAME = r"(\.\.|\.|->)?\b([A-Za-z_]\w*)");
    let text = NAME.replace_all(code, |found: &regex::Captures| {
        let dot = found.get(1).map_or("", |dot| dot.as_str());
        let new = new_name(&found[2], dot.len() == 1 || dot == "->");
        format!("{dot}{}", new.unwrap_or(&found[2]))
    });
    text.into_owned()
}
