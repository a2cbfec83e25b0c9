//! Replaces an expression by one that the student wrote elsewhere, or makes use of a result that was
//! thrown away.

use super::fitting::Piece;
use crate::repair::proposals::{Proposals, is_in_a_table};
use crate::repair::scope::{Holds, is_truth};
use crate::repair::syntax::{
    MEMBERS, RETURNS, arguments, inner, is_statement, is_test, operator, sides,
};
use crate::repair::vocabulary::are_partners;
use crate::source::kinds::{ASSIGNMENTS, CALLS, LOOPS, NUMBERS, SUBSCRIPTS};
use crate::source::{Family, Node};

const MOST_OTHERS: usize = 5;

pub fn propose(proposals: &mut Proposals, node: Node) {
    let (text, function) = (node.text(), proposals.function);
    let Some(parent) = node.parent().filter(|_| !is_in_a_table(node)) else {
        return;
    };
    if is_statement(node) || ["consequence", "body"].contains(&node.field()) {
        result(proposals, node);
    }
    let says =
        format!("This line uses `{text}`. Compare that with how the rest of the program does it.");
    let mut others: Vec<(String, u8)> = Vec::new();
    let variables = |holds: Holds| {
        proposals
            .visible(node)
            .into_iter()
            .rev()
            .filter(move |one| one.holds.fits(holds))
    };
    // `dy = step.y` beside `dx = abs(step.x)`.
    if let Some([place, _]) = sides(parent).filter(|[_, value]| {
        *value == node
            && matches!(node.field(), "value" | "right")
            && (parent.is(&ASSIGNMENTS) || operator(parent).is_empty())
    }) {
        let twins = function
            .own_nodes()
            .filter(|one| one.kind() == parent.kind())
            .filter_map(sides);
        let twins = twins.filter(|[other, _]| are_partners(place.text(), other.text()));
        others.extend(twins.map(|[_, value]| (proposals.mirrored(value.text(), node), 3)));
    }
    let is_an_argument = parent.field() == "arguments" && parent.parts().any(|one| one == node);
    if is_truth(node) && (parent.is(&RETURNS) || node.field() == "value") {
        others.extend(
            variables(Holds::Truth)
                .filter(|one| one.holds == Holds::Truth)
                .map(|one| (one.name.into(), 4)),
        );
    } else if is_an_argument
        && arguments(node).len() > 1
        && arguments(node).iter().all(|one| one.is(&NUMBERS))
    {
        // `Point(0, 0)`, left from before the start was read.
        others.extend(
            variables(Holds::Unknown)
                .filter(|one| one.holds != Holds::Number)
                .take(MOST_OTHERS)
                .map(|one| (one.name.into(), 4)),
        );
    } else if operator(node) == "*" || (node.is(&NUMBERS) && text.len() > 1) {
        let all = Vec::from_iter(variables(Holds::Number));
        let pairs = all
            .windows(2)
            .filter(|two| are_partners(two[0].name, two[1].name));
        others.extend(pairs.map(|two| (format!("{} * {}", two[1].name, two[0].name), 4)));
    } else if node.is(&["identifier"]) && (is_an_argument || node.field() == "right") {
        // `width`, where the program elsewhere has `width + BORDER`.
        let sums = function
            .source
            .root()
            .all()
            .filter(|sum| matches!(operator(*sum), "+" | "-"));
        let is_like = |[left, right]: &[Node; 2]| {
            right.is_leaf() && (left.text() == text || right.text().starts_with(char::is_uppercase))
        };
        let tails =
            sums.filter_map(|sum| Some(&sum.text()[sides(sum).filter(is_like)?[0].text().len()..]));
        others.extend(
            tails
                .take(MOST_OTHERS)
                .map(|tail| (format!("{text}{tail}"), 6)),
        );
    } else if is_an_argument && (node.is(&SUBSCRIPTS) || node.is(&MEMBERS)) {
        let alike = function
            .own_nodes()
            .filter(|one| (one.is(&SUBSCRIPTS) || one.is(&MEMBERS)) && one.field() != "function");
        let pieces = alike.map(|one| Piece {
            code: one.text().into(),
            origin: function,
            rank: 6,
            says: String::new(),
        });
        others.extend(
            pieces
                .flat_map(|piece| proposals.fitted(&piece, node.range().start, parent))
                .take(2 * MOST_OTHERS),
        );
    }
    if (node.is(&CALLS) || is_truth(node)) && (is_test(node) || node.field() == "value") {
        // A function that makes a move in a loop, and that nothing in it calls, may be meant to recurse.
        let is_a_search = node.ancestors().any(|up| up.is(&LOOPS))
            && function.owner.is_none()
            && function.name != "main"
            && !proposals
                .scopes
                .functions()
                .any(|one| proposals.scopes.calls.is_recursive(one));
        let unused = proposals.scopes.functions().filter(|one| {
            proposals.scopes.is_unused(*one) && one.owner != function.owner
                || (one.node == function.node && is_a_search)
        });
        for origin in unused {
            let pieces = proposals.calls_of(origin).into_iter().map(|code| Piece {
                code,
                origin,
                rank: 3,
                says: String::new(),
            });
            others.extend(
                pieces.flat_map(|piece| proposals.fitted(&piece, node.range().start, parent)),
            );
        }
    }
    for (code, rank) in others {
        proposals.replace(node, code, rank, &says);
    }
    pair(proposals, node);
}

/// `undo(x, y)` or `board[y][x]`, where the square that was just marked is `(newX, newY)`.
fn pair(proposals: &mut Proposals, node: Node) {
    let indexes = sides(node).filter(|[left, _]| node.is(&SUBSCRIPTS) && left.is(&SUBSCRIPTS));
    let parts = indexes.map_or_else(
        || arguments(node),
        |[left, last]| left.parts().skip(1).chain([last]).collect(),
    );
    let parts = Vec::from_iter(parts.into_iter().map(|part| {
        part.parts()
            .next()
            .filter(|_| part.is(&["subscript_argument_list"]))
            .unwrap_or(part)
    }));
    let visible = proposals.visible(node);
    for two in parts.windows(2) {
        let [first, second] = [two[0].text(), two[1].text()];
        let says =
            format!("This line uses `{first}` and `{second}`. Check what they hold at this point.");
        if !are_partners(first, second) && [first, second] != ["0"; 2] {
            continue;
        }
        for others in visible
            .windows(2)
            .filter(|two| are_partners(two[0].name, two[1].name))
        {
            for [a, b] in [[0, 1], [1, 0]].map(|order| order.map(|at| others[at].name)) {
                let is_alike = a.to_lowercase().ends_with(&first.to_lowercase())
                    || first.to_lowercase().ends_with(&a.to_lowercase());
                let changes = vec![(two[0].range(), a.into()), (two[1].range(), b.into())];
                if a != first {
                    proposals.add(node, changes, if is_alike { 3 } else { 6 }, &says);
                }
            }
        }
    }
}

/// A recursive call whose result is ignored, or is returned before the loop has tried anything else.
fn result(proposals: &mut Proposals, statement: Node) {
    let (function, expression) = (proposals.function, inner(statement));
    let call = expression
        .parts()
        .next()
        .filter(|_| expression.is(&RETURNS))
        .unwrap_or(expression);
    let is_in_a_loop = statement.ancestors().any(|up| up.is(&LOOPS));
    let locals = Vec::from_iter(
        proposals
            .visible(statement)
            .into_iter()
            .rev()
            .take(3 * MOST_OTHERS),
    );
    if expression.is(&RETURNS) && call == expression && proposals.is(Family::Python) {
        for value in [proposals.truth(true)]
            .into_iter()
            .chain(locals.iter().map(|one| one.name))
        {
            proposals.replace(
                statement,
                format!("return {value}"),
                3,
                "This `return` gives its caller no result.",
            );
        }
    }
    if !proposals.scopes.calls_a_recursive_function(call) || !statement.text().contains(call.text())
    {
        return;
    }
    let success = proposals.if_so(call.text(), &format!("return {}", proposals.truth(true)));
    if call != expression && is_in_a_loop {
        let says = "This line returns the first call's result even when that call fails, so the loop tries nothing else.";
        proposals.replace(statement, success, 0, says);
    } else if call == expression && statement.is(&["expression_statement"]) {
        let says = format!("`{}` throws away the result of this call.", function.name);
        proposals.replace(statement, success, 0, &says);
        proposals.replace(call, format!("return {}", call.text()), 2, &says);
        for one in locals {
            let rank = if one.holds == Holds::Truth { 1 } else { 4 };
            proposals.replace(call, format!("{} = {}", one.name, call.text()), rank, &says);
        }
    }
}
