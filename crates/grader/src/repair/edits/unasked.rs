//! A search that never asks whether it is done, though the student wrote a way to ask.

use super::outline::{ProgramOutline, before_name, parameters, steps};
use super::statements::if_so_succeed;
use crate::repair::edit::{Problem, Proposals};
use crate::source::{Definition, Family, Node};

const MOST_QUESTIONS: usize = 4;

pub fn propose(proposals: &mut Proposals, search: Definition, outline: &ProgramOutline) {
    let body = search.node.child("body");
    let Some(first) = body.and_then(|body| body.parts().next()) else {
        return;
    };
    if !outline.calls.is_recursive(search) {
        return;
    }
    for question in questions(search, outline).take(MOST_QUESTIONS) {
        let test = if_so_succeed(proposals, first, &question);
        proposals.insert_before(first, &test, 2, Problem::Missing);
        // It may ask something else in its place. In Rust an `if` is inside a statement.
        let mut tests = first.all().filter(|node| node.field() == "condition");
        if let Some(test) = tests.next() {
            let is_bracketed = proposals.is(Family::C) || proposals.is(Family::Java);
            let asked = if is_bracketed {
                format!("({question})")
            } else {
                question
            };
            proposals.replace(test, asked, 1, Problem::Test);
        }
    }
}

/// Each method that changes nothing and is never called, as a call on an object that the search
/// uses.
fn questions(search: Definition, outline: &ProgramOutline) -> impl Iterator<Item = String> {
    let unasked = outline.functions().filter(|method| {
        parameters(*method).is_empty()
            && steps(*method).next().is_none()
            && gives_a_truth(*method)
            && outline.calls.is_never_called(*method)
    });
    unasked.filter_map(move |method| {
        let is_on_its_class = |call: &Node| {
            outline
                .callee(*call)
                .is_some_and(|callee| callee.owner == method.owner)
        };
        let receiver = before_name(search.own_nodes().find(is_on_its_class)?);
        Some(format!("{receiver}{}()", method.name))
    })
}

/// Python declares no type.
fn gives_a_truth(method: Definition) -> bool {
    let declared = method.node.child("type");
    let declared = declared.or(method.node.child("return_type"));
    declared.is_none_or(|kind| ["bool", "boolean", "int"].contains(&kind.text()))
}
