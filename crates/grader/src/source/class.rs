//! What a C++ class declares: its data, its methods, and the tables of moves beside it.

mod body;
mod header;
mod method;
mod moves;
mod types;

use std::collections::BTreeSet;

use super::call_index::CallIndex;
use super::definitions::{Defines, Definition, definitions};
use super::file::Source;
use super::mentions::is_declared;
use super::syntax::Node;
use super::{includes, is_header};
use crate::text::{path, squash};
use types::{TypeResolver, full_name};

pub use header::HeaderDefinition;
pub use method::{Called, Method, Parameter};
pub use moves::Moves;
pub use types::Takes;

/// Far more than a board needs. Each is called some thousands of times.
const MOST_METHODS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct ClassOutline {
    /// With its namespaces.
    pub name: String,
    /// The members that hold the rows, the columns and the squares, whatever they are called.
    pub rows: Option<String>,
    pub cols: Option<String>,
    pub board: Option<String>,
    /// The names of its other data, such as a count of the visits.
    pub other_data: Vec<String>,
    /// Its methods, with the public ones first, and the functions that take a board.
    pub methods: Vec<Method>,
    /// How many more there are than can be tried.
    pub untried: usize,
    /// Whether nothing in it is public. Its methods are then treated as public all the same.
    pub is_closed: bool,
    /// Something that its header defines, and that part 2 would therefore define twice.
    pub defined_in_header: Option<HeaderDefinition>,
    pub moves: Moves,
}

/// The class of this name in a file, however its letters are cased, or else one with an `m_board`.
pub fn find_class<'s>(source: &'s Source, name: &str) -> Option<Definition<'s>> {
    let classes = definitions(source)
        .filter(|one| one.kind == Defines::Type && one.node.child("body").is_some());
    let classes: Vec<Definition> = classes.collect();
    let named = classes
        .iter()
        .find(|class| squash(class.name) == squash(name));
    named
        .or_else(|| {
            classes
                .iter()
                .find(|class| class.own_nodes().any(|node| node.text() == "m_board"))
        })
        .copied()
}

impl ClassOutline {
    /// The methods, private ones too, for which no body can be found.
    pub fn bodiless(class: Definition, sources: &[&Source]) -> Vec<Method> {
        let index = CallIndex::new(sources);
        let (types, members) = (
            TypeResolver::new(class.name, &index.definitions),
            members(class),
        );
        let methods = members
            .iter()
            .take(2 * MOST_METHODS)
            .flat_map(|member| Method::read(member.node, class.source, &types, &index));
        let mut methods: Vec<Method> = methods.collect();
        add_free_functions(&mut methods, class.source, &members, &types, &index);
        methods.retain(|method| method.body.is_none());
        methods
    }

    /// `sources` are the student's files that are in use.
    pub fn of(class: Definition, sources: &[&Source]) -> Self {
        let index = CallIndex::new(sources);
        let types = TypeResolver::new(class.name, &index.definitions);
        let members = members(class);
        let fields = Vec::from_iter(members.iter().flat_map(|member| fields(member.node)));
        let is_closed = !members.iter().any(|member| member.is_public);
        let (public, private): (Vec<&Member>, Vec<&Member>) = members
            .iter()
            .partition(|member| member.is_public || is_closed);
        let read = |member: &&Member| Method::read(member.node, class.source, &types, &index);
        let mut methods = Vec::from_iter(public.iter().flat_map(read));
        add_free_functions(&mut methods, class.source, &members, &types, &index);
        if !members
            .iter()
            .any(|member| types.is_constructor(member.node))
            || methods.iter().any(Method::needs_no_arguments)
        {
            methods.push(Method::default_constructor(class));
        }
        let helpers = private.iter().flat_map(read).filter(|method| {
            // A private constructor or `operator=` is only there to forbid its use.
            matches!(method.called, Called::Member | Called::Assigned) && method.name != "operator="
        });
        methods.extend(helpers.map(|method| Method {
            is_public: false,
            ..method
        }));
        let untried = methods.split_off(methods.len().min(MOST_METHODS)).len();
        let three = [
            field_like(&fields, "m_rows", &["row", "height"]),
            field_like(&fields, "m_cols", &["col", "width"]),
            field_like(&fields, "m_board", &["board", "grid", "cell", "square"]),
        ];
        let mut other_data = Vec::from_iter(fields.iter().map(|field| field.text().to_owned()));
        other_data.retain(|name| !three.iter().flatten().any(|member| member == name));
        let [rows, cols, board] = three;
        Self {
            name: full_name(class.node, class.name),
            rows,
            cols,
            board,
            other_data,
            methods,
            untried,
            is_closed,
            defined_in_header: Some(class.source)
                .filter(|header| is_compiled_twice(header, sources))
                .and_then(header::first_definition),
            moves: Moves::of(class, &index.definitions, &types),
        }
    }

    /// Whether a method uses `m_board`, itself or through the functions that it calls.
    pub fn uses_board(&self, method: &Method) -> bool {
        self.board.iter().any(|name| method.mentions(name))
    }

    /// Whether a method uses `m_rows` or `m_cols`, itself or through the functions that it calls.
    pub fn uses_size(&self, method: &Method) -> bool {
        self.rows
            .iter()
            .chain(&self.cols)
            .any(|name| method.mentions(name))
    }

    /// Whether a method uses data besides the three members, such as a count or a position.
    pub fn uses_other_data(&self, method: &Method) -> bool {
        self.other_data.iter().any(|name| method.mentions(name))
    }

    /// Whether one of a method's own statements begins with `m_board`, as an assignment to it does.
    pub fn stores_in_board(&self, method: &Method) -> bool {
        let mut both = self.board.iter().zip(&method.body);
        both.any(|(name, body)| body.targets.contains(name))
    }
}

/// Part 2's own file includes the header, so one more file that does so makes two.
fn is_compiled_twice(header: &Source, sources: &[&Source]) -> bool {
    let units = sources.iter().filter(|source| !is_header(&source.path));
    let mut lines = units.flat_map(|source| includes(source));
    is_header(&header.path) && lines.any(|line| path::same_name(&line.path(), &header.path))
}

struct Member<'s> {
    node: Node<'s>,
    is_public: bool,
}

fn members(class: Definition<'_>) -> Vec<Member<'_>> {
    let mut is_public = class.node.is(&["struct_specifier"]);
    let mut members = Vec::new();
    // A member may be wrapped in `template <...>` or in `#ifndef`.
    let is_wrapper =
        |node: Node| node.kind().starts_with("preproc_") || node.is(&["template_declaration"]);
    let parts = class.node.child("body").into_iter().flat_map(Node::parts);
    let nodes = parts.flat_map(|part| match is_wrapper(part) {
        true => Vec::from_iter(
            part.down_to(|node| !is_wrapper(node))
                .filter(|node| !is_wrapper(*node)),
        ),
        false => vec![part],
    });
    for node in nodes {
        match node.kind() {
            "access_specifier" => is_public = node.text() == "public",
            _ => members.push(Member { node, is_public }),
        }
    }
    members
}

/// The names of the data that a member declares for each object.
fn fields(member: Node<'_>) -> Vec<Node<'_>> {
    let is_constant = member.children().any(|part| part.text() == "static");
    let declarators = member
        .children()
        .filter(|part| part.field() == "declarator");
    let data = declarators.filter(|declarator| {
        !is_constant && declarator.find(&["function_declarator"]).next().is_none()
    });
    data.map(Node::declared)
        .filter(|name| is_declared(*name))
        .collect()
}

fn field_like(fields: &[Node], name: &str, words: &[&str]) -> Option<String> {
    let mut names = fields.iter().map(|field| field.text());
    let exact = names.clone().find(|field| *field == name);
    let like = names.find(|field| words.iter().any(|word| field.to_lowercase().contains(word)));
    exact.or(like).map(str::to_owned)
}

/// Those that take a board, and are its friends or are declared in its file.
fn add_free_functions(
    methods: &mut Vec<Method>,
    source: &Source,
    members: &[Member],
    types: &TypeResolver,
    index: &CallIndex,
) {
    let friends = members
        .iter()
        .map(|member| member.node)
        .filter(|node| node.is(&["friend_declaration"]));
    let is_inner = |node: Node| node.is(&["field_declaration_list", "compound_statement"]);
    let outer = source
        .root()
        .down_to(is_inner)
        .filter(|node| node.is(&["declaration", "function_definition"]));
    let mut seen = BTreeSet::new();
    for node in friends
        .filter_map(|friend| friend.parts().next())
        .chain(outer)
    {
        let functions = Method::read_free(node, source, types, index);
        methods
            .extend(functions.filter(|function| {
                seen.insert((function.name.clone(), function.parameters.len()))
            }));
    }
}
