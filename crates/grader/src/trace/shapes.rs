//! Recognises the pieces of syntax that `instrument` rewrites, such as `board[y][x]` and
//! `path.append(square)`. The same functions serve C, C++, Java, Python and Rust. They see only the
//! syntax tree and no types, so they rely on names and on the text of expressions.

use std::collections::HashSet;

use crate::source::kinds::{ASSIGNMENTS, CALLS, SUBSCRIPTS};
use crate::source::{CallIndex, Grammar, Node, Source};
use crate::text::pattern;

pattern!(NEGATIVE_NUMBER = r"[\[{(,]\s*-\s*\d");
pattern!(SIDE_EFFECT = r"\+\+|--|=|\([^)*]");

/// The methods that add one item to a list or a set.
const ADDERS: [&str; 9] = [
    "add",
    "addLast",
    "append",
    "emplace",
    "emplace_back",
    "insert",
    "push",
    "push_back",
    "offerLast",
];

/// An array access with one index or two, such as `board[y][x]`.
pub struct Subscript<'s> {
    pub base: Node<'s>,
    /// The expressions in each pair of brackets. There is usually one, but Python's `board[x, y]`
    /// has two.
    pub indices: Vec<Vec<Node<'s>>>,
}

impl<'s> Subscript<'s> {
    /// Parses `node` as an array access. Returns `None` if it is not one, or if it cannot be
    /// instrumented: a slice, three or more indices, or an array expression with a side effect (the
    /// templates evaluate that expression more than once).
    pub fn of(node: Node<'s>, index: &CallIndex) -> Option<Self> {
        let (mut base, mut indices) = (node, Vec::new());
        while let Some((inner, expressions)) = last_index(base, index) {
            base = inner;
            indices.insert(0, expressions);
        }
        let is_plain = indices.iter().flatten().all(|one| {
            let is_a_key = one.is_quoted() || one.text().starts_with(['-', '&', '{', '*']);
            !is_a_key && !one.is(&["slice", "range_expression"])
        });
        let is_inner = (node.parent().and_then(|parent| last_index(parent, index)))
            .is_some_and(|(inner, _)| inner == node);
        (is_plain && !is_inner && matches!(indices.len(), 1 | 2) && has_no_effect(base))
            .then_some(Self { base, indices })
    }

    /// Returns the array's name without any qualifier, such as `m_board` for `this->m_board`.
    pub fn name(&self) -> &'s str {
        self.base.last_name().map_or("", Node::text)
    }
}

/// Returns whether the expression seems to have no side effect: no `++`, `--`, `=` or call with
/// arguments.
pub fn has_no_effect(expression: Node) -> bool {
    !SIDE_EFFECT.is_match(expression.text())
}

/// Splits `array[index]`, or C++'s `array.at(index)`, into the array and the index expressions.
/// Returns `None` for any other node.
fn last_index<'s>(node: Node<'s>, index: &CallIndex) -> Option<(Node<'s>, Vec<Node<'s>>)> {
    if node.is(&SUBSCRIPTS) {
        let mut parts = node.parts();
        let base = parts.next()?;
        let indices = parts.flat_map(|part| match part.kind() {
            "subscript_argument_list" => Vec::from_iter(part.parts()),
            _ => vec![part],
        });
        return Some((base, indices.collect()));
    }
    let call = MethodCall::of(node).filter(|call| call.name == "at" && !index.defines("at"))?;
    (call.arguments.len() == 1).then_some((call.receiver, call.arguments))
}

/// A call such as `path.append(square)`.
pub struct MethodCall<'s> {
    pub receiver: Node<'s>,
    name: &'s str,
    pub arguments: Vec<Node<'s>>,
}

impl<'s> MethodCall<'s> {
    fn of(node: Node<'s>) -> Option<Self> {
        let arguments = node.child("arguments").filter(|_| node.is(&CALLS))?;
        let (receiver, name) = match node.child("function") {
            Some(function) if function.is(&["field_expression", "attribute"]) => {
                let is_through_a_pointer = function.children().any(|part| part.kind() == "->");
                let receiver = function.parts().next().filter(|_| !is_through_a_pointer)?;
                (receiver, function.parts().last()?)
            }
            _ => (node.child("object")?, node.child("name")?),
        };
        arguments.is(&["argument_list", "arguments"]).then(|| Self {
            receiver,
            name: name.text(),
            arguments: arguments.parts().collect(),
        })
    }

    /// Parses `node` as a library call that adds an item to a list or set, or returns `None`.
    /// Python's `path + [square]` and `visited | {square}` count too, although they add to a copy.
    pub fn that_adds(node: Node<'s>, index: &CallIndex) -> Option<Self> {
        let call = match node.kind() {
            "binary_operator" => Self {
                receiver: node.child("left")?,
                name: "",
                arguments: (node
                    .child("right")
                    .filter(|right| right.is(&["list", "set"]))?)
                .parts()
                .collect(),
            },
            _ => Self::of(node)
                .filter(|call| ADDERS.contains(&call.name) && !index.defines(call.name))?,
        };
        let is_named = call.receiver.is_name() || call.receiver.is(&FIELDS);
        let is_one_item = |item: &Node| !item.is_quoted() && !item.text().starts_with('*');
        (is_named && has_no_effect(call.receiver) && call.arguments.iter().all(is_one_item))
            .then_some(call)
    }
}

const FIELDS: [&str; 3] = ["field_expression", "field_access", "attribute"];

/// Returns whether the program may change the array cell through this expression, either at once
/// (`board[y][x]++`) or later (`&board[y][x]`).
pub fn may_change(cell: Node, grammar: Grammar) -> bool {
    let mut user = cell;
    let mut parents = cell.ancestors();
    let mut parent = parents.next();
    while let Some(wrapper) = parent.filter(|node| node.is(&["parenthesized_expression"])) {
        (user, parent) = (wrapper, parents.next());
    }
    let Some(parent) = parent else { return false };
    match parent.kind() {
        _ if parent.is(&ASSIGNMENTS) => user.field() == "left",
        "update_expression" => true,
        "pointer_expression" => parent.text().starts_with('&'),
        "reference_expression" => parent.text().starts_with("&mut"),
        // In Rust, calling a method on the cell or assigning to one of its fields may change it.
        "field_expression" if grammar == Grammar::Rust => {
            let name = parent.parts().last().map_or("", Node::text);
            let is_a_test = name.starts_with("is_") && !name.ends_with("_mut");
            match parent.field() {
                "function" => !is_a_test,
                _ => may_change(parent, grammar),
            }
        }
        "init_declarator" => parent.text().starts_with('&'),
        "return_statement" => {
            let function = parents.find(|node| node.is(&["function_definition"]));
            let declarator = function.and_then(|function| function.child("declarator"));
            declarator.is_some_and(|declarator| declarator.is(&["reference_declarator"]))
        }
        _ => false,
    }
}

/// The declared names that affect how an array access is instrumented.
#[derive(Default)]
pub struct Declarations<'s> {
    /// The names of tables of moves, such as `dx`: lists with at least three negative numbers,
    /// whose cells are never assigned to.
    pub tables: HashSet<&'s str>,
    /// The names of maps. They are not instrumented, because their keys are not array indices.
    pub maps: HashSet<&'s str>,
}

impl<'s> Declarations<'s> {
    pub fn of(files: &[&'s Source]) -> Self {
        let mut all = Self::default();
        let mut assigned = HashSet::new();
        for node in files.iter().flat_map(|file| file.root().all()) {
            let fields = ["declarator", "pattern", "name", "left"];
            let Some(target) = fields.iter().find_map(|field| node.child(field)) else {
                continue;
            };
            if target.is(&SUBSCRIPTS) && node.is(&ASSIGNMENTS) {
                let array = target.all().find(|part| !part.is(&SUBSCRIPTS));
                assigned.extend(array.and_then(Node::last_name).map(Node::text));
                continue;
            }
            let Some(name) = target.declared().last_name().map(Node::text) else {
                continue;
            };
            let value = node.child("value").or(node.child("right"));
            if value.is_some_and(|value| NEGATIVE_NUMBER.find_iter(value.text()).count() >= 3) {
                all.tables.insert(name);
            }
            let declared = node.child("type").into_iter().chain(value).map(Node::text);
            if String::from_iter(declared)
                .replace("Map::", "map<")
                .to_lowercase()
                .contains("map<")
            {
                all.maps.insert(name);
            }
        }
        all.tables.retain(|name| !assigned.contains(name));
        all
    }
}

/// Returns whether the node must be left unchanged because it is a string or a type, or may be
/// evaluated at compile time, where it cannot call the runtime.
pub fn is_constant(node: Node) -> bool {
    let mut modifiers = node
        .children()
        .filter(|part| part.is(&["type_qualifier", "function_modifiers"]));
    node.is(&[
        "const_item",
        "static_item",
        "type",
        "string",
        "array_type",
        "sizeof_expression",
    ]) || modifiers.any(|modifier| {
        modifier.text() == "constexpr"
            || (node.is(&["function_item"]) && modifier.text() == "const")
    })
}

/// The return types whose values the runtimes can report.
#[derive(Clone, Copy, PartialEq)]
pub enum ResultType {
    Bool,
    Number,
    /// An `Option` in Rust, or any value in Python. The runtime converts the value to a number,
    /// usually 1 or 0.
    Other,
}

impl ResultType {
    /// Returns the function's return type, or `None` if the runtimes cannot report values of that
    /// type.
    pub fn of(function: Node, grammar: Grammar) -> Option<Self> {
        if grammar == Grammar::Python {
            return Some(Self::Other);
        }
        let declarator = function.child("declarator");
        if declarator.is_some_and(|declarator| !declarator.is(&["function_declarator"])) {
            return None;
        }
        match function
            .child("type")
            .or(function.child("return_type"))?
            .text()
        {
            "bool" | "boolean" | "_Bool" => Some(Self::Bool),
            "int" | "i32" => Some(Self::Number),
            other => other.starts_with("Option<").then_some(Self::Other),
        }
    }
}

/// Returns the names of a function's parameters, without Rust's `self`.
pub fn parameter_names<'s>(function: Node<'s>) -> Vec<&'s str> {
    let list = function.all().find(|node| node.field() == "parameters");
    let parameters = list.into_iter().flat_map(Node::parts);
    let named = parameters.filter_map(|parameter| {
        let pattern = ["declarator", "name", "pattern"]
            .iter()
            .find_map(|field| parameter.child(field))?;
        Some(pattern.declared().find(&["identifier"]).map(Node::text))
    });
    named.flatten().collect()
}
