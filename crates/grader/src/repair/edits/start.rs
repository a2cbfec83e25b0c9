//! The search marks each square that it goes to, and nothing marks the first. So its marking steps
//! are tried before it is called, on what its caller has.

use super::outline::{Outline, SUBSCRIPTS, arguments, before_name, parameters, steps};
use crate::repair::edit::{Problem, Proposals, statement_of};
use crate::source::{Definition, Node, is_declared};

/// A name in the search, and what stands for it in the caller.
type Meaning<'s> = (&'s str, &'s str);

/// How many of the caller's latest variables may hold the start.
const MOST_VARIABLES: usize = 6;

pub fn propose(
    proposals: &mut Proposals,
    call: Node,
    caller: Definition,
    search: Definition,
    outline: &Outline,
) {
    let inner = search.own_nodes().find(|node| {
        outline
            .callee(*node)
            .is_some_and(|callee| callee.name == search.name)
    });
    let Some((inner, statement)) = inner.zip(statement_of(call)) else {
        return;
    };
    let given = arguments(call)
        .into_iter()
        .map(|argument| argument.text().trim_start_matches("&mut "));
    let mut known = Vec::from_iter(
        arguments(inner)
            .into_iter()
            .map(Node::text)
            .zip(given.clone()),
    );
    known.extend(parameters(search).into_iter().zip(given));
    let variables = declared_before(call, caller);
    let receiver = before_name(call);
    for step in steps(search).filter(|step| step.range().end <= inner.range().start) {
        let marked = step.child("left").filter(|place| place.is(&SUBSCRIPTS));
        let mut unknown = declared_before(step, search);
        unknown.retain(|name| {
            step.all()
                .any(|node| node.is(&["identifier"]) && node.text() == *name)
                && known.iter().all(|(own, _)| own != name)
        });
        for guess in guesses(&unknown, &variables) {
            let rank = if guess.is_empty() { 2 } else { 3 };
            let meanings = [&known[..], &guess].concat();
            let first = marked.map(|place| format!("{} = 1", renamed(place, &meanings)));
            for text in [renamed(step, &meanings)].into_iter().chain(first) {
                let text = match receiver {
                    "" => text,
                    _ => format!("{receiver}{}", text.trim_start_matches("self.")),
                };
                proposals.insert_before(statement, &text, rank, Problem::Missing);
            }
        }
    }
}

fn declared_before<'s>(place: Node, function: Definition<'s>) -> Vec<&'s str> {
    let before = function.own_nodes().take_while(|node| *node != place);
    before
        .filter(|node| node.is_name() && is_declared(*node))
        .map(Node::text)
        .collect()
}

/// The search's own names for the next square, as one of the caller's variables or two in a row.
fn guesses<'s>(unknown: &[&'s str], variables: &[&'s str]) -> Vec<Vec<Meaning<'s>>> {
    if unknown.is_empty() {
        return vec![Vec::new()];
    }
    let runs = variables.windows(unknown.len()).rev().take(MOST_VARIABLES);
    runs.map(|run| unknown.iter().copied().zip(run.iter().copied()).collect())
        .collect()
}

fn renamed(node: Node, meanings: &[Meaning]) -> String {
    let mut text = node.text().to_owned();
    for name in node.all().rev().filter(|name| name.is(&["identifier"])) {
        if let Some((_, meaning)) = meanings.iter().find(|(own, _)| *own == name.text()) {
            let start = name.range().start - node.range().start;
            text.replace_range(start..start + name.text().len(), meaning);
        }
    }
    text
}
