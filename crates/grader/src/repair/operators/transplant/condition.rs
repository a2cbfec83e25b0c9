//! Proposes adding a check that the student left out, such as a bounds check. The check either
//! joins an existing condition with `&&` or `||`, or becomes a new `if` that leaves early. In this
//! file, a *test* is a boolean expression in the student's code.

use super::fitting::{CodeFragment, InsertionPoint, WORST_RANK};
use crate::repair::proposals::Proposals;
use crate::repair::scope::{ValueKind, is_boolean_literal};
use crate::repair::syntax::{
    COMPARISONS, LOGICAL_OPERATORS, RETURNS, inner, is_block, is_test, operator, sides, steps,
};
use crate::source::kinds::{CALLS, LOOPS, NUMBERS};
use crate::source::{Definition, DefinitionKind, Node};

pub fn propose(proposals: &mut Proposals, gaps: &[InsertionPoint]) {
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

/// Proposes joining one more test to the condition `whole`: one of its counterparts, or one of the
/// `tests` from elsewhere in the program.
fn add_to_condition(proposals: &mut Proposals, whole: Node, tests: &[CodeFragment]) {
    let (and, or) = (
        proposals.spelling("&&", "and"),
        proposals.spelling("||", "or"),
    );
    let text = whole.text();
    let first_line = text.lines().next().unwrap_or_default();
    let says = format!(
        "This condition checks only `{first_line}`, which is not enough. Think about what else \
         matters at this point."
    );
    let (joiner, rank) = match operator(whole) {
        sign if LOGICAL_OPERATORS.contains(&sign) => (sign, 2),
        "<" | "<=" => (and, 5),
        _ => (or, 5),
    };
    for code in counterparts(proposals, whole) {
        proposals.replace(whole, format!("{code} {joiner} {text}"), rank, &says);
    }
    for fragment in tests.iter().filter(|_| operator(whole) != or) {
        for (code, rank) in proposals.fitted(fragment, whole.range().start, whole) {
            if !text.contains(&code) && rank < WORST_RANK {
                proposals.replace(whole, format!("{text} {and} {code}"), rank + 1, &says);
            }
        }
    }
}

/// Proposes adding `if (test) return ...` at the start of the function or beside a recursive call,
/// and `if (test) continue` at the start of a loop.
fn add_early_exits(proposals: &mut Proposals, gaps: &[InsertionPoint], tests: &[CodeFragment]) {
    let (function, not) = (proposals.function, proposals.spelling("!", "not "));
    let results = function.own_nodes().filter(|node| node.is(&RETURNS));
    let is_fixed = |value: Node| {
        is_boolean_literal(value) || value.is(&NUMBERS) || value.text().starts_with(['N', 'E'])
    };
    let mut exits = Vec::from_iter(
        results
            .filter(|one| one.parts().all(is_fixed))
            .map(|one| one.text().trim_end_matches(';').to_owned()),
    );
    match return_type(function) {
        Some("bool" | "boolean") => {
            exits.extend([true, false].map(|truth| format!("return {}", proposals.truth(truth))))
        }
        Some(kind) if kind.starts_with("Option<") => exits.push("return None".into()),
        Some("void") | None if exits.is_empty() && function.kind != DefinitionKind::File => {
            exits.push("return".into())
        }
        _ => {}
    }
    exits.sort();
    exits.dedup();
    let says = "An `if` may be missing here. The code after this point always runs, even when \
                your program should return early or skip that code.";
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
            .flat_map(|fragment| proposals.fitted(fragment, gap.offset(), gap.beside))
            .collect::<Vec<_>>()
        {
            for (test, rank) in [
                (format!("{not}({code})"), rank + distance + 1),
                (code, rank + distance),
            ] {
                for exit in exits.iter().filter(|_| rank <= WORST_RANK) {
                    let statement = proposals.if_statement(&test, exit);
                    proposals.insert(gap.beside, false, &statement, rank, says);
                }
            }
        }
    }
}

fn return_type(function: Definition<'_>) -> Option<&str> {
    let node = function.node;
    node.child("type")
        .or(node.child("return_type"))
        .map(Node::text)
}

/// Returns whether the node is a complete condition or a returned comparison, and not just one side
/// of `&&` or `||`.
fn is_whole_test(node: Node) -> bool {
    let is_joined = |node: Node| LOGICAL_OPERATORS.contains(&operator(node));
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

/// Returns tests that may be missing from the condition `whole`: `x < cols` to go with `y < rows`,
/// and `x >= 0` to go with `x < cols`. Tests that are already in the same block are left out.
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

/// Returns the boolean expressions that a fix could add to the current function as a missing
/// condition: its own boolean variables, calls of the program's boolean functions, and the
/// conditions used in the same class.
fn tests<'s>(proposals: &Proposals<'_, 's>) -> Vec<CodeFragment<'s>> {
    let (scopes, function) = (proposals.scopes, proposals.function);
    let mut fragments: Vec<CodeFragment> = Vec::new();
    let mut add = |code: String, origin, rank| {
        if fragments.iter().all(|fragment| fragment.code != code) {
            fragments.push(CodeFragment {
                code,
                origin,
                rank,
                says: String::new(),
            });
        }
    };
    for truth in scopes
        .locals(function)
        .filter(|one| one.value_kind == ValueKind::Boolean)
    {
        add(truth.name.into(), function, 2);
    }
    for origin in scopes.functions() {
        let is_predicate = return_type(origin)
            .is_none_or(|kind| ValueKind::of_type(kind, &scopes.calls) == ValueKind::Boolean)
            && steps(origin).next().is_none();
        if is_predicate
            && origin.node != function.node
            && !origin.is_called_implicitly()
            && !scopes.calls.is_recursive(origin)
        {
            for call in proposals.calls_of(origin) {
                let is_likely = scopes.is_unused(origin) && scopes.calls.is_recursive(function);
                add(call, origin, if is_likely { 1 } else { 6 });
            }
        }
        let is_same_class = origin.owner.is_some() && origin.owner == function.owner;
        for test in origin
            .own_nodes()
            .filter(|test| is_same_class && (is_test(*test) || is_whole_test(*test)))
        {
            let is_in_loop_header = test.ancestors().take(2).any(|up| up.is(&LOOPS));
            if !is_in_loop_header && (COMPARISONS.contains(&operator(test)) || test.is(&CALLS)) {
                let names = test.all().filter(|name| name.is_name()).count();
                add(test.text().into(), origin, if names <= 2 { 4 } else { 6 });
            }
        }
    }
    fragments
}
