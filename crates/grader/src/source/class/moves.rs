//! Finds where a student may have stored the knight's eight moves. An array that the grader's test
//! code can reach is recorded by name, and is read at run time. Moves that are written anywhere
//! else, such as inside a function, are read from the source text.

use tourboard::Point;

use super::types::{ParameterKind, TypeResolver, full_name};
use crate::source::constants::Constants;
use crate::source::definitions::{Definition, DefinitionKind};
use crate::source::syntax::Node;

#[derive(Clone, Debug, Default)]
pub struct Moves {
    /// The global or member arrays of points, which the grader's test code can read at run time.
    pub tables: Vec<PointArray>,
    /// The pairs of small numbers written in the source, with one list for each function, class or
    /// file. They are the fallback for a table that cannot be read at run time.
    pub written: Vec<Vec<Point>>,
    /// Whether some function contains both `for` and `-2`, which suggests that it computes the
    /// moves in a loop.
    pub may_be_computed: bool,
}

#[derive(Clone, Debug)]
pub struct PointArray {
    /// The array's name, with its namespaces.
    pub name: String,
    pub is_member: bool,
}

impl Moves {
    pub(super) fn of(class: Definition, all: &[Definition], types: &TypeResolver) -> Self {
        let mut moves = Self::default();
        for definition in all {
            let is_member = definition.node == class.node;
            if is_member || definition.kind == DefinitionKind::File {
                let names = definition
                    .own_nodes()
                    .filter_map(|node| table_in(node, types));
                moves.tables.extend(names.map(|name| PointArray {
                    name: if is_member {
                        name.text().into()
                    } else {
                        full_name(name, name.text())
                    },
                    is_member,
                }));
            }
            moves.written.extend(written_in(*definition));
            let text = definition.node.text();
            moves.may_be_computed |= definition.kind == DefinitionKind::Function
                && text.contains("for")
                && text.contains("-2");
        }
        moves.tables.truncate(8);
        moves
    }
}

/// Returns the declared name if `declarator` declares an array or vector of points, or an array of
/// pairs of numbers. Returns `None` otherwise.
fn table_in<'s>(declarator: Node<'s>, types: &TypeResolver) -> Option<Node<'s>> {
    let declaration = declarator
        .parent()
        .filter(|parent| parent.is(&["declaration", "field_declaration"]))?;
    let element = declaration
        .child("type")
        .filter(|_| declarator.field() == "declarator")?
        .text();
    let (name, shape) = (
        declarator.declared(),
        declarator.text().split(['=', '{']).next()?,
    );
    let is_table = match types.meaning(element) {
        ParameterKind::List => true,
        ParameterKind::Point => shape.contains('[') || element.contains("array"),
        ParameterKind::Number => shape.replace(' ', "").ends_with("][2]"),
        _ => false,
    };
    let is_only_declared =
        declaration.text().starts_with("extern") && !declarator.is(&["init_declarator"]);
    let is_data = name.is_name() && !shape.contains('(') && name.text() != "m_board";
    (is_table && is_data && !is_only_declared).then_some(name)
}

/// Returns the moves that are written as numbers in a definition, or `None` if there are none. They
/// may be pairs such as `{2, 1}` and `Move(2, 1)`, or one list of the `x` values and one of the `y`
/// values.
fn written_in(definition: Definition) -> Option<Vec<Point>> {
    let lists = definition
        .own_nodes()
        .filter(|node| node.is(&["initializer_list", "argument_list"]));
    let lists: Vec<Vec<i32>> = lists.filter_map(small_numbers).collect();
    let pairs = lists
        .iter()
        .filter(|list| list.len() == 2 && **list != [0, 0]);
    let pairs: Vec<Point> = pairs.map(|pair| Point::new(pair[0], pair[1])).collect();
    let mut columns = lists.iter().filter(|list| list.len() > 5);
    match (columns.next(), columns.next()) {
        (Some(xs), Some(ys)) => Some(xs.iter().zip(ys).map(|(&x, &y)| Point::new(x, y)).collect()),
        _ => (!pairs.is_empty()).then_some(pairs),
    }
}

fn small_numbers(list: Node) -> Option<Vec<i32>> {
    let numbers = list.parts().map(|part| Constants::default().value(part));
    numbers
        .map(|number| Some(number.filter(|value| value.abs() <= 3)? as i32))
        .collect()
}
