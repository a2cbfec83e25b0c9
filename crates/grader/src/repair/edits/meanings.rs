//! Code from one function, in the names of another.

use crate::source::{Definition, Node, is_declared};

/// A name where the code was written, and what stands for it where it is to go.
type Meaning<'s> = (&'s str, &'s str);

/// How many of the latest variables are tried.
const MOST_VARIABLES: usize = 6;

pub fn declared_before<'s>(place: Node, function: Definition<'s>) -> Vec<&'s str> {
    let before = function.own_nodes().take_while(|node| *node != place);
    before
        .filter(|node| node.is_name() && is_declared(*node))
        .map(Node::text)
        .collect()
}

/// The `unknown` names, as one of the `variables` or as several in a row.
pub fn guesses<'s>(unknown: &[&'s str], variables: &[&'s str]) -> Vec<Vec<Meaning<'s>>> {
    if unknown.is_empty() {
        return vec![Vec::new()];
    }
    let runs = variables.windows(unknown.len()).rev().take(MOST_VARIABLES);
    runs.map(|run| unknown.iter().copied().zip(run.iter().copied()).collect())
        .collect()
}

pub fn renamed(node: Node, meanings: &[Meaning]) -> String {
    let mut text = node.text().to_owned();
    for name in node.all().rev().filter(|name| name.is(&["identifier"])) {
        if let Some((_, meaning)) = meanings.iter().find(|(own, _)| *own == name.text()) {
            let start = name.range().start - node.range().start;
            text.replace_range(start..start + name.text().len(), meaning);
        }
    }
    text
}
