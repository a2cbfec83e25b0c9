//! What edits need to know of the whole program.

use std::collections::BTreeSet;

use crate::repair::edit::{Edit, is_block};
use crate::source::kinds::{ASSIGNMENTS, CALLS, LOOPS};
use crate::source::{CallIndex, Defines, Definition, Family, Node, Source, is_declared, words};

pub struct ProgramOutline<'s> {
    pub definitions: Vec<Definition<'s>>,
    pub calls: CallIndex<'s>,
    /// The fields and the globals, each with the type or the file that declares it.
    shared: Vec<(&'s str, Definition<'s>)>,
    /// Where each local variable and parameter is declared.
    locals: Vec<Node<'s>>,
}

impl<'s> ProgramOutline<'s> {
    pub fn of(sources: &[&'s Source]) -> Self {
        let calls = CallIndex::new(sources);
        let definitions = Vec::from_iter(calls.definitions.iter().copied().take(200));
        let (mut shared, mut locals) = (Vec::new(), Vec::new());
        for &holder in &definitions {
            let mut names = Vec::from_iter(
                holder
                    .own_nodes()
                    .filter(|node| node.is_name() && is_declared(*node)),
            );
            names.retain(|name| definitions.iter().all(|one| one.name != name.text()));
            if matches!(holder.kind, Defines::File | Defines::Type) {
                names.retain(|name| {
                    !name
                        .ancestors()
                        .any(|node| node.is(&["function_declarator"]))
                });
                shared.extend(names.iter().map(|name| (name.text(), holder)));
            } else if holder.kind == Defines::Function {
                locals.extend(names.iter().filter(|name| name.is(&["identifier"])));
            }
        }
        Self {
            definitions,
            calls,
            shared,
            locals,
        }
    }

    /// The globals and fields that a function can use by their bare names.
    pub fn shared_with(&self, function: Definition) -> BTreeSet<&'s str> {
        let family = function.source.syntax().grammar.family();
        let in_sight = self.shared.iter().filter(|(_, holder)| {
            let is_its_own = function.owner == Some(holder.name) && family != Family::Rust;
            let is_around =
                family == Family::Java && function.node.ancestors().any(|node| node == holder.node);
            holder.kind == Defines::File || is_its_own || is_around
        });
        in_sight.map(|(name, _)| *name).collect()
    }

    pub fn functions(&self) -> impl Iterator<Item = Definition<'s>> {
        self.definitions
            .iter()
            .copied()
            .filter(|one| matches!(one.kind, Defines::Function | Defines::Lambda))
    }

    /// The functions of the same class, with this one.
    pub fn kin_of(&self, method: Definition) -> impl Iterator<Item = Definition<'s>> {
        self.functions()
            .filter(move |one| one.owner == method.owner)
    }

    /// Whether each variable that an edit brings in can be seen there. A C compiler reports a name
    /// that cannot only once for each function, so it would take a build to find each such edit.
    pub fn is_in_scope(&self, edit: &Edit, function: Definition) -> bool {
        let (text, shared) = (function.source.text(), self.shared_with(function));
        edit.changes.iter().all(|(place, new)| {
            let old = &text[place.clone()];
            let is_a_member = text[..place.start].ends_with(['.', '>']);
            let mut added = words(new).filter(|word| !words(old).any(|known| known == *word));
            added.all(|word| {
                let mut namesakes = self
                    .locals
                    .iter()
                    .filter(|name| name.text() == word)
                    .peekable();
                (namesakes.peek().is_none() && self.shared.iter().all(|(name, _)| *name != word))
                    || shared.contains(word)
                    || is_a_member
                    || [".", "->"]
                        .iter()
                        .any(|dot| new.contains(&format!("{dot}{word}")))
                    || namesakes.any(|name| can_be_seen(*name, place.start, function))
            })
        })
    }

    /// The student's function that a call names.
    pub fn callee(&self, call: Node) -> Option<Definition<'s>> {
        self.calls.function_at(called(call)?)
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

/// What stands between a subscript's brackets.
pub fn index(subscript: Node) -> Option<Node> {
    let last = subscript.parts().last()?;
    if last.is(&["subscript_argument_list"]) {
        last.parts().next()
    } else {
        Some(last)
    }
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

/// Whether an expression is a whole statement.
pub fn stands_alone(expression: Node) -> bool {
    expression.parent().and_then(expression_of).is_some()
}

/// `n--` for `n++`, and likewise for `+=` and `+`, either way round.
pub fn counted_back(counting: Node) -> Option<String> {
    let signs = [("++", "--"), ("+=", "-="), ("+", "-")].into_iter();
    let mut both_ways = signs.flat_map(|(up, down)| [(up, down), (down, up)]);
    let (sign, opposite) =
        both_ways.find(|(sign, _)| counting.children().any(|part| part.kind() == *sign))?;
    Some(counting.text().replacen(sign, opposite, 1))
}

pub fn sole_parameter(function: Definition<'_>) -> Option<&str> {
    let all = parameters(function);
    all.first().copied().filter(|_| all.len() == 1)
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

fn can_be_seen(declared: Node, at: usize, function: Definition) -> bool {
    let mut around = declared.ancestors();
    let scope = around
        .clone()
        .find(|node| is_block(*node) || node.is(&LOOPS) || *node == function.node);
    around.any(|node| node == function.node)
        && scope.is_some_and(|scope| (declared.range().end..=scope.range().end).contains(&at))
}

/// The statements of a function that may change something.
pub fn steps(function: Definition<'_>) -> impl Iterator<Item = Node<'_>> {
    let expressions = function.own_nodes().filter_map(expression_of);
    expressions
        .filter(|step| {
            (step.is(&ASSIGNMENTS) || step.is(&["update_expression"]) || called(*step).is_some())
                && !step.text().contains(['"', '\n'])
        })
        .take(24)
}
