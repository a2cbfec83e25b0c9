//! What a C++ class declares: its data, its methods, and the tables of moves beside it.

mod method;
mod moves;
mod types;

use std::collections::BTreeSet;

use super::call_index::CallIndex;
use super::definitions::{Defines, Definition, definitions};
use super::file::Source;
use super::mentions::is_declared;
use super::syntax::Node;
use crate::text::squash;
use types::{Types, full_name};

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
    /// Whether it keeps anything else, such as a count.
    pub has_more_data: bool,
    /// The public ones, with the functions that take a board.
    pub methods: Vec<Method>,
    /// How many more there are than can be tried.
    pub untried: usize,
    /// Whether nothing in it is public. Its methods are then listed all the same.
    pub is_closed: bool,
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
        let (types, members) = (Types::new(class.name, &index.definitions), members(class));
        let methods = members
            .iter()
            .take(2 * MOST_METHODS)
            .flat_map(|member| Method::read(member.node, class.source, &types, &index));
        let mut methods: Vec<Method> = methods.collect();
        add_free_functions(&mut methods, class.source, &members, &types, &index);
        methods.retain(|method| !method.has_body);
        methods
    }

    /// `sources` are the student's files that are in use.
    pub fn of(class: Definition, sources: &[&Source]) -> Self {
        let index = CallIndex::new(sources);
        let types = Types::new(class.name, &index.definitions);
        let members = members(class);
        let fields = Vec::from_iter(members.iter().flat_map(|member| fields(member.node)));
        let is_closed = !members.iter().any(|member| member.is_public);
        let mut methods = Vec::new();
        for member in members
            .iter()
            .filter(|member| member.is_public || is_closed)
        {
            methods.extend(Method::read(member.node, class.source, &types, &index));
        }
        add_free_functions(&mut methods, class.source, &members, &types, &index);
        if !members
            .iter()
            .any(|member| types.is_constructor(member.node))
            || methods.iter().any(Method::needs_no_arguments)
        {
            methods.push(Method::default_constructor(class));
        }
        let untried = methods.split_off(methods.len().min(MOST_METHODS)).len();
        Self {
            name: full_name(class.node, class.name),
            rows: field_like(&fields, "m_rows", &["row", "height"]),
            cols: field_like(&fields, "m_cols", &["col", "width"]),
            board: field_like(&fields, "m_board", &["board", "grid", "cell", "square"]),
            has_more_data: fields.len() > 3,
            methods,
            untried,
            is_closed,
            moves: Moves::of(class, &index.definitions, &types),
        }
    }
}

struct Member<'s> {
    node: Node<'s>,
    is_public: bool,
}

fn members(class: Definition<'_>) -> Vec<Member<'_>> {
    let mut is_public = class.node.is(&["struct_specifier"]);
    let mut members = Vec::new();
    for node in class.node.child("body").into_iter().flat_map(Node::parts) {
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
    types: &Types,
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
