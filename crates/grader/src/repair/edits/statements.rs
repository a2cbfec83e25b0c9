//! Statements that do harm, stand in the wrong place, or lose a result.

use super::outline::{ProgramOutline, expression_of};
use crate::repair::edit::{Problem, Proposals, following, is_block, is_statement};
use crate::source::kinds::{ASSIGNMENTS, LOOPS};
use crate::source::{Definition, Family, Node, is_declared};

const RETURNS: [&str; 2] = ["return_statement", "return_expression"];
const JUMPS: [&str; 4] = [
    "break_statement",
    "continue_statement",
    "break_expression",
    "continue_expression",
];
const CHOICES: [&str; 3] = ["if_statement", "if_expression", "else_clause"];

pub fn propose(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    if node.is(&RETURNS) {
        of_return(proposals, node, function, outline);
    } else if node.is(&JUMPS) {
        let [typed, meant] = if node.text().starts_with("break") {
            ["break", "continue"]
        } else {
            ["continue", "break"]
        };
        proposals.replace(
            node,
            node.text().replacen(typed, meant, 1),
            2,
            Problem::Extra,
        );
    } else if let Some(call) = expression_of(node).filter(|call| {
        outline
            .callee(*call)
            .is_some_and(|callee| outline.calls.is_recursive(callee))
    }) {
        keep_result(proposals, node, call, function);
    }
    if is_statement(node) {
        of_any(proposals, node);
    }
    if node.is(&LOOPS) || node.is(&CHOICES) {
        of_body(proposals, node);
    }
    if node.is(&CHOICES) {
        of_keyword(proposals, node, function, outline);
    }
}

/// `else if` where both tests must be made, or `if` where every move must be tried.
fn of_keyword(
    proposals: &mut Proposals,
    choice: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let Some(keyword) = choice.children().next() else {
        return;
    };
    let mut calls = choice.all().filter_map(|node| outline.callee(node));
    if keyword.is(&["else"]) && keyword.next().is_some_and(|next| next.is(&CHOICES)) {
        proposals.replace(keyword, "", 4, Problem::Body);
    } else if keyword.is(&["if"])
        && choice.child("alternative").is_none()
        && choice.all().any(|node| node != choice && node.is(&CHOICES))
        && calls.any(|callee| callee.name == function.name)
    {
        proposals.replace(keyword, "while", 4, Problem::Once);
    }
}

pub fn if_so_succeed(proposals: &Proposals, statement: Node, call: &str) -> String {
    let success = format!("return {}", proposals.truth(true));
    if_so(proposals, statement, call, &success)
}

/// An `if` to stand beside `statement`.
pub fn if_so(proposals: &Proposals, statement: Node, test: &str, action: &str) -> String {
    match proposals.grammar().family() {
        Family::Python => format!("if {test}:\n{}    {action}", proposals.indent(statement)),
        Family::Rust => format!("if {test} {{ {action}; }}"),
        Family::C | Family::Java => format!("if ({test}) {action};"),
    }
}

fn of_return(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let value = node.parts().next();
    let is_in_a_loop = node
        .ancestors()
        .take_while(|around| *around != function.node)
        .any(|around| around.is(&LOOPS));
    if let Some(call) = value.filter(|call| is_in_a_loop && outline.callee(*call).is_some()) {
        proposals.replace(
            node,
            if_so_succeed(proposals, node, call.text()),
            0,
            Problem::Result,
        );
    }
    let end = if node.text().ends_with(';') { ";" } else { "" };
    if is_in_a_loop {
        proposals.replace(node, format!("continue{end}"), 4, Problem::Extra);
    }
    if value.is_none() && proposals.is(Family::Python) && outline.calls.is_recursive(function) {
        for value in [proposals.truth(true)].into_iter().chain(locals(function)) {
            proposals.replace(node, format!("return {value}"), 2, Problem::Result);
        }
    }
}

fn locals(function: Definition<'_>) -> impl Iterator<Item = &str> {
    function
        .own_nodes()
        .filter(|node| node.is_name() && is_declared(*node))
        .skip(1)
        .map(Node::text)
        .take(16)
}

/// A search is called, and nobody looks at whether it succeeded.
fn keep_result(proposals: &mut Proposals, statement: Node, call: Node, function: Definition) {
    proposals.replace(
        statement,
        if_so_succeed(proposals, statement, call.text()),
        0,
        Problem::Result,
    );
    proposals.replace(
        statement,
        proposals.ended(&format!("return {}", call.text())),
        1,
        Problem::Result,
    );
    let used = function
        .own_nodes()
        .filter(|node| node.is(&["identifier"]))
        .map(Node::text);
    for name in locals(function).chain(used).take(40) {
        proposals.replace(
            call,
            format!("{name} = {}", call.text()),
            3,
            Problem::Result,
        );
    }
}

fn of_any(proposals: &mut Proposals, statement: Node) {
    let inner = expression_of(statement).unwrap_or(statement);
    let is_simple = |node: Node| {
        node.is(&["expression_statement", "delete_statement"]) && !node.text().contains(['"', '\n'])
    };
    if is_simple(statement) || inner.is(&RETURNS) || inner.is(&JUMPS) {
        let nothing = if proposals.is(Family::Python) {
            "pass"
        } else {
            ""
        };
        proposals.replace(
            statement,
            nothing,
            if inner.is(&JUMPS) { 3 } else { 6 },
            Problem::Extra,
        );
    }
    if inner.is(&ASSIGNMENTS)
        && let Some(sign) = inner.children().find(|part| part.is(&["="]))
    {
        proposals.replace(sign, "+=", 5, Problem::Operator);
    }
    let Some(next) = following(statement) else {
        return;
    };
    let is_a_choice = |node: Node| expression_of(node).unwrap_or(node).is(&CHOICES);
    if (is_simple(statement) && (is_simple(next) || is_a_choice(next)))
        || (is_a_choice(statement) && is_simple(next))
    {
        proposals.swap(statement, next, 5);
    }
}

/// What an `if` or a loop takes in.
fn of_body(proposals: &mut Proposals, node: Node) {
    let Some(body) = node.child("body").or(node.child("consequence")) else {
        return;
    };
    let whole = node
        .parent()
        .filter(|parent| parent.is(&["expression_statement"]))
        .unwrap_or(node);
    let next = following(whole).filter(|_| is_statement(whole));
    match next {
        Some(next) if body.text() == ";" => {
            let end = next.range().end;
            proposals.add(
                whole,
                vec![(body.range(), String::new()), (end..end, String::new())],
                0,
                Problem::Body,
            );
        }
        Some(next) if !is_block(body) => {
            let looks_inside = proposals.indent(next).len() > proposals.indent(whole).len()
                || next.line() == body.line();
            let (start, end) = (body.range().start, next.range().end);
            proposals.add(
                whole,
                vec![(start..start, "{ ".into()), (end..end, " }".into())],
                if looks_inside { 0 } else { 8 },
                Problem::Body,
            );
        }
        _ => {}
    }
    if is_block(body) && is_statement(whole) && whole.range().end == body.range().end {
        move_out(proposals, whole, body);
        move_in(proposals, whole, body, next);
    }
}

/// The last statement of a body, to just after it.
fn move_out(proposals: &mut Proposals, whole: Node, body: Node) {
    let Some(last) = body
        .parts()
        .last()
        .filter(|last| body.parts().count() > 1 && !last.text().contains('\n'))
    else {
        return;
    };
    let (end, before) = (
        body.range().end,
        proposals.source.text()[..last.range().start]
            .trim_end()
            .len(),
    );
    let moved = format!("\n{}{}", proposals.indent(whole), last.text());
    let rank = if last.text().starts_with("return") {
        1
    } else {
        4
    };
    proposals.add(
        last,
        vec![(before..last.range().end, String::new()), (end..end, moved)],
        rank,
        Problem::Body,
    );
}

fn move_in(proposals: &mut Proposals, whole: Node, body: Node, next: Option<Node>) {
    let (Some(last), Some(next)) = (
        body.parts().last(),
        next.filter(|next| !next.text().contains('\n')),
    ) else {
        return;
    };
    let (end, moved) = (
        last.range().end,
        format!("\n{}{}", proposals.indent(last), next.text()),
    );
    proposals.add(
        whole,
        vec![
            (end..end, moved),
            (whole.range().end..next.range().end, String::new()),
        ],
        4,
        Problem::Body,
    );
}
