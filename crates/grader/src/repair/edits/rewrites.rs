//! Mistakes that show in a few characters of text. They are listed in `rewrites.toml`.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::repair::edit::{Problem, Proposals};
use crate::source::{Definition, Grammar, Node};

#[derive(Deserialize)]
struct Rewrites {
    rewrite: Vec<Rewrite>,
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

pub fn propose(proposals: &mut Proposals, definition: Definition) {
    let (text, offset) = (definition.node.text(), definition.node.range().start);
    for rewrite in &ALL.rewrite {
        if rewrite
            .grammars
            .as_ref()
            .is_some_and(|only| !only.contains(&proposals.grammar()))
        {
            continue;
        }
        for found in rewrite.typed.captures_iter(text) {
            let typed = found.get_match();
            let range = offset + typed.start()..offset + typed.end();
            let Some(node) = own_code_at(definition, range.end - typed.as_str().trim_start().len())
            else {
                continue;
            };
            for meant in &rewrite.meant {
                let mut new = String::new();
                found.expand(meant, &mut new);
                // The indentation lies outside the statement, and must stay out of the change.
                let same = typed.as_str().len() - typed.as_str().trim_start().len();
                let change = (range.start + same..range.end, new[same..].to_owned());
                proposals.add(node, vec![change], rewrite.rank, rewrite.problem);
            }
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
