//! An expression in place of one that the student wrote rightly elsewhere in the function.

use std::collections::BTreeSet;

use super::meanings::declared_before;
use super::names::are_partners;
use super::outline::{arguments, index, stands_alone};
use crate::repair::edit::{Problem, Proposals, statement_of};
use crate::source::kinds::{CALLS, NUMBERS, SUBSCRIPTS};
use crate::source::{Defines, Definition, Node, Source, is_declared};

/// For each place.
const MOST_TRIED: usize = 4;

pub fn propose(proposals: &mut Proposals, function: Definition) {
    let pairs = Vec::from_iter(function.own_nodes().filter_map(coordinates));
    let mut known = Vec::from_iter(pairs.iter().map(|pair| pair.map(Node::text)));
    known.extend(declared_pairs(function));
    for own in &pairs {
        let mut tried = vec![own.map(Node::text)];
        for &other in &known {
            let is_apart = other.iter().all(|text| !tried[0].contains(text));
            if is_apart && !tried.contains(&other) && tried.len() <= MOST_TRIED {
                tried.push(other);
                let changes = [0, 1].map(|at| (own[at].range(), other[at].to_owned()));
                proposals.add(own[0], changes.into(), 3, Problem::Name);
            }
        }
    }
    for call in function.own_nodes() {
        in_place_of_a_fixed_square(proposals, call, function);
    }
    for number in function.own_nodes().filter(|node| node.is(&NUMBERS)) {
        in_place_of_a_number(proposals, number, function);
    }
    for truth in function.own_nodes().filter(|node| is_a_fixed_result(*node)) {
        in_place_of_a_result(proposals, truth, function);
    }
    for square in function.own_nodes().filter(|node| is_a_square(*node)) {
        for area in areas(proposals.source) {
            proposals.replace(square, area, 3, Problem::Number);
        }
    }
}

/// The two halves of a square, as in `board[y][x]`, `undo(x, y)` or `solve(board, x, y, 1)`.
fn coordinates(node: Node) -> Option<[Node; 2]> {
    if node.is(&SUBSCRIPTS) {
        let inner = node.parts().next().filter(|inner| inner.is(&SUBSCRIPTS))?;
        return Some([index(inner)?, index(node)?]);
    }
    let given = arguments(node);
    let mut pairs = given.array_windows().copied().filter(|_| node.is(&CALLS));
    pairs.find(|[first, second]| {
        first.is_name()
            && second.is_name()
            && (given.len() == 2 || are_partners(first.text(), second.text()))
    })
}

/// Such as `newX` and `newY`, both ways round.
fn declared_pairs(function: Definition<'_>) -> Vec<[&str; 2]> {
    let declared = function
        .own_nodes()
        .filter(|node| node.is_name() && is_declared(*node));
    let names = Vec::from_iter(declared.map(Node::text));
    let pairs = names
        .array_windows()
        .filter(|[first, second]| are_partners(first, second));
    pairs
        .flat_map(|&[first, second]| [[first, second], [second, first]])
        .collect()
}

/// `Point(0, 0)` or `solve(0, 0, 1)`, left from before the start was read.
fn in_place_of_a_fixed_square(proposals: &mut Proposals, call: Node, function: Definition) {
    let given = arguments(call);
    let mut pairs = given.array_windows();
    let Some(fixed) = pairs.find(|pair: &&[Node; 2]| pair.iter().all(|half| half.is(&NUMBERS)))
    else {
        return;
    };
    if function.kind != Defines::Function {
        return;
    }
    for pair in declared_pairs(function).into_iter().rev().take(MOST_TRIED) {
        let changes = [0, 1].map(|at| (fixed[at].range(), pair[at].to_owned()));
        proposals.add(fixed[0], changes.into(), 3, Problem::Number);
    }
    if given.len() == 2 && call.field() != "function" && !stands_alone(call) {
        let declared = declared_before(call, function);
        for name in declared.into_iter().rev().take(MOST_TRIED) {
            proposals.replace(call, name, 3, Problem::Number);
        }
    }
}

/// `8` for the number of rows, or `[0]` for `[i]`. The variables that are declared nearest are
/// tried.
fn in_place_of_a_number(proposals: &mut Proposals, number: Node, function: Definition) {
    let is_an_index = number.parent().is_some_and(|parent| {
        parent.is(&SUBSCRIPTS)
            || parent.is(&["subscript_argument_list"])
            || parent.field() == "arguments"
    });
    let rank = match number.text() {
        "0" if is_an_index => 6,
        "8" | "15" | "64" | "225" => 5,
        _ => return,
    };
    let declared = declared_before(number, function);
    for name in declared.into_iter().rev().take(MOST_TRIED) {
        proposals.replace(number, name, rank, Problem::Number);
    }
    if !is_an_index {
        for measure in measures(proposals.source).into_iter().take(2 * MOST_TRIED) {
            proposals.replace(number, measure, rank - 1, Problem::Number);
        }
    }
}

fn is_a_fixed_result(node: Node) -> bool {
    let is_returned = |parent: Node| parent.is(&["return_statement", "return_expression"]);
    node.is(&["true", "false"]) && node.parent().is_some_and(is_returned)
}

/// `return true`, where the answer was kept in a variable.
fn in_place_of_a_result(proposals: &mut Proposals, truth: Node, function: Definition) {
    let before = function.own_nodes().take_while(|node| *node != truth);
    let flags = before.filter(|name| {
        let kind = statement_of(*name).and_then(|statement| statement.child("type"));
        name.is_name()
            && is_declared(*name)
            && kind.is_some_and(|kind| kind.text().contains("bool"))
    });
    for flag in flags.take(MOST_TRIED) {
        proposals.replace(truth, flag.text(), 3, Problem::Result);
    }
}

/// The board's own measures may be anywhere in the file.
fn measures(source: &Source) -> BTreeSet<&str> {
    let measures = source.root().all().filter(|node| is_a_measure(*node));
    measures.map(Node::text).collect()
}

/// `64` or `SIZE * SIZE`, which counts the squares of only one board.
fn is_a_square(node: Node) -> bool {
    match ["left", "operator", "right"].map(|part| node.child(part).map(Node::text)) {
        [left, Some("*"), right] => left == right,
        _ => node.is(&NUMBERS) && ["25", "64", "225"].contains(&node.text()),
    }
}

fn areas(source: &Source) -> Vec<String> {
    let sides = measures(source);
    let pairs = sides.iter().flat_map(|first| {
        let partners = sides
            .iter()
            .filter(move |second| first > *second && are_partners(first, second));
        partners.map(move |second| format!("{first} * {second}"))
    });
    pairs.take(MOST_TRIED).collect()
}

/// `rows`, `self.width` or `rows * cols`.
fn is_a_measure(node: Node) -> bool {
    let name = node.text().to_lowercase();
    let is_one = ["rows", "cols", "columns", "width", "height"]
        .iter()
        .any(|end| name.ends_with(end));
    let is_a_product = node
        .child("operator")
        .is_some_and(|sign| sign.text() == "*");
    is_one && (is_a_product || node.is(&["identifier", "attribute", "field_expression"]))
}
