//! Holds the code templates with which `instrument` rewrites each language, and the source of the
//! runtimes that the rewritten code calls. In a template, `$` and a letter make a placeholder,
//! which [`fill`] replaces:
//!
//! | Placeholder | Replaced by |
//! |---|---|
//! | `$s` | The number of the site (the place in the source) |
//! | `$m` | How an array is used: see [`AccessMode`] |
//! | `$b`, `$i`, `$j` | An array or list, and its indices |
//! | `$v` | A value, or the body of a function or loop |
//! | `$p` | A function's parameters, each rewritten with the `parameter` template |
//! | `$o` | An assignment's operator |

use crate::source::Family;

/// How the program uses an array cell. The runtimes receive this as a number, and define the same
/// numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum AccessMode {
    Read = 0,
    Write = 1,
    /// A read of a table of constants.
    Table = 2,
    /// An access through which the cell may change later, such as taking a reference to it. The
    /// runtime watches the cell for changes.
    Escape = 3,
}

/// The templates for one language.
pub struct Templates {
    /// The templates for an array access with one index, and with two.
    pub access: [&'static str; 2],
    /// The templates for a statement that assigns to a cell. Python has none, because its `access`
    /// templates also work on the left of an assignment.
    pub write: Option<[&'static str; 2]>,
    /// The template for the `item` in a call such as `path.append(item)`.
    pub added: &'static str,
    pub function_body: &'static str,
    pub parameter: &'static str,
    pub returned: &'static str,
    pub loop_body: &'static str,
}

pub const C_HEADER: &str = include_str!("runtime/trace.h");
pub const C_RUNTIME: &str = include_str!("runtime/trace.c");
pub const JAVA_RUNTIME: &str = include_str!("runtime/Trace.java");
pub const PYTHON_RUNTIME: &str = include_str!("runtime/grader_trace.py");
pub const RUST_RUNTIME: &str = include_str!("runtime/trace.rs");

const C: Templates = Templates {
    access: [
        "GRADER_ONE($s, $m, ($b), ($i))",
        "GRADER_TWO($s, $m, ($b), ($i), ($j))",
    ],
    write: Some([
        "{ GRADER_ONE($s, 1, ($b), ($i)) $o $v; GRADER_WROTE($s, ($b)[grader_row($s)]); }",
        "{ GRADER_TWO($s, 1, ($b), ($i), ($j)) $o $v; \
         GRADER_WROTE($s, ($b)[grader_row($s)][grader_column($s)]); }",
    ]),
    added: "grader::added($s, $b, $v)",
    function_body: "{ $p GRADER_CALL($s); $v }",
    parameter: "GRADER_ARGUMENT($v); ",
    returned: "grader_returned($s, ($v))",
    loop_body: "{ grader_turn(); $v }",
};

/// The template for C++'s `path.push_back({x, y})` and `path.emplace_back(x, y)`. `$v` is the whole
/// call.
pub const CPP_ADDED_PAIR: &str = "(grader_added($s, (long)($b).size(), 2, ($i), ($j)), $v)";
/// The template for the body of a C or C++ function that should return a value. It reports an event
/// if the function reaches its end without a `return`.
pub const C_MISSING_RETURN: &str = "{ $v return grader_missing_return($s); }";

const JAVA: Templates = Templates {
    access: [
        "gradertrace.Trace.read($s, $b[gradertrace.Trace.only($s, $m, $b, $i)])",
        "gradertrace.Trace.read($s, \
         $b[gradertrace.Trace.first($s, $m, $b, $i)][gradertrace.Trace.second($s, $j)])",
    ],
    write: Some([
        "{ gradertrace.Trace.only($s, 1, $b, $i); \
         if (gradertrace.Trace.isInside($s)) $b[gradertrace.Trace.row($s)] $o $v; \
         else gradertrace.Trace.ignore($v); gradertrace.Trace.wrote($s); }",
        "{ gradertrace.Trace.first($s, 1, $b, $i); gradertrace.Trace.second($s, $j); \
         if (gradertrace.Trace.isInside($s)) \
         $b[gradertrace.Trace.row($s)][gradertrace.Trace.column($s)] $o $v; \
         else gradertrace.Trace.ignore($v); gradertrace.Trace.wrote($s); }",
    ]),
    added: "gradertrace.Trace.added($s, $b, $v)",
    function_body: "{ gradertrace.Trace.call($s, new Object[] { $p }); \
        try $v finally { gradertrace.Trace.leave($s); } }",
    parameter: "$v, ",
    returned: "gradertrace.Trace.returned($s, $v)",
    loop_body: "{ gradertrace.Trace.turn(); $v }",
};

/// The templates for Python. The rewriter adds the surrounding indentation after each line break.
const PYTHON: Templates = Templates {
    access: [
        "__import__('grader_trace').Cells($s, $m, $b)[$i]",
        "__import__('grader_trace').Cells($s, $m, $b, ($i))[$j]",
    ],
    write: None,
    added: "__import__('grader_trace').added($s, $b, $v)",
    function_body: "@__import__('grader_trace').function($s)\n$v",
    parameter: "",
    returned: "__import__('grader_trace').returned($s, ($v))",
    loop_body: "__import__('grader_trace').turn()\n$v",
};

const RUST: Templates = Templates {
    access: [
        "(*crate::grader_trace::read_one($s, $m, &$b[..], $i))",
        "(*crate::grader_trace::read_two($s, $m, &$b[..], $i, $j))",
    ],
    write: Some([
        "{ let (grader_value, grader_i) = ($v, $i); \
         crate::grader_trace::write_one($s, &mut $b[..], grader_i, |cell| *cell $o grader_value) }",
        "{ let (grader_value, grader_i, grader_j) = ($v, $i, $j); \
         crate::grader_trace::write_two($s, &mut $b[..], grader_i, grader_j, \
         |cell| *cell $o grader_value) }",
    ]),
    added: "crate::grader_trace::added($s, $b.len(), $v)",
    function_body: "{ let _grader_call = crate::grader_trace::CallGuard::new($s, &[$p]); $v }",
    parameter: "crate::grader_trace::numbers_in(&$v), ",
    returned: "crate::grader_trace::returned($s, $v)",
    loop_body: "{ crate::grader_trace::turn(); $v }",
};

pub fn of(family: Family) -> &'static Templates {
    match family {
        Family::C => &C,
        Family::Java => &JAVA,
        Family::Python => &PYTHON,
        Family::Rust => &RUST,
    }
}

/// Returns `template` with its placeholders replaced by `site` and `pieces`. It makes a single
/// pass, so a `$` in the student's code is not mistaken for a placeholder.
pub fn fill(template: &str, site: usize, pieces: &[(char, &str)]) -> String {
    let mut parts = template.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (blank, rest) = part.split_at(1);
        match pieces.iter().find(|(name, _)| blank.starts_with(*name)) {
            Some((_, piece)) => filled += piece,
            None if blank == "s" => filled += &site.to_string(),
            None => {}
        }
        filled += rest;
    }
    filled
}
