//! The operator that proposes deleting a statement or a small part of one. The parts that it
//! deletes are a stray `;` after an `if` or loop header, an `else`, a `!` or unary minus, a `+ 1`,
//! and the type in a repeated declaration.

use crate::repair::proposals::{Proposals, is_in_a_table};
use crate::repair::syntax::{
    DECLARATIONS, IFS, following, is_jump, is_statement, operator, sides, statement_of,
};
use crate::source::kinds::NUMBERS;
use crate::source::{Node, is_declared};

pub fn propose(proposals: &mut Proposals, node: Node) {
    let text = node.text();
    if is_in_a_table(node) {
        return;
    }
    if is_statement(node) && !text.contains(['"', '\n']) {
        let nothing = proposals.spelling("", "pass");
        let is_the_result = node.ancestors().nth(1) == Some(proposals.function.node);
        if is_jump(node) && !is_the_result {
            proposals.replace(
                node,
                nothing,
                4,
                &format!(
                    "When your program reaches `{text}`, it skips the code that comes next. \
                     Check whether that code still needs to run."
                ),
            );
        } else if node.is(&["expression_statement"]) {
            proposals.replace(
                node,
                nothing,
                6,
                &format!(
                    "`{text}` runs every time your program reaches this line. Check whether that \
                     should happen."
                ),
            );
        }
    }
    if text == ";"
        && ["consequence", "body"].contains(&node.field())
        && let Some(whole) = statement_of(node)
        && let Some(next) = following(whole)
    {
        let changes = vec![
            (node.range(), String::new()),
            (next.range().end..next.range().end, String::new()),
        ];
        let says = "The `;` after the brackets ends this `if` or loop, so the code below is not \
                    part of it. That code always runs exactly once.";
        proposals.add(whole, changes, 0, says);
    } else if text == "else" && node.next().is_some_and(|next| next.is(&IFS)) {
        proposals.replace(
            node,
            "",
            4,
            "Because of the `else`, this condition is not checked when the condition of the `if` \
             before it is true.",
        );
    } else if node.is(&DECLARATIONS) {
        redeclaration(proposals, node);
    } else if let Some([left, right]) = sides(node) {
        if node.is(&["unary_expression", "not_operator", "unary_operator"])
            && !text.starts_with(['*', '&'])
        {
            proposals.replace(
                node,
                right.text(),
                2,
                &format!(
                    "`{text}` is the opposite of `{}`. Check which of the two this line needs.",
                    right.text()
                ),
            );
        } else if matches!(operator(node), "+" | "-") && right.is(&NUMBERS) {
            constant(proposals, node, left);
        }
    }
}

/// Proposes deleting an added or subtracted number, as in `x + 1`. If a later expression in the
/// statement ends in the same way, as in `f(x + 1, y + 1)`, also proposes deleting both.
fn constant(proposals: &mut Proposals, sum: Node, left: Node) {
    let tail = &sum.text()[left.text().len()..];
    let says = format!(
        "`{}` may not be the value that this line needs. Work out by hand what `{}` is when the \
         line runs, and what the result should be.",
        sum.text(),
        left.text()
    );
    proposals.replace(sum, left.text(), 2, &says);
    let mut later = statement_of(sum).into_iter().flat_map(Node::all);
    let twin = later.find(|one| {
        one.kind() == sum.kind()
            && one.range().start > sum.range().end
            && one.text().ends_with(tail)
    });
    if let Some(twin) = twin {
        let both =
            [sum, twin].map(|one| (one.range().end - tail.len()..one.range().end, String::new()));
        proposals.add(sum, both.into(), 3, &says);
    }
}

/// Proposes deleting the type from `int count = 0` when another `count` is already in scope.
fn redeclaration(proposals: &mut Proposals, declaration: Node) {
    let name = declaration
        .all()
        .find(|name| name.is_name() && is_declared(*name));
    if let Some(name) =
        name.filter(|_| is_statement(declaration) && declaration.text().contains('='))
        && proposals
            .visible(declaration)
            .iter()
            .any(|one| one.name == name.text())
    {
        let says = format!(
            "This line declares a second variable called `{0}`. The `{0}` that the rest of your \
             program uses is not changed.",
            name.text()
        );
        let changes = vec![(declaration.range().start..name.range().start, String::new())];
        proposals.add(declaration, changes, 1, &says);
    }
}
