//! Adds a test that was left out, to a condition or as a new `if` that returns early.

use super::fitting::{Gap, Piece, WORST_RANK};
use crate::repair::proposals::Proposals;
use crate::repair::scope::{Holds, is_truth};
use crate::repair::syntax::{
    COMPARISONS, JOINERS, RETURNS, inner, is_block, is_test, operator, sides, steps,
};
use crate::source::kinds::{CALLS, LOOPS, NUMBERS};
use crate::source::{Defines, Node};

pub fn propose(proposals: &mut Proposals, gaps: &[Gap]) {
    let tests = tests(proposals);
    for whole in proposals
        .function
        .own_nodes()
        .filter(|node| is_whole_test(*node))
    {
        add_to_condition(proposals, whole, &tests);
    }
    add_early_exits(proposals, gaps, &tests);
}

fn add_to_condition(proposals: &mut Proposals, whole: Node, tests: &[Piece]) {
    let (and, or, text) = (
        proposals.spelt("&&", "and"),
        proposals.spelt("||", "or"),
        whole.text(),
    );
    let first_line = text.lines().next().unwrap_or_default();
    let says = format!("This test asks only `{first_line}`, and lets every other case through.");
    let (joiner, rank) = match operator(whole) {
        sign if JOINERS.contains(&sign) => (sign, 2),
        "<" | "<=" => (and, 5),
        _ => (or, 5),
    };
    for code in counterparts(proposals, whole) {
        proposals.replace(whole, format!("{code} {joiner} {text}"), rank, &says);
    }
    for piece in tests.iter().filter(|_| operator(whole) != or) {
        for (code, rank) in proposals.fitted(piece, whole.range().start, whole) {
            if !text.contains(&code) && rank < WORST_RANK {
                proposals.replace(whole, format!("{text} {and} {code}"), rank + 1, &says);
            }
        }
    }
}

/// Adds `if (test) return ...` at the start of the function or of a loop, or beside a recursive call.
fn add_early_exits(proposals: &mut Proposals, gaps: &[Gap], tests: &[Piece]) {
    let (function, not) = (proposals.function, proposals.spelt("!", "not "));
    let results = function.own_nodes().filter(|node| node.is(&RETURNS));
    let is_fixed =
        |value: Node| is_truth(value) || value.is(&NUMBERS) || value.text().starts_with(['N', 'E']);
    let mut exits = Vec::from_iter(
        results
            .filter(|one| one.parts().all(is_fixed))
            .map(|one| one.text().trim_end_matches(';').to_owned()),
    );
    match function
        .node
        .child("type")
        .or(function.node.child("return_type"))
        .map(Node::text)
    {
        Some("bool" | "boolean") => {
            exits.extend([true, false].map(|truth| format!("return {}", proposals.truth(truth))))
        }
        Some(kind) if kind.starts_with("Option<") => exits.push("return None".into()),
        Some("void") | None if exits.is_empty() && function.kind != Defines::File => {
            exits.push("return".into())
        }
        _ => {}
    }
    exits.sort();
    exits.dedup();
    let says = format!(
        "`{}` goes on from here in every case, with no test for when it should stop.",
        function.name
    );
    for &gap in gaps.iter().filter(|gap| !gap.is_after) {
        let is_first =
            gap.beside.parent().and_then(|block| block.parts().next()) == Some(gap.beside);
        let owner = gap.beside.ancestors().nth(1).filter(|_| is_first);
        let (exits, distance) = match owner {
            Some(owner) if owner == function.node => (&exits[..], 0),
            Some(owner) if owner.is(&LOOPS) => (&["continue".to_owned()][..], 1),
            _ if gap.rank == 0 && proposals.scopes.calls.is_recursive(function) => (&exits[..], 1),
            _ => continue,
        };
        for (code, rank) in tests
            .iter()
            .flat_map(|piece| proposals.fitted(piece, gap.offset(), gap.beside))
            .collect::<Vec<_>>()
        {
            for (test, rank) in [
                (format!("{not}({code})"), rank + distance + 1),
                (code, rank + distance),
            ] {
                for exit in exits.iter().filter(|_| rank <= WORST_RANK) {
                    proposals.insert(
                        gap.beside,
                        false,
                        &proposals.if_so(&test, exit),
                        rank,
                        &says,
                    );
                }
            }
        }
    }
}

fn is_whole_test(node: Node) -> bool {
    let is_joined = |node: Node| JOINERS.contains(&operator(node));
    let asks = is_joined(node) || COMPARISONS.contains(&operator(node));
    let is_a_part = node
        .ancestors()
        .find(|up| inner(*up) != node)
        .is_some_and(|up| is_joined(up) || up.is(&["for_statement"]));
    let is_a_result = node
        .parent()
        .is_some_and(|up| up.is(&RETURNS) || up.is(&["block"]));
    !is_a_part && !node.is(&["let_condition"]) && (is_test(node) || (asks && is_a_result))
}

/// The tests that would complete this one: `x < cols` for `y < rows`, and `x >= 0` for `x < cols`.
fn counterparts(proposals: &Proposals, whole: Node) -> Vec<String> {
    let mut all = Vec::new();
    for test in whole.all().filter(|test| {
        operator(*test).starts_with(['<', '>']) && COMPARISONS.contains(&operator(*test))
    }) {
        all.push(proposals.mirrored(test.text(), test));
        let Some([left, _]) = sides(test).filter(|[_, right]| !right.is(&NUMBERS)) else {
            continue;
        };
        match operator(test) {
            "<" => all.push(format!("{} >= 0", left.text())),
            ">=" => all.push(format!("{} < 0", left.text())),
            _ => {}
        }
    }
    let written = whole
        .ancestors()
        .find(|up| is_block(*up))
        .unwrap_or(whole)
        .text();
    all.retain(|code| !written.contains(code));
    all
}

/// The tests that the same class makes elsewhere, and the program's `bool` functions and variables.
fn tests<'s>(proposals: &Proposals<'_, 's>) -> Vec<Piece<'s>> {
    let (scopes, function) = (proposals.scopes, proposals.function);
    let mut pieces: Vec<Piece> = Vec::new();
    let mut add = |code: String, origin, rank| {
        if pieces.iter().all(|piece| piece.code != code) {
            pieces.push(Piece {
                code,
                origin,
                rank,
                says: String::new(),
            });
        }
    };
    for truth in scopes
        .locals(function)
        .filter(|one| one.holds == Holds::Truth)
    {
        add(truth.name.into(), function, 2);
    }
    for origin in scopes.functions() {
        let kind = origin
            .node
            .child("type")
            .or(origin.node.child("return_type"));
        let is_a_question = kind
            .is_none_or(|kind| Holds::of_type(kind.text(), &scopes.calls) == Holds::Truth)
            && steps(origin).next().is_none();
        if is_a_question
            && origin.node != function.node
            && !origin.is_called_unseen()
            && !scopes.calls.is_recursive(origin)
        {
            for call in proposals.calls_of(origin) {
                add(
                    call,
                    origin,
                    if scopes.is_unused(origin) && scopes.calls.is_recursive(function) {
                        1
                    } else {
                        6
                    },
                );
            }
        }
        let is_kin = origin.owner.is_some() && origin.owner == function.owner;
        for test in origin
            .own_nodes()
            .filter(|test| is_kin && (is_test(*test) || is_whole_test(*test)))
        {
            let is_in_a_head = test.ancestors().take(2).any(|up| up.is(&LOOPS));
            if !is_in_a_head && (COMPARISONS.contains(&operator(test)) || test.is(&CALLS)) {
                add(
                    test.text().into(),
                    origin,
                    if test.all().filter(|name| name.is_name()).count() <= 2 {
                        4
                    } else {
                        6
                    },
                );
            }
        }
    }
    pieces
}
