//! Checks that a program stores its board in an array whose size is a constant, such as `int
//! board[15][15]`. It finds the arrays and vectors in the code that the program uses, and evaluates
//! the length of each dimension.

use super::code::Code;
use super::outcome::CheckOutcome;
use crate::source::{Constants, Node, Source};

/// An array, vector or list that is declared or created in the source.
struct ArrayInSource<'s> {
    source: &'s Source,
    node: Node<'s>,
    /// The length of each dimension, or `None` for a length that is not a constant.
    sides: Vec<Option<i64>>,
}

pub fn check(code: &Code, side: i64) -> CheckOutcome {
    let constants = Constants::of(&Vec::from_iter(&code.sources.files));
    let mut tables = Vec::new();
    for definition in code.reached().map(|item| item.definition) {
        for node in definition.own_nodes() {
            let sides = sides(node, &constants);
            if !sides.is_empty() {
                tables.push(ArrayInSource {
                    source: definition.source,
                    node,
                    sides,
                });
            }
        }
    }
    let grids = tables.iter().filter(|table| table.may_be_a_board());
    let grid = grids.min_by_key(|table| table.sides.iter().all(Option::is_some));
    let (outcome, table) = match (tables.iter().find(|table| table.fits_a_board(side)), grid) {
        (Some(table), _) => (
            CheckOutcome::met(format!(
                "the program has a fixed-size array of {} elements",
                table.size()
            )),
            table,
        ),
        (None, Some(table)) if table.sides.contains(&None) => {
            let message = format!(
                "this array gets its size while the program runs, but it should have a fixed size \
                 of {side} by {side}"
            );
            (CheckOutcome::unmet(message), table)
        }
        (None, Some(table)) => (
            CheckOutcome::unmet(format!(
                "this array of {} is smaller than {side} by {side}",
                table.size()
            )),
            table,
        ),
        (None, None) => {
            return CheckOutcome::unmet(format!(
                "the program has no fixed-size array with {side} rows and {side} columns"
            ));
        }
    };
    outcome.at(table.source, table.node.line())
}

impl ArrayInSource<'_> {
    fn fits_a_board(&self, side: i64) -> bool {
        match self.sides[..] {
            // A one-dimensional array must have exactly one element for each square. A longer array
            // is more likely to be a text buffer.
            [Some(squares)] => squares == side * side,
            [Some(rows), Some(cols)] => rows.min(cols) >= side,
            _ => false,
        }
    }

    /// Whether the array has two dimensions and could be the board. An 8x2 array is skipped: it is
    /// the table of moves.
    fn may_be_a_board(&self) -> bool {
        self.sides.len() == 2 && !self.sides.contains(&Some(2))
    }

    fn size(&self) -> String {
        Vec::from_iter(self.sides.iter().flatten().map(i64::to_string)).join(" by ")
    }
}

/// Returns the length of each dimension of the array at `node`, with `None` for a length that is
/// not a constant. The list is empty if `node` is not an array.
fn sides(node: Node, constants: &Constants) -> Vec<Option<i64>> {
    if node.is(&["array_creation_expression"]) {
        let sides = node.find(&["dimensions_expr"]);
        return sides.map(|side| constants.value(side)).collect();
    }
    let levels = std::iter::successors(level(node), |outer| level(outer.element?));
    levels
        .take(3)
        .map(|level| constants.value(level.length?))
        .collect()
}

/// One dimension of an array: the syntax nodes for its length and for its element, which may be
/// another array.
struct ArrayDimension<'s> {
    length: Option<Node<'s>>,
    element: Option<Node<'s>>,
}

fn level(node: Node) -> Option<ArrayDimension> {
    let (length, element) = match node.kind() {
        // C and C++: `int board[15][15]`
        "array_declarator" => (node.child("size"), node.child("declarator")),
        // Rust: `[[u8; 15]; 15]` and `[[0; 15]; 15]`
        "array_type" | "array_expression" => (Some(node.child("length")?), node.parts().next()),
        // Python: `[0] * 15`
        "binary_operator" => (
            node.child("right"),
            node.child("left")
                .filter(|left| left.is(&["list"]))?
                .parts()
                .next(),
        ),
        // Python: `[row for _ in range(15)]`
        "list_comprehension" => {
            let range = node.parts().nth(1)?.child("right")?.child("arguments")?;
            (range.parts().last(), node.child("body"))
        }
        "type_descriptor" => return level(node.child("type")?),
        "qualified_identifier" => return level(node.child("name")?),
        "template_type" | "generic_type" => {
            let mut arguments = node.parts().nth(1)?.parts();
            match (node.last_name()?.text(), arguments.next()) {
                ("array", element) => (arguments.next(), element),
                ("vector" | "Vec", element) => (None, element),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(ArrayDimension { length, element })
}
