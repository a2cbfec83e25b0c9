//! Loads the word lists in `words.toml`, and matches the words of a sentence against them. The
//! modules that classify a program's messages use these functions. A list is one string of words
//! separated by whitespace, and an entry such as `solution*` matches any ending.

use std::sync::LazyLock;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub static KNOWN: LazyLock<WordLists> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("the lists are valid"));

/// The word lists. `words.toml` describes each of them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WordLists {
    pub tours: String,
    pub many_tours: String,
    pub counted: String,
    pub not_counted: String,
    pub places: String,
    pub tried: String,
    pub achievements: String,
    pub deeds: String,
    pub every_square: String,
    pub negations: String,
    pub impossible: String,
    pub failure: String,
    pub good_news: String,
    pub hedges: String,
    pub passing: String,
    pub breaks: String,
    pub complaints: String,
    pub errors: String,
    pub other_topics: String,
    pub board_prompts: String,
    pub foreign_negations: String,
    pub foreign_tours: String,
    pub phrases: String,
    pub short_negations: String,
    pub phrase_hedges: String,
    pub other_labels: String,
    pub circumstances: String,
}

pub fn has_phrase(list: &str, text: &str) -> bool {
    list.split_ascii_whitespace()
        .any(|phrase| text.contains(phrase))
}

/// Returns whether `word` matches an entry of `list`. An entry that ends in `*` matches any ending.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| {
        entry
            .strip_suffix('*')
            .map_or(entry == word, |stem| word.starts_with(stem))
    })
}

pub fn any_in(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| is_in(list, word))
}

/// Splits `text` into lower-case words without accents. Contractions such as "n't" and "cannot"
/// become "not".
pub fn words(text: &str) -> Vec<String> {
    let plain: String = text
        .to_lowercase()
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect();
    let plain = plain.replace("n't", " not").replace("'s", "");
    let words = plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.map(|word| spelled_out(word).to_owned()).collect()
}

fn spelled_out(word: &str) -> &str {
    if is_in(&KNOWN.short_negations, word) {
        "not"
    } else {
        word
    }
}
