//! Helpers for reading syntax trees that work in the same way for C, C++, Java, Python and Rust.
//! The edit operators use them to find statements, conditions and calls. The constants list the
//! tree-sitter node kinds that the five grammars use for each construct.

use std::iter::successors;

use crate::source::kinds::{ASSIGNMENTS, CALLS};
use crate::source::{Definition, Node, words};

pub const IFS: [&str; 2] = ["if_statement", "if_expression"];
pub const RETURNS: [&str; 2] = ["return_statement", "return_expression"];
pub const MEMBERS: [&str; 3] = ["field_expression", "field_access", "attribute"];
pub const LOGICAL_OPERATORS: [&str; 4] = ["&&", "||", "and", "or"];
pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
pub const DECLARATIONS: [&str; 3] = [
    "declaration",
    "local_variable_declaration",
    "let_declaration",
];
const BRACKETS: [&str; 2] = ["condition_clause", "parenthesized_expression"];
const CASES: [&str; 2] = ["case_statement", "switch_block_statement_group"];
const BLOCKS: [&str; 4] = ["compound_statement", "block", "constructor_body", "module"];

pub fn is_block(node: Node) -> bool {
    node.is(&BLOCKS) || node.is(&CASES)
}

pub fn statements(block: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    let is_label = |part: &Node| part.field() == "value" || part.is(&["switch_label"]);
    (block.parts()).filter(move |part| is_block(block) && !is_label(part) && !part.is(&CASES))
}

pub fn is_statement(node: Node) -> bool {
    (node.parent()).is_some_and(|block| statements(block).any(|one| one == node))
}

/// Returns the innermost statement that contains `node` and is directly inside a block.
pub fn statement_of(node: Node) -> Option<Node> {
    successors(Some(node), |node| node.parent()).find(|node| is_statement(*node))
}

/// Returns the next statement in the same block, or `None` after the last statement.
pub fn following(statement: Node) -> Option<Node> {
    statements(statement.parent()?).find(|one| one.range().start >= statement.range().end)
}

/// Returns the expression inside any brackets or expression statement: `x` for `(x)` or `x;`.
pub fn inner(node: Node) -> Node {
    let is_wrapper =
        node.is(&BRACKETS) || node.is(&["expression_statement", "subscript_argument_list"]);
    (node.parts().next().filter(|_| is_wrapper)).map_or(node, inner)
}

/// Returns whether the statement is a `return`, a `break`, a `continue` or a call of `exit`.
pub fn is_jump(statement: Node) -> bool {
    let first = words(statement.text()).next();
    first.is_some_and(|word| ["return", "break", "continue"].contains(&word))
        || called(inner(statement)).is_some_and(|name| name.text() == "exit")
}

/// Returns the operator of a binary expression, such as `<`, or "" if the node has none.
pub fn operator(node: Node) -> &'static str {
    let mut signs = node.children().skip(1);
    (signs.find(|part| part.field().starts_with("operator"))).map_or("", Node::kind)
}

/// Returns the first and last parts of a node, such as the two sides of a comparison.
pub fn sides(node: Node) -> Option<[Node; 2]> {
    Some([node.parts().next()?, node.parts().last()?])
}

/// Returns whether the node is used as a boolean test: a whole condition, an operand of `&&` or
/// `||`, or the body of a Rust closure.
pub fn is_test(node: Node) -> bool {
    let outward = successors(Some(node), |node| {
        node.parent().filter(|up| up.is(&BRACKETS))
    });
    let whole = outward.last().unwrap_or(node);
    let is_used_as_one = whole.parent().is_some_and(|up| {
        let is_filter = whole.field() == "body" && up.is(&["closure_expression"]);
        is_filter || LOGICAL_OPERATORS.contains(&operator(up))
    });
    let is_named = node
        .parent()
        .is_some_and(|up| up.parts().any(|part| part == node));
    is_named && !node.is(&BRACKETS) && (is_used_as_one || whole.field() == "condition")
}

/// Returns the name of the function that a call calls, or `None` if the node is not a call.
pub fn called(call: Node) -> Option<Node> {
    let function = call.child("name").or(call.child("function"));
    function.filter(|_| call.is(&CALLS))?.last_name()
}

pub fn arguments(call: Node) -> Vec<Node> {
    Vec::from_iter(call.child("arguments").into_iter().flat_map(Node::parts))
}

/// Returns the text of a call before the function's name: `board.` for `board.undo()`.
pub fn receiver(call: Node<'_>) -> &str {
    let length = called(call).map_or(0, |name| name.range().start - call.range().start);
    &call.text()[..length]
}

/// Returns a function's *steps*, which are the expressions that may change something: assignments,
/// increments, calls of `pop`, and calls that are whole statements. Expressions that contain a
/// string (usually printing) or span several lines are left out.
pub fn steps(function: Definition<'_>) -> impl Iterator<Item = Node<'_>> {
    function.own_nodes().filter(|step| {
        let stands_alone = (step.parent()).is_some_and(|up| up.is(&["expression_statement"]));
        let is_in_loop_header = (step.parent()).is_some_and(|up| up.is(&["for_statement"]));
        let changes = step.is(&ASSIGNMENTS) || step.is(&["update_expression"]);
        ((changes && !is_in_loop_header)
            || (stands_alone && step.is(&CALLS))
            || called(*step).is_some_and(|name| name.text() == "pop"))
            && !step.text().contains(['"', '\n'])
    })
}

/// Returns the name of the variable or field that a statement changes: `grid` for `self.grid[y][x]
/// = 0` or `++grid`.
pub fn changed_name(step: Node<'_>) -> &str {
    let mut names = words(step.text()).filter(|word| !["self", "this"].contains(word));
    names.next().unwrap_or_default()
}

/// Returns whether the node is a list of at least eight numbers, such as a table of moves.
pub fn is_table(node: Node) -> bool {
    const LISTS: [&str; 8] = [
        "initializer_list",
        "array_initializer",
        "array_expression",
        "list",
        "tuple",
        "enum_body",
        "match_block",
        "token_tree",
    ];

    let mut numbers =
        words(node.text()).filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    node.is(&LISTS) && numbers.nth(7).is_some()
}
