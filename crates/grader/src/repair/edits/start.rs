//! The search marks each square that it goes to, and nothing marks the first. So its marking steps
//! are tried before it is called, on what its caller has.

use super::meanings::{declared_before, guesses, renamed};
use super::outline::{ProgramOutline, arguments, before_name, parameters, steps};
use crate::repair::edit::{Problem, Proposals, statement_of};
use crate::source::kinds::SUBSCRIPTS;
use crate::source::{Definition, Node};

pub fn propose(
    proposals: &mut Proposals,
    call: Node,
    caller: Definition,
    search: Definition,
    outline: &ProgramOutline,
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
