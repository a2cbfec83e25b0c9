//! One thing that can be called on a class.

use std::ops::Range;

use super::body::MethodBody;
use super::types::{Takes, TypeResolver};
use crate::results::MethodRole;
use crate::source::call_index::CallIndex;
use crate::source::definitions::{Defines, Definition};
use crate::source::file::Source;
use crate::source::syntax::Node;

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub called: Called,
    /// As the student wrote it, on one line.
    pub declaration: String,
    /// Without the last ones, if they have defaults and nothing is known to pass for them.
    pub parameters: Vec<Parameter>,
    pub returns_truth: bool,
    pub returns_nothing: bool,
    pub is_const: bool,
    pub is_public: bool,
    /// Where its body is, or else its declaration.
    pub file: String,
    pub line: usize,
    /// The place of the `;` that ends its declaration in the class's file, if it has no body there.
    pub semicolon: Option<Range<usize>>,
    /// Facts about the method's body, or `None` if the method is only declared.
    pub body: Option<MethodBody>,
    /// Whether the linker confirmed that it has no body. A macro may hide one from the parser.
    pub is_missing: bool,
}

/// How a call is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Called {
    Constructor,
    Destructor,
    /// `board.name(...)`
    Member,
    /// `board.name(...) = number`, for one that returns `int &`.
    Assigned,
    /// `name(board, ...)`
    Free,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// Without `const`, `&` or brackets.
    pub type_name: String,
    pub takes: Takes,
    /// Whether the method can answer through it.
    pub is_writable: bool,
    pub has_default: bool,
}

impl Method {
    /// None for data. Two for a method that gives a square both to read and to write.
    pub(super) fn read(
        member: Node,
        source: &Source,
        types: &TypeResolver,
        index: &CallIndex,
    ) -> Vec<Self> {
        let called = match member.child("declarator").map(Node::declared) {
            _ if types.is_constructor(member) => Called::Constructor,
            Some(name) if name.is(&["destructor_name"]) => Called::Destructor,
            _ => Called::Member,
        };
        let Some(method) = Self::new(member, source, called, types, index) else {
            return Vec::new();
        };
        let is_number = member
            .child("type")
            .is_some_and(|returns| types.meaning(returns.text()) == Takes::Number);
        let assigned = (is_number && is_writable(member)).then(|| {
            let mut assigned = Self {
                called: Called::Assigned,
                semicolon: None,
                ..method.clone()
            };
            assigned.parameters.push(Parameter {
                name: "number".into(),
                type_name: "int".into(),
                takes: Takes::Number,
                is_writable: false,
                has_default: false,
            });
            assigned
        });
        [method].into_iter().chain(assigned).collect()
    }

    pub(super) fn read_free(
        node: Node,
        source: &Source,
        types: &TypeResolver,
        index: &CallIndex,
    ) -> impl Iterator<Item = Self> {
        let function = Self::new(node, source, Called::Free, types, index).filter(|function| {
            !function.name.contains("::")
                && function
                    .parameters
                    .iter()
                    .any(|one| one.takes == Takes::Board)
        });
        function.into_iter()
    }

    /// The one that the compiler writes, or that default arguments make.
    pub(super) fn default_constructor(class: Definition) -> Self {
        Self {
            name: class.name.into(),
            called: Called::Constructor,
            declaration: format!("{}()", class.name),
            parameters: Vec::new(),
            returns_truth: false,
            returns_nothing: true,
            is_const: false,
            is_public: true,
            file: class.source.path.clone(),
            line: class.node.line(),
            semicolon: None,
            body: Some(MethodBody::default()),
            is_missing: false,
        }
    }

    /// For a constructor whose every parameter has a default.
    pub(super) fn needs_no_arguments(&self) -> bool {
        self.called == Called::Constructor
            && self
                .parameters
                .first()
                .is_some_and(|first| first.has_default)
    }

    /// Whether the method, or a function that it calls, uses this name.
    pub fn mentions(&self, name: &str) -> bool {
        self.body
            .as_ref()
            .is_some_and(|body| body.names.contains(name))
    }

    /// Whether the method calls `other`, directly or through other functions.
    pub fn calls(&self, other: &Self) -> bool {
        self.body
            .as_ref()
            .is_some_and(|body| body.calls.contains(&other.name))
    }

    /// Whether the method has only a placeholder for a body, or the linker found none.
    pub fn is_unwritten(&self) -> bool {
        self.body
            .as_ref()
            .map_or(self.is_missing, |body| body.is_stub)
    }

    pub fn has_loop(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.has_loop)
    }

    pub fn with_role(&self, role: Option<&str>) -> MethodRole {
        MethodRole {
            method: self.declaration.clone(),
            role: role.map(str::to_owned),
            file: self.file.clone(),
            line: self.line,
        }
    }

    fn new(
        node: Node,
        source: &Source,
        called: Called,
        types: &TypeResolver,
        index: &CallIndex,
    ) -> Option<Self> {
        let head = head(node)?;
        if node
            .children()
            .any(|part| part.is(&["delete_method_clause"]))
        {
            return None;
        }
        let name: String = head.declared().text().split_whitespace().collect();
        let mut parameters = parameters(head, types);
        let body = body_of(head, &name, called, &parameters, types, &index.definitions);
        for (parameter, named) in parameters
            .iter_mut()
            .zip(body.into_iter().flat_map(|body| names_in(body, types)))
        {
            if parameter.name.is_empty() {
                parameter.name = named;
            }
        }
        if node.parent_is(&["template_declaration"]) {
            let text = body.map_or("", |body| body.node.text());
            (parameters.iter_mut()).for_each(|parameter| parameter.infer_from_use(text));
        }
        while parameters
            .pop_if(|last| last.has_default && last.takes == Takes::Unknown)
            .is_some()
        {}
        let return_type = node.child("type").map(Node::text);
        let written = &source.code()[node.range().start..head.range().end];
        Some(Self {
            declaration: Vec::from_iter(written.split_whitespace()).join(" "),
            returns_truth: return_type == Some("bool"),
            returns_nothing: matches!(return_type, None | Some("void")),
            is_const: is_const(head),
            is_public: true,
            file: body.map_or(source, |body| body.source).path.clone(),
            line: body.map_or(node, |body| body.node).line(),
            semicolon: node
                .children()
                .find(|part| part.is(&[";"]))
                .map(Node::range),
            body: body.map(|body| MethodBody::of(body, index)),
            is_missing: false,
            name,
            called,
            parameters,
        })
    }
}

impl Parameter {
    /// A template's parameter is a point if the body reads its `x`, and a stream if it prints to it.
    fn infer_from_use(&mut self, body: &str) {
        let body: String = body.to_lowercase().split_whitespace().collect();
        let has = |usage: &&str| body.contains(&format!("{}{usage}", self.name.to_lowercase()));
        if self.takes != Takes::Unknown {
            return;
        }
        if [".x", ".getx"].iter().any(has) {
            (self.takes, self.type_name) = (Takes::Point, "Point".into());
        } else if has(&"<<") {
            self.takes = Takes::Output;
        }
    }
}

/// The name and the parameters.
fn head(function: Node) -> Option<Node> {
    function
        .child("declarator")?
        .find(&["function_declarator"])
        .next()
}

fn is_const(head: Node) -> bool {
    head.children().any(|part| part.text() == "const")
}

/// Whether a parameter or a result is a reference to something that may be changed.
fn is_writable(declaration: Node) -> bool {
    let is_reference = declaration
        .child("declarator")
        .is_some_and(|declarator| declarator.text().starts_with('&'));
    is_reference && !declaration.children().any(|part| part.text() == "const")
}

fn parameters(head: Node, types: &TypeResolver) -> Vec<Parameter> {
    let all = head.child("parameters").into_iter().flat_map(Node::parts);
    all.filter(|node| node.text() != "void")
        .map(|node| parameter(node, types))
        .collect()
}

fn parameter(node: Node, types: &TypeResolver) -> Parameter {
    let type_name = node.child("type").map_or("", Node::text);
    let declarator = node.child("declarator");
    let is_array = declarator.is_some_and(|declarator| declarator.text().contains(['*', '[']));
    let takes = match types.meaning(type_name) {
        Takes::Point if is_array => Takes::Array,
        Takes::List if !is_writable(node) => Takes::Unknown,
        _ if is_array => Takes::Unknown,
        takes => takes,
    };
    Parameter {
        name: declarator
            .map(Node::declared)
            .filter(|name| name.is_name())
            .map_or("", Node::text)
            .into(),
        type_name: Vec::from_iter(type_name.split_whitespace()).join(" "),
        takes,
        is_writable: is_writable(node),
        has_default: node.child("default_value").is_some(),
    }
}

fn names_in(body: Definition, types: &TypeResolver) -> Vec<String> {
    let all = head(body.node)
        .into_iter()
        .flat_map(|head| parameters(head, types));
    all.map(|parameter| parameter.name).collect()
}

/// A definition that lacks its `TourBoard::` is another function, and is not the method's body.
fn body_of<'s>(
    declared: Node,
    name: &str,
    called: Called,
    wanted: &[Parameter],
    types: &TypeResolver,
    all: &[Definition<'s>],
) -> Option<Definition<'s>> {
    let namesakes = all.iter().filter(|one| {
        one.kind == Defines::Function
            && one.name.split_whitespace().collect::<String>() == name
            && one
                .owner
                .map_or(called == Called::Free, |owner| owner == types.class)
    });
    let mut bodies = namesakes.filter_map(|one| Some((*one, head(one.node)?)));
    let found = bodies.find(|(_, head)| {
        let kinds = parameters(*head, types).into_iter().map(|one| one.takes);
        is_const(*head) == is_const(declared) && kinds.eq(wanted.iter().map(|one| one.takes))
    });
    Some(found?.0)
}
