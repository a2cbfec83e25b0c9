//! Classifies the C++ types in a student's method declarations, for example as a number, a point or
//! a stream. The grader's test code needs this to know what to pass for each parameter.

use crate::source::definitions::{Definition, DefinitionKind};
use crate::source::file::words;
use crate::source::syntax::Node;

const NUMBERS: [&str; 8] = [
    "int", "unsigned", "long", "short", "size_t", "int32_t", "uint32_t", "uint8_t",
];
const POINTS: [&str; 4] = ["Point", "Point2D", "Move", "pair"];

/// The kind of value that the grader's test code passes for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Number,
    Point,
    Output,
    Input,
    Board,
    /// An array of points, for the method to fill.
    Array,
    /// A vector of points, for the method to fill.
    List,
    Unknown,
}

pub struct TypeResolver<'s> {
    pub class: &'s str,
    own: Vec<Definition<'s>>,
    enums: Vec<&'s str>,
}

impl<'s> TypeResolver<'s> {
    pub fn new(class: &'s str, all: &[Definition<'s>]) -> Self {
        let own = all.iter().filter(|one| one.kind == DefinitionKind::Type);
        let enums = all
            .iter()
            .flat_map(|one| one.own_nodes())
            .filter(|node| node.is(&["enum_specifier"]));
        Self {
            class,
            own: own.copied().collect(),
            enums: enums
                .filter_map(|node| Some(node.child("name")?.text()))
                .collect(),
        }
    }

    /// Classifies a type from its name as written in the source.
    pub fn meaning(&self, written: &str) -> ParameterKind {
        let has = |names: &[&str]| words(written).any(|word| names.contains(&word));
        let own = self.own.iter().find(|one| has(&[one.name]));
        let alias_of = own.and_then(|one| one.node.child("type")).map(Node::text);
        if has(&["vector"]) {
            ParameterKind::List
        } else if words(written).last() == Some(self.class) {
            ParameterKind::Board
        } else if has(&["ostream"]) {
            ParameterKind::Output
        } else if has(&["istream"]) {
            ParameterKind::Input
        } else if has(&POINTS) {
            ParameterKind::Point
        } else if has(&NUMBERS)
            || has(&self.enums)
            || alias_of.is_some_and(|aliased| words(aliased).all(|word| NUMBERS.contains(&word)))
        {
            ParameterKind::Number
        } else if own.is_some() {
            // Assume that the student's own type, such as `Square`, is a point. If it cannot be
            // made from two numbers, the call will not compile and is left out.
            ParameterKind::Point
        } else {
            ParameterKind::Unknown
        }
    }

    pub fn is_constructor(&self, member: Node) -> bool {
        member
            .child("declarator")
            .is_some_and(|declarator| declarator.declared().text() == self.class)
    }
}

/// Returns `name` with the namespaces around `node` in front of it, as in `chess::TourBoard`.
pub fn full_name(node: Node, name: &str) -> String {
    let spaces = node
        .ancestors()
        .filter(|node| node.is(&["namespace_definition"]));
    let spaces = spaces.filter_map(|space| space.child("name"));
    spaces.fold(name.to_owned(), |name, space| {
        format!("{}::{name}", space.text())
    })
}
