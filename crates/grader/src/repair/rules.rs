//! Rules for the pitfalls of one language or one library. They are data, listed in `rules.toml`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::edit::Kind;
use crate::source::{self, Grammar, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub languages: Vec<Grammar>,
    /// For a program that does not build: what its first error must say.
    #[serde(default, deserialize_with = "some_pattern")]
    pub error: Option<Regex>,
    #[serde(deserialize_with = "pattern")]
    find: Regex,
    replace: Vec<String>,
    pub rank: u8,
    pub kind: Kind,
    #[serde(default)]
    says: String,
    /// Code with the slip, and the same code without it.
    pub example: [String; 2],
}

/// One way in which a rule can change the text.
pub struct Match {
    pub changes: Vec<source::Edit>,
    pub explanation: String,
}

pub static BUILT_IN: LazyLock<Vec<Rule>> = LazyLock::new(|| read(include_str!("rules.toml")));

/// The rules are part of the grader, and a test reads each file of them.
pub fn read(text: &str) -> Vec<Rule> {
    #[derive(Deserialize)]
    struct Rules {
        #[serde(default)]
        rule: Vec<Rule>,
    }
    toml::from_str::<Rules>(text)
        .expect("the rules are valid")
        .rule
}

pub fn for_running_programs<'r>() -> impl Iterator<Item = &'r Rule> {
    BUILT_IN.iter().filter(|rule| rule.error.is_none())
}

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn some_pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    pattern(deserializer).map(Some)
}

impl Rule {
    /// Each change covers only the characters that differ, so that it is reported on the right line.
    pub fn matches(&self, source: &Source, part: Range<usize>) -> Vec<Match> {
        let mut matches = Vec::new();
        let applies = self.languages.contains(&source.syntax().grammar);
        for found in self
            .find
            .captures_iter(&source.text()[part.clone()])
            .filter(|_| applies)
        {
            let expanded = |template: &str| {
                let mut text = String::new();
                found.expand(template, &mut text);
                text
            };
            let old = found.get_match();
            for new in self.replace.iter().map(|template| expanded(template)) {
                let pairs = old.as_str().chars().zip(new.chars());
                let same: usize = pairs
                    .take_while(|(a, b)| a == b)
                    .map(|(a, _)| a.len_utf8())
                    .sum();
                let range = part.start + old.start() + same..part.start + old.end();
                let changes = vec![(range, new[same..].to_owned())];
                matches.extend((new != old.as_str()).then(|| Match {
                    changes,
                    explanation: expanded(&self.says),
                }));
            }
        }
        matches
    }
}
