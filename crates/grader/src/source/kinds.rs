//! Lists the names that the tree-sitter grammars give to each kind of syntax, such as a loop or a
//! call. Passing one of these lists to `Node::is` tests for that syntax in all five languages.

pub const LOOPS: [&str; 8] = [
    "for_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
    "for_expression",
    "while_expression",
    "loop_expression",
];

/// The kinds of expression that can repeat a call without a loop statement.
pub const COMPREHENSIONS: [&str; 4] = [
    "generator_expression",
    "list_comprehension",
    "set_comprehension",
    "method_reference",
];

pub const LAMBDAS: [&str; 3] = ["lambda_expression", "closure_expression", "lambda"];

pub const CALLS: [&str; 3] = ["call_expression", "method_invocation", "call"];

pub const ASSIGNMENTS: [&str; 4] = [
    "assignment_expression",
    "assignment",
    "augmented_assignment",
    "compound_assignment_expr",
];

pub const SUBSCRIPTS: [&str; 4] = [
    "subscript_expression",
    "array_access",
    "index_expression",
    "subscript",
];

pub const NUMBERS: [&str; 4] = [
    "number_literal",
    "integer_literal",
    "decimal_integer_literal",
    "integer",
];
