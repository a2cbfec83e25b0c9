//! Mistakes that show in a few characters of text. They are listed in `rewrites.toml`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::edit::{Problem, Proposals};
use crate::source::{Definition, Grammar, Node};

#[derive(Deserialize)]
struct Rewrites {
    rewrite: Vec<Rewrite>,
    fix: Vec<Rewrite>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rewrite {
    #[serde(rename = "in")]
    grammars: Option<Vec<Grammar>>,
    #[serde(deserialize_with = "pattern")]
    typed: Regex,
    meant: Vec<String>,
    rank: u8,
    problem: Problem,
}

static ALL: LazyLock<Rewrites> =
    LazyLock::new(|| toml::from_str(include_str!("rewrites.toml")).expect("the list is valid"));

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// One place where a rewrite fits.
struct Change {
    range: Range<usize>,
    new: String,
}

impl Rewrite {
    fn changes_in(&self, node: Node, grammar: Grammar) -> Vec<Change> {
        let mut changes = Vec::new();
        if self
            .grammars
            .as_ref()
            .is_some_and(|only| !only.contains(&grammar))
        {
            return changes;
        }
        for found in self.typed.captures_iter(node.text()) {
            let typed = found.get_match();
            // The indentation lies outside the statement, and must stay out of the change.
            let indent = typed.len() - typed.as_str().trim_start().len();
            let offset = node.range().start;
            for meant in &self.meant {
                let mut new = String::new();
                found.expand(meant, &mut new);
                changes.push(Change {
                    range: offset + typed.start() + indent..offset + typed.end(),
                    new: new.split_off(indent),
                });
            }
        }
        changes
    }
}

pub fn propose(proposals: &mut Proposals, definition: Definition) {
    for rewrite in &ALL.rewrite {
        for Change { range, new } in rewrite.changes_in(definition.node, proposals.grammar()) {
            if let Some(node) = own_code_at(definition, range.start) {
                proposals.add(node, vec![(range, new)], rewrite.rank, rewrite.problem);
            }
        }
    }
}

/// For a build whose first error is at this offset. A cause comes before its error, or just after.
pub fn propose_fixes(proposals: &mut Proposals, error: usize) {
    let root = proposals.source.root();
    for fix in &ALL.fix {
        let mut changes = fix.changes_in(root, proposals.grammar());
        changes.sort_by_key(|change| {
            change.range.start.abs_diff(error) * if change.range.start > error { 4 } else { 1 }
        });
        for Change { range, new } in changes.into_iter().take(2) {
            proposals.add(root, vec![(range, new)], fix.rank, fix.problem);
        }
    }
}

/// The token at an offset, unless it is a comment or belongs to an inner definition.
fn own_code_at(definition: Definition, offset: usize) -> Option<Node> {
    let mut tokens = definition
        .own_nodes()
        .filter(|node| node.is_leaf() || node.is_quoted());
    let token = tokens.find(|token| token.range().contains(&offset))?;
    (!token.is_comment()).then_some(token)
}
