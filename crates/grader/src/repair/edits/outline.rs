//! What edits need to know of the whole program.

use std::collections::BTreeSet;

use crate::source::{Defines, Definition, Node, Source, definitions, is_declared};

pub const CALLS: [&str; 3] = ["call_expression", "method_invocation", "call"];
pub const ASSIGNMENTS: [&str; 4] = [
    "assignment_expression",
    "assignment",
    "augmented_assignment",
    "compound_assignment_expr",
];
pub const SUBSCRIPTS: [&str; 4] = [
    "subscript_expression",
    "array_access",
    "index_expression",
    "subscript",
];
pub const LOOPS: [&str; 7] = [
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "for_expression",
    "while_expression",
    "loop_expression",
];

pub struct Outline<'s> {
    pub definitions: Vec<Definition<'s>>,
    /// The fields and the globals.
    pub shared: BTreeSet<&'s str>,
}

impl<'s> Outline<'s> {
    pub fn of(sources: &[&'s Source]) -> Self {
        let definitions: Vec<Definition> = sources
            .iter()
            .flat_map(|source| definitions(source))
            .take(200)
            .collect();
        let outer = definitions
            .iter()
            .filter(|one| matches!(one.kind, Defines::File | Defines::Type));
        let declared = outer.flat_map(|one| one.own_nodes()).filter(|node| {
            let mut around = node.ancestors();
            node.is_name()
                && is_declared(*node)
                && !around.any(|node| node.is(&["function_declarator"]))
        });
        let mut shared: BTreeSet<&str> = declared.map(Node::text).collect();
        shared.retain(|name| definitions.iter().all(|one| one.name != *name));
        Self {
            definitions,
            shared,
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = Definition<'s>> {
        self.definitions
            .iter()
            .copied()
            .filter(|one| matches!(one.kind, Defines::Function | Defines::Lambda))
    }

    /// The student's function that a call names.
    pub fn callee(&self, call: Node) -> Option<Definition<'s>> {
        let name = called(call)?.text();
        self.functions().find(|function| function.name == name)
    }

    /// Whether a function calls itself, directly or through one other.
    pub fn is_recursive(&self, function: Definition) -> bool {
        self.callees(function).any(|callee| {
            callee.name == function.name
                || self.callees(callee).any(|back| back.name == function.name)
        })
    }

    pub fn is_never_called(&self, function: Definition) -> bool {
        let names = self
            .definitions
            .iter()
            .flat_map(|one| one.own_nodes())
            .filter(|node| node.is_name());
        let is_used = names
            .into_iter()
            .any(|name| name.text() == function.name && !is_declared(name));
        !is_used && function.name != "main" && !function.is_called_unseen()
    }

    fn callees(&self, function: Definition) -> impl Iterator<Item = Definition<'s>> {
        function.own_nodes().filter_map(|node| self.callee(node))
    }
}

/// The name that a node calls, if it is a call.
pub fn called(call: Node) -> Option<Node> {
    call.child("name")
        .or(call.child("function"))
        .filter(|_| call.is(&CALLS))?
        .last_name()
}

pub fn arguments(call: Node) -> Vec<Node> {
    call.child("arguments")
        .into_iter()
        .flat_map(Node::parts)
        .collect()
}

/// All of a call before its name, such as `board.`.
pub fn before_name(call: Node<'_>) -> &str {
    let length = called(call).map_or(0, |name| name.range().start - call.range().start);
    &call.text()[..length]
}

/// What an expression statement holds.
pub fn expression_of(statement: Node) -> Option<Node> {
    statement
        .parts()
        .next()
        .filter(|_| statement.is(&["expression_statement"]))
}

/// The names of a function's parameters, without `self`.
pub fn parameters(function: Definition<'_>) -> Vec<&str> {
    let list = function
        .node
        .all()
        .find(|node| node.field() == "parameters");
    let names = list
        .into_iter()
        .flat_map(Node::all)
        .filter(|node| node.is_name() && is_declared(*node));
    names
        .map(Node::text)
        .filter(|name| *name != "self")
        .collect()
}
