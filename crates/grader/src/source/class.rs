//! Reads the structure of a student's C++ board class: its data members, its methods, and any
//! tables of knight's moves. Students choose their own method names, so the grader generates its
//! test code from this [`ClassOutline`]. The judge also uses the outline to work out what each
//! method is for.

mod body;
mod header;
mod method;
mod moves;
mod types;

use std::collections::BTreeSet;

use super::call_index::CallIndex;
use super::definitions::{Definition, DefinitionKind, definitions};
use super::file::Source;
use super::mentions::is_declared;
use super::syntax::Node;
use super::{includes, is_header};
use crate::text::{lowercase_alphanumerics, path};
use types::{TypeResolver, full_name};

pub use header::HeaderDefinition;
pub use method::{CallForm, Method, Parameter};
pub use moves::Moves;
pub use types::ParameterKind;

/// The most methods that are tested, which is far more than a board class needs. Each method is
/// called several thousand times.
const MOST_METHODS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct ClassOutline {
    /// The class's name, with its namespaces.
    pub name: String,
    /// The name of the member that stores the number of rows, if one was found. `cols` and `board`
    /// likewise name the members for the number of columns and for the squares.
    pub rows: Option<String>,
    pub cols: Option<String>,
    pub board: Option<String>,
    /// The names of the class's other data members, such as a count of visited squares.
    pub other_data: Vec<String>,
    /// The functions to test: the public methods, the free functions that take a board, and then
    /// the private methods.
    pub methods: Vec<Method>,
    /// The number of methods that were left out of `methods` because the class has too many.
    pub untried: usize,
    /// Whether the class has no public members. Its methods are then treated as public anyway.
    pub has_no_public_members: bool,
    /// The first variable or function that the class's header defines and that would cause a
    /// "multiple definition" error in part 2 of the coursework.
    pub defined_in_header: Option<HeaderDefinition>,
    pub moves: Moves,
}

/// Finds the class called `name` in a file, ignoring letter case and underscores. Falls back to a
/// class that has an `m_board`, and returns `None` if there is neither.
pub fn find_class<'s>(source: &'s Source, name: &str) -> Option<Definition<'s>> {
    let classes = definitions(source)
        .filter(|one| one.kind == DefinitionKind::Type && one.node.child("body").is_some());
    let classes: Vec<Definition> = classes.collect();
    let named = classes
        .iter()
        .find(|class| lowercase_alphanumerics(class.name) == lowercase_alphanumerics(name));
    named
        .or_else(|| {
            classes
                .iter()
                .find(|class| class.own_nodes().any(|node| node.text() == "m_board"))
        })
        .copied()
}

impl ClassOutline {
    /// Returns the methods, including private ones, and the related free functions that are
    /// declared but have no body in `sources`.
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

    /// Reads the outline of `class`. `sources` are the student's files that are part of the
    /// program.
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
            // Skip a private constructor or `operator=`, which is declared only to forbid its use.
            matches!(method.called, CallForm::Member | CallForm::Assigned)
                && method.name != "operator="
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
            has_no_public_members: is_closed,
            defined_in_header: Some(class.source)
                .filter(|header| is_compiled_twice(header, sources))
                .and_then(header::first_definition),
            moves: Moves::of(class, &index.definitions, &types),
        }
    }

    /// Whether `method` uses the board member (`m_board`), directly or through the functions that
    /// it calls.
    pub fn uses_board(&self, method: &Method) -> bool {
        self.board.iter().any(|name| method.mentions(name))
    }

    /// Whether `method` uses `m_rows` or `m_cols`, directly or through the functions that it calls.
    pub fn uses_size(&self, method: &Method) -> bool {
        self.rows
            .iter()
            .chain(&self.cols)
            .any(|name| method.mentions(name))
    }

    /// Whether `method` uses a data member other than the rows, the columns and the board, such as
    /// a count or a position.
    pub fn uses_other_data(&self, method: &Method) -> bool {
        self.other_data.iter().any(|name| method.mentions(name))
    }

    /// Whether a statement in `method`'s own body begins with the board member, as `m_board[y][x] =
    /// 0;` does.
    pub fn stores_in_board(&self, method: &Method) -> bool {
        let mut both = self.board.iter().zip(&method.body);
        both.any(|(name, body)| body.targets.contains(name))
    }
}

/// Whether `header` will be compiled twice in part 2 of the coursework. Part 2's main file includes
/// it, so this is true if any source file here includes it too.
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

/// Returns the names of the non-static data members that one member declaration declares.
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

/// Returns the field called `name` if there is one, and otherwise the first field whose name
/// contains one of `words`.
fn field_like(fields: &[Node], name: &str, words: &[&str]) -> Option<String> {
    let mut names = fields.iter().map(|field| field.text());
    let exact = names.clone().find(|field| *field == name);
    let like = names.find(|field| words.iter().any(|word| field.to_lowercase().contains(word)));
    exact.or(like).map(str::to_owned)
}

/// Adds to `methods` the free functions that take a board as a parameter, and that are friends of
/// the class or are declared in its file.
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
