//! A function that the student wrote, and never calls.

use super::meanings::{declared_before, guesses};
use super::outline::{ProgramOutline, arguments, before_name, parameters, steps};
use crate::repair::edit::{Problem, Proposals, is_block, is_statement, statement_of};
use crate::source::{Definition, Family, Node, is_declared, words};

/// What a language calls to turn an object into text.
const FORMATTERS: [&str; 4] = ["fmt", "operator<<", "toString", "__str__"];
const MOST_FUNCTIONS: usize = 2;
const RANK: u8 = 3;

pub fn propose(proposals: &mut Proposals, caller: Definition, outline: &ProgramOutline) {
    if outline.calls.is_recursive(caller) {
        return before_going_deeper(proposals, caller, outline);
    }
    if caller.name != "main" && !caller.is_constructor() {
        return;
    }
    let unused = Vec::from_iter(
        outline
            .functions()
            .filter(|one| outline.calls.is_never_called(*one)),
    );
    for function in unused.iter().take(MOST_FUNCTIONS) {
        let call = format!("{}({})", function.name, parameters(*function).join(", "));
        for statement in caller.own_nodes().filter(|node| is_statement(*node)) {
            proposals.insert_before(statement, &call, RANK, Problem::Missing);
        }
    }
    let acting = unused.into_iter().filter(|one| acts(*one));
    for method in acting.take(MOST_FUNCTIONS) {
        if let Some(object) = object_for(method, caller) {
            call_on(proposals, object, method, caller);
        }
    }
    let formatters = outline
        .functions()
        .filter(|one| FORMATTERS.contains(&one.name));
    if let Some(object) = formatters.filter_map(|one| object_for(one, caller)).next() {
        in_each_branch(
            proposals,
            &printing(proposals, object.text()),
            object,
            caller,
        );
    }
}

/// A search that asks whether a move is legal, and never makes it.
fn before_going_deeper(proposals: &mut Proposals, search: Definition, outline: &ProgramOutline) {
    let calls = search.own_nodes();
    let calls = Vec::from_iter(calls.filter_map(|call| Some((call, outline.callee(call)?))));
    let deeper = calls
        .iter()
        .position(|(_, callee)| callee.name == search.name);
    let Some((asked, statement)) =
        deeper.and_then(|at| Some((&calls[..at], statement_of(calls[at].0)?)))
    else {
        return;
    };
    let unused = outline
        .functions()
        .filter(|one| acts(*one) && outline.calls.is_never_called(*one));
    for method in unused.take(MOST_FUNCTIONS) {
        for (question, callee) in asked {
            let given = Vec::from_iter(arguments(*question).into_iter().map(Node::text));
            if callee.owner == method.owner && given.len() == parameters(method).len() {
                let receiver = before_name(*question);
                let call = format!("{receiver}{}({})", method.name, given.join(", "));
                proposals.insert_before(statement, &call, RANK, Problem::Missing);
            }
        }
    }
}

/// Whether it changes or prints something, as `rows()` does not.
fn acts(method: Definition) -> bool {
    steps(method).next().is_some()
        || ["print", "cout"]
            .iter()
            .any(|word| method.node.text().contains(word))
}

/// Where the caller declares a variable of the method's class.
fn object_for<'s>(method: Definition, caller: Definition<'s>) -> Option<Node<'s>> {
    let class = method.owner?;
    caller.own_nodes().find(|name| {
        name.is(&["identifier"])
            && is_declared(*name)
            && name.text() != caller.name
            && statement_of(*name).is_some_and(|statement| {
                statement.line() == name.line() && words(statement.text()).any(|word| word == class)
            })
    })
}

/// Before each use of the object, with the caller's variables for arguments.
fn call_on(proposals: &mut Proposals, object: Node, method: Definition, caller: Definition) {
    let call = |given: &[&str]| format!("{}.{}({})", object.text(), method.name, given.join(", "));
    let uses = after(object, caller).filter(|name| name.is_name() && name.text() == object.text());
    for statement in uses.filter_map(statement_of) {
        for guess in guesses(&parameters(method), &declared_before(statement, caller)) {
            let given = Vec::from_iter(guess.into_iter().map(|(_, variable)| variable));
            proposals.insert_before(statement, &call(&given), RANK, Problem::Missing);
        }
    }
    if parameters(method).is_empty() {
        in_each_branch(proposals, &call(&[]), object, caller);
    }
}

/// A board is printed under the test of whether the search succeeded.
fn in_each_branch(proposals: &mut Proposals, statement: &str, object: Node, caller: Definition) {
    for block in after(object, caller).filter(|node| is_block(*node)) {
        match block.parts().next() {
            _ if words(block.text()).any(|word| word == object.text()) => {}
            Some(first) => proposals.insert_before(first, statement, RANK, Problem::Missing),
            None => {
                let inside = block.range().start + 1;
                let change = (inside..inside, proposals.ended(statement));
                proposals.add(block, vec![change], RANK, Problem::Missing);
            }
        }
    }
}

fn after<'s>(place: Node<'s>, function: Definition<'s>) -> impl Iterator<Item = Node<'s>> {
    function
        .own_nodes()
        .skip_while(move |node| *node != place)
        .skip(1)
}

fn printing(proposals: &Proposals, object: &str) -> String {
    match proposals.grammar().family() {
        Family::C => format!("std::cout << {object}"),
        Family::Java => format!("System.out.println({object})"),
        Family::Python => format!("print({object})"),
        Family::Rust => format!("{}!(\"{{}}\", {object})", "println"),
    }
}
