//! A part of a line that was left out, and that the rest of the program shows.

use std::collections::BTreeSet;

use super::outline::{ProgramOutline, called, expression_of, index, parameters, steps};
use crate::repair::edit::{Problem, Proposals};
use crate::source::kinds::{ASSIGNMENTS, SUBSCRIPTS};
use crate::source::{Defines, Definition, Family, Grammar, Node, is_declared, words};

const SUMS: [&str; 2] = ["binary_expression", "binary_operator"];

pub fn propose(
    proposals: &mut Proposals,
    node: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    if node.is(&["identifier"]) && !is_declared(node) {
        of_name(proposals, node, function);
    }
    match node.kind() {
        "declaration" | "field_declaration"
            if proposals.is(Family::C) && function.kind != Defines::File =>
        {
            first_value(proposals, node)
        }
        "while_statement" | "while_expression" => next_turn(proposals, node),
        "case_statement" | "switch_block_statement_group" => {
            if let Some(last) = node.parts().last().filter(|last| {
                last.is(&["expression_statement"])
                    && node.next().is_some_and(|next| next.kind() == node.kind())
            }) {
                proposals.insert_after(last, "break", 1, Problem::Body);
            }
        }
        "if_statement" | "if_expression" => test_for_a_visit(proposals, node),
        "return_statement" => test_in_a_helper(proposals, node, function, outline),
        _ if node.is(&SUMS)
            && node
                .child("operator")
                .is_some_and(|sign| sign.text() == "-") =>
        {
            distance(proposals, node)
        }
        _ => {}
    }
    if let Some(call) = expression_of(node).filter(|call| called(*call).is_some()) {
        unused_result(proposals, call, outline);
        dropped_item(proposals, call, function);
    }
    if node.is(&SUBSCRIPTS) {
        one_past_the_last(proposals, node, outline);
    }
}

/// `path[count]`, where `count` says how many there are.
fn one_past_the_last(proposals: &mut Proposals, subscript: Node, outline: &ProgramOutline) {
    let is_read = subscript.field() != "left";
    let Some(count) = index(subscript).filter(|count| is_read && count.last_name().is_some())
    else {
        return;
    };
    let mut changes = outline.functions().flat_map(steps);
    if changes.any(|step| {
        step.parts().next().map(Node::text) == Some(count.text())
            && step.children().any(|sign| sign.is(&["++", "+="]))
    }) {
        proposals.replace(count, format!("{} - 1", count.text()), 3, Problem::OffByOne);
    }
}

/// `width` where the program elsewhere has `width + BORDER`, `*width` or `next.width`.
fn of_name(proposals: &mut Proposals, name: Node, function: Definition) {
    let Some(parent) = name.parent() else { return };
    let before = proposals.source.text()[..name.range().start].trim_end();
    if parent.is(&["update_expression"])
        && before.ends_with('*')
        && let Some(whole) = parent.parent()
    {
        proposals.replace(
            whole,
            parent
                .text()
                .replace(name.text(), &format!("(*{})", name.text())),
            0,
            Problem::Operator,
        );
    } else if !before.ends_with('*')
        && [
            format!("*{}", name.text()),
            format!("{}: &mut", name.text()),
        ]
        .iter()
        .any(|pointer| function.node.text().contains(pointer))
        && name.field() != "argument"
        && parent.field() != "arguments"
    {
        proposals.replace(name, format!("*{}", name.text()), 2, Problem::WrongVariable);
    }
    if name.text() == function.name && parent.child("object").is_none() {
        let mut loops = name
            .ancestors()
            .filter(|around| around.is(&["enhanced_for_statement"]));
        if let Some(each) = loops.find_map(|around| around.child("name")) {
            proposals.replace(
                name,
                format!("{}.{}", each.text(), name.text()),
                3,
                Problem::Name,
            );
        }
    }
    let is_in_a_sum = parent
        .child("operator")
        .is_some_and(|sign| ["+", "-", "*"].contains(&sign.text()));
    if !is_in_a_sum
        && (name.field() == "right"
            || parent.is(&SUBSCRIPTS)
            || parent.is(&["subscript_argument_list", "argument_list", "arguments"]))
    {
        let sums = proposals.source.root().find(&SUMS).filter(|sum| {
            sum.child("operator")
                .is_some_and(|sign| ["+", "-", "*"].contains(&sign.text()))
        });
        let tails = sums.filter_map(|sum| {
            let (left, right) = (
                sum.child("left")?,
                sum.child("right")
                    .filter(|right| right.is_name() || right.text() == "2")?,
            );
            (left.text() == name.text() || !right.text().contains(char::is_lowercase))
                .then(|| &sum.text()[left.text().len()..])
        });
        for tail in Vec::from_iter(tails.take(8)) {
            proposals.replace(name, format!("{}{tail}", name.text()), 5, Problem::Number);
        }
    }
}

/// A variable that is never given a value.
fn first_value(proposals: &mut Proposals, declaration: Node) {
    let is_plain = declaration
        .child("type")
        .is_some_and(|kind| kind.is(&["primitive_type"]));
    for declarator in declaration.children().filter(|part| {
        part.field() == "declarator" && (part.is_name() || part.is(&["array_declarator"]))
    }) {
        let is_set_here = declaration.child("default_value").is_some();
        let (value, rank) = if is_plain && declarator.is_name() {
            ("0", 4)
        } else {
            ("{0}", 1)
        };
        if !is_set_here && (proposals.grammar() == Grammar::Cpp || declaration.is(&["declaration"]))
        {
            proposals.replace(
                declarator,
                format!("{} = {value}", declarator.text()),
                rank,
                Problem::Missing,
            );
        }
    }
}

/// A `while` whose counter never moves.
fn next_turn(proposals: &mut Proposals, node: Node) {
    let (Some(test), Some(body)) = (node.child("condition"), node.child("body")) else {
        return;
    };
    let Some(last) = body.parts().last() else {
        return;
    };
    let changes = body
        .all()
        .filter(|step| step.is(&ASSIGNMENTS) || step.is(&["update_expression"]));
    let changed = Vec::from_iter(changes.filter_map(|step| words(step.text()).next()));
    let counters = test
        .find(&["identifier"])
        .filter(|name| name.field() == "left" || name.range().start <= test.range().start + 1);
    for counter in counters.filter(|name| !changed.contains(&name.text())) {
        for sign in ["+=", "-="] {
            proposals.insert_after(
                last,
                &format!("{} {sign} 1", counter.text()),
                1,
                Problem::Missing,
            );
        }
    }
}

fn with_free(proposals: &mut Proposals, test: Node, square: &str) {
    let (and, not) = if proposals.is(Family::Python) {
        ("and", "not ")
    } else {
        ("&&", "!")
    };
    if !test.text().contains(square) {
        for is_free in [
            format!("{square} == 0"),
            format!("{square} == -1"),
            format!("{not}{square}"),
        ] {
            proposals.replace(
                test,
                format!("{} {and} {is_free}", test.text()),
                3,
                Problem::MissingTest,
            );
        }
    }
}

fn marked_in(node: Node) -> impl Iterator<Item = Node> {
    node.find(&ASSIGNMENTS)
        .filter_map(|step| step.child("left"))
        .filter(|place| place.is(&SUBSCRIPTS))
}

/// A square is marked under a test that does not look at it.
fn test_for_a_visit(proposals: &mut Proposals, choice: Node) {
    let square = choice
        .child("consequence")
        .and_then(|body| marked_in(body).next());
    let test = choice.child("condition").map(|test| {
        test.parts()
            .next()
            .filter(|_| test.is(&["condition_clause", "parenthesized_expression"]))
            .unwrap_or(test)
    });
    if let Some((square, test)) = square.zip(test) {
        with_free(proposals, test, square.text());
    }
}

/// Likewise, where the bounds are tested in a function of their own.
fn test_in_a_helper(
    proposals: &mut Proposals,
    statement: Node,
    function: Definition,
    outline: &ProgramOutline,
) {
    let Some(test) = statement
        .parts()
        .next()
        .filter(|test| test.text().contains('<') && !test.text().contains('['))
    else {
        return;
    };
    let Some(square) = outline
        .functions()
        .find_map(|other| marked_in(other.node).next())
    else {
        return;
    };
    with_free(proposals, test, square.text());
    if let ([.., first, second], Some((board, _))) =
        (&parameters(function)[..], square.text().split_once('['))
    {
        for [row, col] in [[first, second], [second, first]] {
            with_free(proposals, test, &format!("{board}[{row}][{col}]"));
        }
    }
}

/// A difference whose sign was not meant to matter.
fn distance(proposals: &mut Proposals, difference: Node) {
    let text = difference.text();
    let size = match proposals.grammar().family() {
        Family::Java => format!("Math.abs({text})"),
        Family::Rust => format!("({text}).abs()"),
        Family::C | Family::Python => format!("abs({text})"),
    };
    if difference.parts().all(|part| part.last_name().is_some()) {
        proposals.replace(difference, size, 3, Problem::Operator);
    }
}

/// What is taken off a stack may have been meant for a member that the file sets elsewhere.
fn dropped_item(proposals: &mut Proposals, call: Node, function: Definition) {
    const MOST_MEMBERS: usize = 6;
    if called(call).is_none_or(|name| !["pop", "removeLast"].contains(&name.text())) {
        return;
    }
    let assignments = function.source.root().find(&ASSIGNMENTS);
    let places = assignments.filter_map(|step| step.child("left"));
    let members = places.filter(|place| place.last_name().is_some() && place.text().contains('.'));
    for member in BTreeSet::from_iter(members.map(Node::text))
        .into_iter()
        .take(MOST_MEMBERS)
    {
        let kept = format!("{member} = {}", call.text());
        proposals.replace(call, kept, 4, Problem::Missing);
    }
}

/// `text.trim();` and `reversed(path)` give a new value, and change nothing.
fn unused_result(proposals: &mut Proposals, call: Node, outline: &ProgramOutline) {
    let (Some(name), Some(first)) = (called(call), call.find(&["identifier"]).next()) else {
        return;
    };
    let subject = if first == name {
        call.find(&["identifier"]).nth(1)
    } else {
        Some(first)
    }
    .map_or("", Node::text);
    match name.text() {
        "rev" | "reversed" => {
            proposals.replace(call, format!("{subject}.reverse()"), 0, Problem::NoEffect)
        }
        "trim" | "strip" | "replace" | "replaceAll" | "substring" | "sorted" | "int" | "concat" => {
            proposals.replace(
                call,
                format!("{subject} = {}", call.text()),
                0,
                Problem::NoEffect,
            );
        }
        _ if outline
            .callee(call)
            .is_some_and(|callee| callee.node.text().contains("yield")) =>
        {
            proposals.replace(
                call,
                format!("yield from {}", call.text()),
                0,
                Problem::Result,
            );
        }
        _ => {}
    }
}
