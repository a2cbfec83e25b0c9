//! Find-and-replace rules for common mistakes in the use of a particular language or library, such
//! as a missing `&` in `scanf`. The rules are listed in `rules.toml`, and a judge (the code that
//! runs one kind of test case) may add rules for its kind of assignment. Each match of a rule
//! becomes a candidate edit for the repair search.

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
    /// Sample code with the mistake, and the same code after the rule has fixed it. Only tests read
    /// this.
    pub example: [String; 2],
}

/// One edit that a rule proposes, with its hint for the student.
pub struct RuleMatch {
    pub changes: Vec<source::TextEdit>,
    pub explanation: String,
}

pub static BUILT_IN: LazyLock<Vec<RepairRule>> = LazyLock::new(|| read(include_str!("rules.toml")));

/// Parses rules in the format of `rules.toml`. Panics if they are invalid: all rule files are
/// compiled into the grader, and a test parses each of them.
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

/// Returns an edit for each match of `find` within `part` of the text, with each of the
/// `replacements`. A change starts at the first character that differs, so that the student is
/// shown the right line.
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
