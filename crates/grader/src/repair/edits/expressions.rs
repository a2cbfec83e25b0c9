//! Operators, numbers and tests.

use super::names::are_partners;
use crate::repair::edit::{Problem, Proposals, statement_of};
use crate::source::kinds::{ASSIGNMENTS, CALLS, NUMBERS, SUBSCRIPTS};
use crate::source::{Family, Node};

const OPERATIONS: [&str; 6] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "update_expression",
    "range_expression",
];

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// What was typed, what may have been meant, the rank, and the problem.
const OPERATORS: [(&str, &str, u8, Problem); 42] = [
    ("<=", "<", 1, Problem::OffByOne),
    (">=", ">", 3, Problem::OffByOne),
    ("..=", "..", 1, Problem::OffByOne),
    (">", ">=", 1, Problem::OffByOne),
    ("<", "<=", 3, Problem::OffByOne),
    ("..", "..=", 3, Problem::OffByOne),
    ("==", "!=", 3, Problem::Test),
    ("!=", "==", 3, Problem::Test),
    ("==", ">", 4, Problem::Test),
    ("==", "<", 7, Problem::Test),
    ("<", ">", 6, Problem::Test),
    (">", "<", 5, Problem::Test),
    ("<", ">=", 6, Problem::Test),
    (">=", "<", 6, Problem::Test),
    ("<=", ">=", 4, Problem::Test),
    (">=", "<=", 6, Problem::Test),
    ("<=", "==", 3, Problem::Test),
    (">=", "==", 5, Problem::Test),
    ("||", "&&", 3, Problem::Test),
    ("&&", "||", 3, Problem::Test),
    ("or", "and", 3, Problem::Test),
    ("and", "or", 3, Problem::Test),
    ("in", "not in", 4, Problem::Test),
    ("not in", "in", 4, Problem::Test),
    ("is", "==", 1, Problem::Test),
    ("is", "is not", 4, Problem::Test),
    ("is not", "is", 4, Problem::Test),
    ("&", "&&", 1, Problem::Test),
    ("|", "||", 1, Problem::Test),
    ("&", "and", 1, Problem::Test),
    ("+", "-", 5, Problem::Operator),
    ("-", "+", 5, Problem::Operator),
    ("+", "*", 4, Problem::Operator),
    ("*", "+", 6, Problem::Operator),
    ("/", "%", 3, Problem::Operator),
    ("%", "/", 3, Problem::Operator),
    ("/", "//", 1, Problem::Operator),
    ("++", "--", 4, Problem::Operator),
    ("--", "++", 4, Problem::Operator),
    ("+=", "-=", 4, Problem::Operator),
    ("-=", "+=", 4, Problem::Operator),
    ("+=", "=", 6, Problem::Operator),
];

pub fn propose(proposals: &mut Proposals, node: Node) {
    let Some(parent) = node.parent() else { return };
    if parent.is(&OPERATIONS) || parent.is(&ASSIGNMENTS) {
        let is_python = proposals.is(Family::Python);
        let fitting = OPERATORS.iter().filter(|(typed, meant, ..)| {
            node.kind() == *typed && (is_python || !["//", "and"].contains(meant))
        });
        for &(_, meant, rank, problem) in fitting {
            proposals.replace(node, meant, rank, problem);
            if let Some(twin) = twin_of(node).filter(|_| problem == Problem::OffByOne) {
                let both = [node, twin].map(|sign| (sign.range(), meant.into()));
                proposals.add(node, both.into(), rank + 1, problem);
            }
        }
    }
    match node.kind() {
        _ if node.is(&NUMBERS) => number(proposals, node, parent),
        "true" | "false" => proposals.replace(
            node,
            proposals.truth(node.kind() == "false"),
            3,
            Problem::Number,
        ),
        "update_expression" => increment(proposals, node, parent),
        "unary_expression" | "not_operator" | "unary_operator" => {
            if let Some(operand) = node
                .parts()
                .next()
                .filter(|_| !node.text().starts_with(['*', '&']))
            {
                proposals.replace(node, operand.text(), 4, Problem::Test);
            }
        }
        _ if node.is(&OPERATIONS) => operation(proposals, node),
        _ => {}
    }
    // Rust cannot tell the type of what is parsed once something is added to it.
    if is_a_value(node, parent) && !node.is(&NUMBERS) && !node.text().contains(".parse()") {
        let rank = if node.is(&OPERATIONS) || parent.is(&ASSIGNMENTS) {
            5
        } else {
            6
        };
        for step in [" + 1", " - 1"] {
            proposals.replace(
                node,
                format!("{}{step}", node.text()),
                rank,
                Problem::Number,
            );
        }
    }
    if is_a_test(node, parent) {
        let not = if proposals.is(Family::Python) {
            "not "
        } else {
            "!"
        };
        let operand = if node.is(&OPERATIONS) {
            format!("({})", node.text())
        } else {
            node.text().into()
        };
        proposals.replace(
            node,
            format!("{not}{operand}"),
            if node.is(&OPERATIONS) { 7 } else { 4 },
            Problem::Test,
        );
    }
    reorder(proposals, node);
}

/// The next sign of the same kind in a test such as `rows >= 15 || cols >= 15`, where one wrong
/// idea is typed twice.
fn twin_of(sign: Node) -> Option<Node> {
    let tests = sign.ancestors().take_while(|node| node.is(&OPERATIONS));
    let mut later = tests.last()?.all();
    later.find(|other| other.kind() == sign.kind() && other.range().start > sign.range().start)
}

fn operator(operation: Node) -> &'static str {
    let mut signs = operation
        .children()
        .filter(|part| part.field().starts_with("operator"));
    signs.next().map_or("", Node::kind)
}

fn number(proposals: &mut Proposals, node: Node, parent: Node) {
    let Ok(value) = node.text().parse::<i32>() else {
        return;
    };
    // A bound such as 7 or 9 is more likely wrong than a 0, a 1 or the limit.
    let rank = match value {
        7 | 9 => 1,
        _ if value >= 15 || parent.is(&["return_statement"]) => 6,
        _ => 4,
    };
    for other in [value.saturating_add(1), value.saturating_sub(1)] {
        proposals.replace(
            node,
            other.to_string(),
            rank + u8::from(other < 0),
            Problem::Number,
        );
    }
    if value != 0 {
        proposals.replace(node, value.saturating_neg().to_string(), 7, Problem::Number);
    }
    if (4..15).contains(&value) {
        for other in [8, 15].into_iter().filter(|&other| other != value) {
            proposals.replace(node, other.to_string(), 5, Problem::Number);
        }
    }
}

/// Only where its value is used does it matter which side the sign is on.
fn increment(proposals: &mut Proposals, node: Node, parent: Node) {
    let Some(name) = node
        .parts()
        .next()
        .filter(|_| !parent.is(&["expression_statement", "for_statement"]))
    else {
        return;
    };
    let (name, sign) = (
        name.text(),
        if node.text().contains("++") {
            "++"
        } else {
            "--"
        },
    );
    let other_side = if node.text().starts_with(sign) {
        format!("{name}{sign}")
    } else {
        format!("{sign}{name}")
    };
    proposals.replace(
        node,
        format!("{name} {} 1", &sign[..1]),
        2,
        Problem::Assigns,
    );
    proposals.replace(node, other_side, 1, Problem::Number);
}

fn operation(proposals: &mut Proposals, node: Node) {
    let (Some(left), Some(right)) = (node.parts().next(), node.parts().last()) else {
        return;
    };
    let [and, or] = if proposals.is(Family::Python) {
        ["and", "or"]
    } else {
        ["&&", "||"]
    };
    match operator(node) {
        "+" | "-" if right.is(&NUMBERS) => {
            proposals.replace(node, left.text(), 2, Problem::Number);
            counted_from_one(proposals, node, left);
        }
        "&&" | "||" | "and" | "or" => {
            proposals.replace(node, left.text(), 7, Problem::Test);
            proposals.replace(node, right.text(), 8, Problem::Test);
            // The bounds must be checked before the square is looked at.
            if left
                .all()
                .any(|part| part.is(&SUBSCRIPTS) || part.is(&CALLS))
            {
                proposals.swap(left, right, 3);
            }
        }
        "<" | ">=" if left.is_name() || left.is(&["field_expression"]) => {
            let is_upper = operator(node) == "<";
            let lower = format!("{} {} 0", left.text(), if is_upper { ">=" } else { "<" });
            let whole = node
                .ancestors()
                .take_while(|around| around.is(&OPERATIONS))
                .last()
                .or(is_all_of_an_if(node).then_some(node));
            if whole.is_some_and(|whole| !whole.text().contains(&lower)) && !right.is(&NUMBERS) {
                proposals.replace(
                    node,
                    format!(
                        "{lower} {} {}",
                        if is_upper { and } else { or },
                        node.text()
                    ),
                    2,
                    Problem::MissingTest,
                );
            }
        }
        _ => {}
    }
}

fn is_all_of_an_if(test: Node) -> bool {
    let brackets = ["condition_clause", "parenthesized_expression"];
    let holder = test.ancestors().find(|around| !around.is(&brackets));
    holder.is_some_and(|holder| holder.is(&["if_statement", "if_expression"]))
}

/// `x - 1` and then `y - 1` on one line are one wrong idea.
fn counted_from_one(proposals: &mut Proposals, sum: Node, left: Node) {
    let tail = &sum.text()[left.text().len()..];
    let mut later = statement_of(sum).into_iter().flat_map(Node::all);
    let twin = later.find_map(|other| {
        let own = other.child("left").filter(|_| other.kind() == sum.kind())?;
        let is_alike = other.range().start > sum.range().end
            && other.text()[own.text().len()..] == *tail
            && are_partners(left.text(), own.text());
        is_alike.then_some((other, own))
    });
    if let Some(twin) = twin {
        let both = [(sum, left), twin].map(|(whole, own)| (whole.range(), own.text().into()));
        proposals.add(sum, both.into(), 3, Problem::Base);
    }
}

/// Where a number that is one out does harm.
fn is_a_value(node: Node, parent: Node) -> bool {
    let is_last = parent.parts().last() == Some(node);
    let is_plain = node.is_name()
        || node.is(&[
            "field_expression",
            "attribute",
            "field_access",
            "call_expression",
            "method_invocation",
            "call",
            "type_cast_expression",
        ])
        || matches!(operator(node), "*" | "+" | "-");
    let is_counted = parent.is(&["argument_list", "arguments"])
        || COMPARISONS.contains(&operator(parent))
        || parent.is(&["range_expression"])
        || (node.is(&CALLS) && (parent.is(&SUBSCRIPTS) || parent.is(&["subscript_argument_list"])));
    is_plain
        && (is_last && is_counted
            || matches!(node.field(), "right" | "value")
                && !parent.is(&OPERATIONS)
                && !parent.is(&SUBSCRIPTS)
                && !parent.is(&["field_expression"])
            || node.field() == "body" && parent.is(&["list_comprehension"]))
}

fn is_a_test(node: Node, parent: Node) -> bool {
    let is_wrapper = |node: Node| node.is(&["condition_clause", "parenthesized_expression"]);
    let is_condition =
        node.field() == "condition" || (is_wrapper(parent) && parent.field() == "condition");
    let is_joined = matches!(operator(parent), "&&" | "||" | "and" | "or") && !node.is(&OPERATIONS);
    let is_a_filter = node.field() == "body" && parent.is(&["closure_expression"]);
    (is_condition || is_joined || is_a_filter)
        && !is_wrapper(node)
        && parent.parts().any(|part| part == node)
}

/// Two arguments, the two halves of a pair, or two indexes.
fn reorder(proposals: &mut Proposals, node: Node) {
    if node.is(&[
        "argument_list",
        "arguments",
        "tuple",
        "tuple_expression",
        "tuple_pattern",
        "pattern_list",
        "expression_list",
        "initializer_list",
        "array_initializer",
        "parameter_list",
        "formal_parameters",
    ]) {
        let parts = Vec::from_iter(node.parts().filter(|part| !part.is_quoted()).take(6));
        for two in parts.windows(2) {
            let is_a_pair =
                two[0].parts().count() <= 1 && are_partners(two[0].text(), two[1].text());
            proposals.swap(two[0], two[1], if is_a_pair { 3 } else { 5 });
        }
    } else if node.is(&SUBSCRIPTS)
        && let Some(inner) = node.parts().next().filter(|inner| inner.is(&SUBSCRIPTS))
        && let (Some(first), Some(second)) = (inner.parts().last(), node.parts().last())
    {
        proposals.swap(first, second, 2);
    }
}
