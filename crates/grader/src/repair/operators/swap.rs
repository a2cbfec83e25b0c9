//! The operator that proposes swapping two things. It swaps neighbouring arguments, the indexes in
//! `a[x][y]`, the two sides of `&&`, `||` or `=`, partner names on one line (such as `x` and `y`),
//! and neighbouring statements.

use crate::repair::proposals::{Proposals, is_in_a_table};
use crate::repair::syntax::{
    IFS, LOGICAL_OPERATORS, following, inner, is_statement, operator, sides, statement_of,
};
use crate::repair::vocabulary::are_partners;
use crate::source::kinds::{ASSIGNMENTS, CALLS, SUBSCRIPTS};
use crate::source::{Node, words};

const LISTS: [&str; 11] = [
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
];

pub fn propose(proposals: &mut Proposals, node: Node) {
    let is_simple =
        |node: Node| node.is(&["expression_statement"]) && !node.text().contains(['"', '\n']);
    let is_movable = |node: Node| is_simple(node) || inner(node).is(&IFS);
    if is_in_a_table(node) {
        return;
    }
    if node.is(&LISTS) {
        let parts = Vec::from_iter(node.parts().filter(|part| !part.is_quoted()).take(6));
        for two in parts.windows(2) {
            let mut names = words(two[0].text()).zip(words(two[1].text()));
            let is_a_pair = names.any(|(first, second)| are_partners(first, second));
            swap(proposals, two[0], two[1], if is_a_pair { 3 } else { 5 });
        }
    } else if let Some([left, right]) = sides(node) {
        let looks_at_data = left
            .all()
            .any(|part| part.is(&SUBSCRIPTS) || part.is(&CALLS));
        match sides(left) {
            Some([_, first]) if node.is(&SUBSCRIPTS) && left.is(&SUBSCRIPTS) => {
                swap(proposals, first, right, 2)
            }
            // In `board[x] == 0 && x < n`, the bounds check should come before the use of the
            // index.
            _ if LOGICAL_OPERATORS.contains(&operator(node)) && looks_at_data => {
                swap(proposals, left, right, 3)
            }
            _ if node.is(&ASSIGNMENTS) && left.is_name() && right.is_name() => {
                swap(proposals, left, right, 4)
            }
            _ => {}
        }
    } else if node.is_name() {
        partners_on_line(proposals, node);
    }
    if let Some(next) = following(node).filter(|_| is_statement(node))
        && is_movable(node)
        && is_movable(next)
        && (is_simple(node) || is_simple(next))
    {
        swap(proposals, node, next, 6);
    }
}

fn swap(proposals: &mut Proposals, first: Node, second: Node, rank: u8) {
    let [one, other] = [first, second].map(|node| node.text().lines().next().unwrap_or_default());
    if first.text() != second.text() {
        let changes = vec![
            (first.range(), second.text().into()),
            (second.range(), first.text().into()),
        ];
        proposals.add(
            first,
            changes,
            rank,
            &format!(
                "Your code has `{one}` before `{other}`. The order matters here, so check which \
                 order your program needs."
            ),
        );
    }
}

/// Proposes swapping `name` with a partner name later on its line, both once and everywhere on the
/// line. This fixes `x < rows && y < cols` or `new int[cols][rows]` with a single edit.
fn partners_on_line(proposals: &mut Proposals, name: Node) {
    let around = statement_of(name).or(name.ancestors().nth(2));
    let nodes = around.into_iter().flat_map(Node::all);
    let on_line = Vec::from_iter(nodes.filter(|one| one.is_name() && one.line() == name.line()));
    let mut later = on_line.iter().skip_while(|one| **one != name);
    let Some(&partner) = later.find(|one| are_partners(name.text(), one.text())) else {
        return;
    };
    swap(proposals, name, partner, 4);
    let [typed, meant] = [name.text(), partner.text()];
    let both = on_line
        .iter()
        .filter(|one| [typed, meant].contains(&one.text()));
    let changes = both.map(|one| {
        (
            one.range(),
            if one.text() == typed { meant } else { typed }.into(),
        )
    });
    let says = format!(
        "This line uses both `{typed}` and `{meant}`, which are easy to mix up. Check which one \
         belongs in each place."
    );
    proposals.add(name, changes.collect(), 3, &says);
}
