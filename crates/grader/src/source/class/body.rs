//! Collects facts about a method's body, such as which names it uses and whether it has a loop. The
//! judge uses these facts to tell a method that does a job wrongly from a method that has a
//! different job.

use std::collections::BTreeSet;

use crate::source::call_index::CallIndex;
use crate::source::definitions::Definition;
use crate::source::kinds::LOOPS;
use crate::source::syntax::Node;

#[derive(Clone, Debug, Default)]
pub struct MethodBody {
    /// The names of the functions that the method calls, directly or through other functions.
    pub calls: BTreeSet<String>,
    /// Every name that is used in the method's body, or in the body of a function that it calls.
    pub names: BTreeSet<String>,
    /// The first name in each of the method's own expression statements, such as `m_board` in
    /// `m_board[y][x] = 0;`.
    pub targets: BTreeSet<String>,
    /// Whether the method, or a function that it calls, has a loop.
    pub has_loop: bool,
    /// Whether the method, or a function that it calls, multiplies. A test for a full board usually
    /// does, as in `m_rows * m_cols`.
    pub multiplies: bool,
    /// Whether the method does nothing, or only returns a placeholder such as `true` or `0`.
    pub is_stub: bool,
}

impl MethodBody {
    pub(super) fn of<'s>(function: Definition<'s>, index: &CallIndex<'s>) -> Self {
        let callees = index.reached_from(function);
        let bodies = callees.iter().chain([&function]);
        let nodes = bodies
            .filter_map(|one| one.node.child("body"))
            .flat_map(Node::all);
        let names = nodes.clone().filter(|node| node.is_name());
        let targets = (function.node.find(&["expression_statement"]))
            .filter_map(|statement| statement.all().find(|node| node.is_name()));
        let mut operators = nodes.clone().filter(|node| node.is(&["binary_expression"]));
        Self {
            calls: callees.iter().map(|callee| callee.name.into()).collect(),
            names: names.map(|name| name.text().into()).collect(),
            targets: targets.map(|name| name.text().into()).collect(),
            multiplies: operators.any(|node| node.children().any(|part| part.is(&["*"]))),
            has_loop: nodes.clone().any(|node| node.is(&LOOPS)),
            is_stub: is_stub(function),
        }
    }
}

fn is_stub(function: Definition) -> bool {
    let is_idle = |statement: Node| {
        let mut names = statement
            .all()
            .filter(|node| node.is_name() && !node.is(&["type_identifier"]));
        // `int numDirections() { return 8; }` is a finished function, not a stub.
        let gives_a_constant = *function.arity().end() == 0
            && statement
                .text()
                .contains(['2', '3', '4', '5', '6', '7', '8', '9']);
        statement.text().starts_with("(void)")
            || (statement.is(&["return_statement"]) && names.next().is_none() && !gives_a_constant)
    };
    let body = function.node.child("body");
    !function.is_constructor()
        && !function.name.starts_with('~')
        && body.is_some_and(|body| body.parts().all(is_idle))
}
