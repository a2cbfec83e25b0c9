//! Rules for the pitfalls of one language or one library. They are data, listed in `rules.toml`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::edit::EditKind;
use crate::source::{self, Grammar, Source};
use crate::text::LazyPattern;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RepairRule {
    pub id: String,
    pub languages: Vec<Grammar>,
    find: LazyPattern,
    replace: Vec<String>,
    pub rank: u8,
    pub kind: EditKind,
    says: String,
    /// Code with the slip, and the same code without it.
    pub example: [String; 2],
}

/// One way in which a rule can change the text.
pub struct RuleMatch {
    pub changes: Vec<source::Edit>,
    pub explanation: String,
}

pub static BUILT_IN: LazyLock<Vec<RepairRule>> = LazyLock::new(|| read(include_str!("rules.toml")));

/// The rules are part of the grader, and a test reads each file of them.
pub fn read(text: &str) -> Vec<RepairRule> {
    #[derive(Deserialize)]
    struct Rules {
        #[serde(default)]
        rule: Vec<RepairRule>,
    }
    toml::from_str::<Rules>(text)
        .expect("the rules are valid")
        .rule
}

impl RepairRule {
    pub fn matches(&self, source: &Source, part: Range<usize>) -> Vec<RuleMatch> {
        match self.languages.contains(&source.syntax().grammar) {
            true => matches(&self.find, &self.replace, &self.says, source.text(), part),
            false => Vec::new(),
        }
    }
}

/// Each way of putting one of the `replacements` in place of `find`, within a `part` of the text. A
/// change covers only the characters that differ, so that it is reported on the right line.
pub fn matches(
    find: &Regex,
    replacements: &[String],
    explanation: &str,
    text: &str,
    part: Range<usize>,
) -> Vec<RuleMatch> {
    let mut matches = Vec::new();
    for found in find.captures_iter(&text[part.clone()]) {
        let expanded = |template: &str| {
            let mut text = String::new();
            found.expand(template, &mut text);
            text
        };
        let old = found.get_match();
        for new in replacements.iter().map(|template| expanded(template)) {
            let pairs = old.as_str().chars().zip(new.chars());
            let same: usize = pairs
                .take_while(|(a, b)| a == b)
                .map(|(a, _)| a.len_utf8())
                .sum();
            let range = part.start + old.start() + same..part.start + old.end();
            let changes = vec![(range, new[same..].to_owned())];
            matches.extend((new != old.as_str()).then(|| RuleMatch {
                changes,
                explanation: expanded(explanation),
            }));
        }
    }
    matches
}
