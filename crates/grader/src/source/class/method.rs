//! Describes one function that the grader can call on a student's C++ class: a method, a
//! constructor, a destructor, or a free function that takes a board. The description is read from
//! the function's declaration and body. `build::class` uses it to generate the call.

use std::ops::Range;

use super::body::MethodBody;
use super::types::{ParameterKind, TypeResolver};
use crate::results::MethodRole;
use crate::source::call_index::CallIndex;
use crate::source::definitions::{Definition, DefinitionKind};
use crate::source::file::Source;
use crate::source::syntax::Node;

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub called: CallForm,
    /// The declaration as the student wrote it, on one line.
    pub declaration: String,
    /// The parameters. Trailing ones are left out if they have default values and the grader does
    /// not know what to pass for them.
    pub parameters: Vec<Parameter>,
    pub returns_bool: bool,
    pub returns_nothing: bool,
    pub is_const: bool,
    pub is_public: bool,
    /// The file that has the method's body, or its declaration if there is no body. `line` is the
    /// line in that file.
    pub file: String,
    pub line: usize,
    /// The byte range of the `;` that ends the declaration in the class's file, or `None` if the
    /// body is written there.
    pub semicolon: Option<Range<usize>>,
    /// Facts about the method's body, or `None` if the method is only declared.
    pub body: Option<MethodBody>,
    /// Whether the linker confirmed that the method has no body. The parser alone cannot be sure,
    /// because a macro may hide the body.
    pub is_missing: bool,
}

/// The syntax that is used to call a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    Constructor,
    Destructor,
    /// An ordinary method call: `board.name(...)`.
    Member,
    /// An assignment to the result of a method that returns `int &`: `board.name(...) = number`.
    Assigned,
    /// A call of a free function: `name(board, ...)`.
    Free,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// The parameter's type, without `const`, `&` or array brackets.
    pub type_name: String,
    pub takes: ParameterKind,
    /// Whether the parameter is a non-const reference, so that the method can return a result
    /// through it.
    pub is_writable: bool,
    pub has_default: bool,
}

impl Method {
    /// Returns the methods that one member of a class declares. The list is empty for a data
    /// member. A method that returns `int &` gives two entries: one that reads the result and one
    /// that assigns to it.
    pub(super) fn read(
        member: Node,
        source: &Source,
        types: &TypeResolver,
        index: &CallIndex,
    ) -> Vec<Self> {
        let called = match member.child("declarator").map(Node::declared) {
            _ if types.is_constructor(member) => CallForm::Constructor,
            Some(name) if name.is(&["destructor_name"]) => CallForm::Destructor,
            _ => CallForm::Member,
        };
        let Some(method) = Self::new(member, source, called, types, index) else {
            return Vec::new();
        };
        let is_number = member
            .child("type")
            .is_some_and(|returns| types.meaning(returns.text()) == ParameterKind::Number);
        let assigned = (is_number && is_writable(member)).then(|| {
            let mut assigned = Self {
                called: CallForm::Assigned,
                semicolon: None,
                ..method.clone()
            };
            assigned.parameters.push(Parameter {
                name: "number".into(),
                type_name: "int".into(),
                takes: ParameterKind::Number,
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
        let function = Self::new(node, source, CallForm::Free, types, index).filter(|function| {
            !function.name.contains("::")
                && function
                    .parameters
                    .iter()
                    .any(|one| one.takes == ParameterKind::Board)
        });
        function.into_iter()
    }

    /// Describes the constructor that takes no arguments. Either the compiler generates it, or the
    /// student's constructor has a default for every parameter.
    pub(super) fn default_constructor(class: Definition) -> Self {
        Self {
            name: class.name.into(),
            called: CallForm::Constructor,
            declaration: format!("{}()", class.name),
            parameters: Vec::new(),
            returns_bool: false,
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

    /// Whether this is a constructor with at least one parameter, and a default value for every
    /// parameter.
    pub(super) fn needs_no_arguments(&self) -> bool {
        self.called == CallForm::Constructor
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

    /// Whether the method's body is only a placeholder, or the linker found no body.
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
        called: CallForm,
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
            .pop_if(|last| last.has_default && last.takes == ParameterKind::Unknown)
            .is_some()
        {}
        let return_type = node.child("type").map(Node::text);
        let written = &source.code()[node.range().start..head.range().end];
        Some(Self {
            declaration: Vec::from_iter(written.split_whitespace()).join(" "),
            returns_bool: return_type == Some("bool"),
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
    /// Guesses the kind of a parameter whose type is a template parameter. It is a point if `body`
    /// reads its `x`, and an output stream if `body` writes to it with `<<`.
    fn infer_from_use(&mut self, body: &str) {
        let body: String = body.to_lowercase().split_whitespace().collect();
        let has = |usage: &&str| body.contains(&format!("{}{usage}", self.name.to_lowercase()));
        if self.takes != ParameterKind::Unknown {
            return;
        }
        if [".x", ".getx"].iter().any(has) {
            (self.takes, self.type_name) = (ParameterKind::Point, "Point".into());
        } else if has(&"<<") {
            self.takes = ParameterKind::Output;
        }
    }
}

/// Returns the part of a function's declaration that has the name and the parameter list, or `None`
/// if the node is not a function.
fn head(function: Node) -> Option<Node> {
    function
        .child("declarator")?
        .find(&["function_declarator"])
        .next()
}

fn is_const(head: Node) -> bool {
    head.children().any(|part| part.text() == "const")
}

/// Whether a parameter or a return type is a non-const reference.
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
        ParameterKind::Point if is_array => ParameterKind::Array,
        ParameterKind::List if !is_writable(node) => ParameterKind::Unknown,
        _ if is_array => ParameterKind::Unknown,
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

/// Finds the definition that has the same name, parameter kinds and `const` as a declared function,
/// or returns `None`. A method's definition that lacks its `TourBoard::` is a different function,
/// so it does not match.
fn body_of<'s>(
    declared: Node,
    name: &str,
    called: CallForm,
    wanted: &[Parameter],
    types: &TypeResolver,
    all: &[Definition<'s>],
) -> Option<Definition<'s>> {
    let namesakes = all.iter().filter(|one| {
        one.kind == DefinitionKind::Function
            && one.name.split_whitespace().collect::<String>() == name
            && one
                .owner
                .map_or(called == CallForm::Free, |owner| owner == types.class)
    });
    let mut bodies = namesakes.filter_map(|one| Some((*one, head(one.node)?)));
    let found = bodies.find(|(_, head)| {
        let kinds = parameters(*head, types).into_iter().map(|one| one.takes);
        is_const(*head) == is_const(declared) && kinds.eq(wanted.iter().map(|one| one.takes))
    });
    Some(found?.0)
}
