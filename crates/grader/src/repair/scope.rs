//! Works out which variables are in scope at each place in a program, and roughly what type each
//! has.
//!
//! The edit operators use this to avoid proposing an out-of-scope variable, which would waste a
//! compilation. The types are only approximate, and the compiler rejects any edit that gets one
//! wrong.

use super::syntax::{called, changed_name, is_block};
use crate::source::kinds::{LAMBDAS, LOOPS, NUMBERS};
use crate::source::{
    CallIndex, Definition, DefinitionKind, Family, Node, Source, is_declared, words,
};

const NUMBER_TYPES: [&str; 14] = [
    "int", "long", "short", "unsigned", "size_t", "usize", "isize", "i8", "u8", "i32", "u32",
    "i64", "u64", "u16",
];

/// The approximate type of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Number,
    Boolean,
    List,
    /// An object of one of the student's classes. The number is the class's index in
    /// `CallIndex::definitions`.
    Own(usize),
    Other,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Variable<'s> {
    pub name: &'s str,
    pub value_kind: ValueKind,
    pub is_parameter: bool,
    /// The variable's name in its declaration. `declared_in` is the function, type or file around
    /// that declaration.
    pub node: Node<'s>,
    pub declared_in: Definition<'s>,
}

/// The functions, calls and variables of a whole program.
pub struct Scopes<'s> {
    pub calls: CallIndex<'s>,
    pub variables: Vec<Variable<'s>>,
}

impl ValueKind {
    /// Returns whether a variable of one kind could replace a variable of the other kind.
    pub fn fits(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }

    pub fn of_type(written: &str, calls: &CallIndex) -> Self {
        let is_a_class = |place: &&usize| {
            calls.definitions[**place].kind == DefinitionKind::Type
                && calls.definitions[**place].node.child("body").is_some()
        };
        match words(written).filter(|word| *word != "std").last() {
            _ if written.contains(['<', '[']) => Self::List,
            Some("bool" | "boolean") => Self::Boolean,
            Some(word) if NUMBER_TYPES.contains(&word) => Self::Number,
            None | Some("auto" | "var") => Self::Unknown,
            Some(word) => calls
                .named(word)
                .iter()
                .find(is_a_class)
                .map_or(Self::Other, |place| Self::Own(*place)),
        }
    }

    /// Guesses the kind of the variable declared at `name`, from its written type or its initial
    /// value.
    fn of(name: Node, calls: &CallIndex) -> Self {
        let mut around = name.ancestors().take(3).take_while(|up| !is_block(*up));
        let value = (name.parent()).and_then(|up| up.child("value").or(up.child("right")));
        match around.find_map(|up| up.child("type").filter(|_| !up.kind().ends_with("pattern"))) {
            _ if (name.parent())
                .is_some_and(|up| up.is(&["array_declarator", "pointer_declarator"])) =>
            {
                Self::List
            }
            Some(written) if !name.ancestors().take(2).any(|up| up.is(&LAMBDAS)) => {
                Self::of_type(written.text(), calls)
            }
            _ if value.is_some_and(|value| value.is(&NUMBERS)) => Self::Number,
            _ if value.is_some_and(is_boolean_literal) => Self::Boolean,
            _ => Self::Unknown,
        }
    }
}

pub fn is_boolean_literal(node: Node) -> bool {
    ["true", "false", "True", "False"].contains(&node.text())
}

impl<'s> Scopes<'s> {
    pub fn of(sources: &[&'s Source]) -> Self {
        let calls = CallIndex::new(sources);
        let mut variables = Vec::new();
        for &declared_in in &calls.definitions {
            let names = declared_in.own_nodes().filter(|node| {
                let is_in_a_prototype = declared_in.kind != DefinitionKind::Function
                    && node.ancestors().any(|up| up.is(&["function_declarator"]));
                let is_in_a_pattern = node
                    .parent()
                    .is_some_and(|up| up.is(&["reference_pattern", "mut_pattern"]));
                node.is_name() && (is_declared(*node) || is_in_a_pattern) && !is_in_a_prototype
            });
            let names = names.filter(|node| {
                ![declared_in.name, "self"].contains(&node.text()) && !node.is(&["type_identifier"])
            });
            variables.extend(names.map(|node| Variable {
                name: node.text(),
                is_parameter: node.ancestors().any(|up| up.field() == "parameters"),
                value_kind: ValueKind::of(node, &calls),
                node,
                declared_in,
            }));
        }
        Self { calls, variables }
    }

    pub fn functions(&self) -> impl Iterator<Item = Definition<'s>> {
        let all = self.calls.definitions.iter().copied();
        all.filter(|one| matches!(one.kind, DefinitionKind::Function | DefinitionKind::Lambda))
    }

    /// Returns the student's function that `call` calls, or `None` if the student did not define
    /// it.
    pub fn callee(&self, call: Node) -> Option<Definition<'s>> {
        self.calls.function_at(called(call)?)
    }

    pub fn calls_directly(&self, caller: Definition<'s>, callee: Definition) -> bool {
        self.calls
            .callees(caller)
            .any(|one| one.node == callee.node)
    }

    pub fn calls_a_recursive_function(&self, call: Node) -> bool {
        (self.callee(call)).is_some_and(|callee| self.calls.is_recursive(callee))
    }

    /// Returns whether the statement `step` changes a local variable of `function` that is not a
    /// parameter.
    pub fn is_local(&self, step: Node, function: Definition) -> bool {
        (self.locals(function)).any(|one| one.name == changed_name(step) && !one.is_parameter)
    }

    /// Returns whether the function is never called. Always returns `false` for a class that is
    /// handed in alone (no `main` and no recursion), since outside code calls its methods.
    pub fn is_unused(&self, function: Definition) -> bool {
        let is_a_program = self.calls.defines("main")
            || self.functions().any(|one| self.calls.is_recursive(one))
            || function.source.syntax().grammar.family() == Family::Python;
        is_a_program && self.calls.is_never_called(function)
    }

    /// Returns the parameters and local variables of a function.
    pub fn locals(&self, function: Definition) -> impl Iterator<Item = Variable<'s>> {
        let all = self.variables.iter().copied();
        all.filter(move |one| one.declared_in.node == function.node)
    }

    /// Returns the variables that are in scope at the byte offset `at` in `function`, in order of
    /// declaration.
    pub fn visible(&self, function: Definition, at: usize) -> Vec<Variable<'s>> {
        let family = function.source.syntax().grammar.family();
        let can_be_seen = |one: &&Variable| {
            let (declared_in, node) = (one.declared_in, one.node);
            let is_scope = |up: &Node| is_block(*up) || up.is(&LOOPS) || up.is(&LAMBDAS);
            let scope = node.ancestors().find(|up| {
                let binds_a_pattern = up.is(&["if_expression", "match_arm"]);
                *up == declared_in.node
                    || (family != Family::Python && (is_scope(up) || binds_a_pattern))
            });
            // A variable comes into scope only after its initial value.
            let value = node.parent().and_then(|up| up.child("value"));
            let declared = value.unwrap_or(node).range().end.max(node.range().end);
            let is_around = declared_in.node == function.node
                || function.node.ancestors().any(|up| up == declared_in.node);
            match declared_in.kind {
                DefinitionKind::Type if matches!(family, Family::Rust | Family::Python) => false,
                DefinitionKind::Type => is_around || function.owner == Some(declared_in.name),
                DefinitionKind::File if declared_in.node != function.node => {
                    is_around || family == Family::C
                }
                _ => is_around && scope.is_some_and(|up| (declared..=up.range().end).contains(&at)),
            }
        };
        let mut visible: Vec<Variable> = Vec::new();
        for one in self.variables.iter().filter(can_be_seen) {
            if visible.iter().all(|other| other.name != one.name) {
                visible.push(*one);
            }
        }
        visible
    }
}
