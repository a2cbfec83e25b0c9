//! Proposes replacing an expression with one that is built from the student's other code, such as
//! `rows * cols` for `64`. It also proposes fixes for a recursive call whose result is ignored or
//! returned too early.

use crate::repair::proposals::{Proposals, is_in_a_table};
use crate::repair::scope::ValueKind;
use crate::repair::syntax::{RETURNS, arguments, inner, is_statement, operator, sides};
use crate::repair::vocabulary::are_partners;
use crate::source::Node;
use crate::source::kinds::{ASSIGNMENTS, LOOPS, NUMBERS, SUBSCRIPTS};

pub fn propose(proposals: &mut Proposals, node: Node) {
    if is_in_a_table(node) {
        return;
    }
    if is_statement(node) || ["consequence", "body"].contains(&node.field()) {
        result(proposals, node);
    }
    let says = format!(
        "`{}` may be the wrong value for this line. Compare it with how the rest of your program \
         calculates similar values.",
        node.text()
    );
    for code in values_of_partners(proposals, node) {
        proposals.replace(node, code, 3, &says);
    }
    // The student may have written `64` or `SIDE * SIDE` where `rows * cols` is needed.
    if operator(node) == "*" || (node.is(&NUMBERS) && node.text().len() > 1) {
        for [first, second] in visible_pairs(proposals, node) {
            proposals.replace(node, format!("{first} * {second}"), 4, &says);
        }
    }
    pair(proposals, node);
    fixed_object(proposals, node);
}

/// Proposes replacing a constant argument, such as `Point(0, 0)`, with each object that is in
/// scope.
fn fixed_object(proposals: &mut Proposals, call: Node) {
    let is_fixed = |object: &Node| {
        let values = arguments(*object);
        !values.is_empty() && values.iter().all(|value| value.is(&NUMBERS))
    };
    for object in arguments(call).into_iter().filter(is_fixed) {
        let says = format!(
            "This line always uses `{}`, no matter what the input is.",
            object.text()
        );
        for variable in proposals.visible(call) {
            if matches!(variable.value_kind, ValueKind::Own(_) | ValueKind::Other) {
                proposals.replace(object, variable.name, 4, &says);
            }
        }
    }
}

/// Returns replacements for an assigned value, modelled on the assignment to the partner variable.
/// For the value in `dy = step.y`, it returns `abs(step.y)` if the function has `dx = abs(step.x)`.
fn values_of_partners(proposals: &Proposals, value: Node) -> Vec<String> {
    let is_given = |parent: &Node| parent.is(&ASSIGNMENTS) || operator(*parent).is_empty();
    let parent = value
        .parent()
        .filter(|up| matches!(value.field(), "value" | "right") && is_given(up));
    let Some((parent, [place, _])) = parent.zip(parent.and_then(sides)) else {
        return Vec::new();
    };
    let alike = proposals
        .function
        .own_nodes()
        .filter(|one| one.kind() == parent.kind());
    let partners = alike
        .filter_map(sides)
        .filter(|[other, _]| are_partners(place.text(), other.text()));
    Vec::from_iter(partners.map(|[_, other]| proposals.mirrored(other.text(), value)))
}

/// Returns the pairs of numeric variables in scope that are partners and are declared side by side,
/// such as `rows` and `cols`. The pair that is declared last comes first.
fn visible_pairs<'s>(proposals: &Proposals<'_, 's>, place: Node) -> Vec<[&'s str; 2]> {
    let mut numbers = proposals.visible(place);
    numbers.retain(|one| one.value_kind.fits(ValueKind::Number));
    let pairs = numbers
        .windows(2)
        .rev()
        .map(|two| [two[0].name, two[1].name]);
    Vec::from_iter(pairs.filter(|[first, second]| are_partners(first, second)))
}

/// Proposes replacing both names in `undo(x, y)` or `board[y][x]` with another pair, such as `newX`
/// and `newY`.
fn pair(proposals: &mut Proposals, node: Node) {
    let indexes = sides(node).filter(|[left, _]| node.is(&SUBSCRIPTS) && left.is(&SUBSCRIPTS));
    let parts = match indexes {
        Some([left, last]) => left.parts().skip(1).chain([last]).map(inner).collect(),
        None => arguments(node),
    };
    for two in parts.windows(2) {
        let [first, second] = [two[0].text(), two[1].text()];
        if !are_partners(first, second) && [first, second] != ["0"; 2] {
            continue;
        }
        let says = format!(
            "`{first}` and `{second}` may be the wrong pair of values for this line. Work out \
             what they are when the line runs, and which values the line needs."
        );
        let others = visible_pairs(proposals, node).into_iter();
        for [a, b] in others
            .flat_map(|[a, b]| [[a, b], [b, a]])
            .filter(|[a, _]| *a != first)
        {
            let [typed, meant] = [first, a].map(str::to_lowercase);
            let is_alike = meant.ends_with(&typed) || typed.ends_with(&meant);
            let changes = vec![(two[0].range(), a.into()), (two[1].range(), b.into())];
            proposals.add(node, changes, if is_alike { 3 } else { 6 }, &says);
        }
    }
}

/// Proposes fixes for a recursive call whose result is ignored, or is returned from inside a loop
/// before the other choices are tried. The main fix is `if (call) return true;`.
fn result(proposals: &mut Proposals, statement: Node) {
    let expression = inner(statement);
    let returned = expression
        .parts()
        .next()
        .filter(|_| expression.is(&RETURNS));
    let call = returned.unwrap_or(expression);
    if !proposals.scopes.calls_a_recursive_function(call) {
        return;
    }
    let success = proposals.if_statement(call.text(), &format!("return {}", proposals.truth(true)));
    if returned.is_some() && statement.ancestors().any(|up| up.is(&LOOPS)) {
        let says = "This line returns the result of the first recursive call even when that call \
                    fails, so the loop never tries the other choices.";
        proposals.replace(statement, success, 0, says);
    } else if returned.is_none() && statement.is(&["expression_statement"]) {
        let says = "Your program ignores the value that the recursive call on this line returns.";
        proposals.replace(statement, success, 0, says);
        proposals.replace(call, format!("return {}", call.text()), 2, says);
        for one in proposals
            .visible(statement)
            .iter()
            .filter(|one| one.value_kind == ValueKind::Boolean)
        {
            proposals.replace(call, format!("{} = {}", one.name, call.text()), 1, says);
        }
    }
}
