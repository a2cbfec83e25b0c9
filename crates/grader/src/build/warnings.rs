//! The few further warnings of GCC and clang that often name a beginner's slip. They are shown only
//! beside a failure, since a right program may set them off too.

use super::diagnostics::{Diagnostic, Diagnostics};
use super::template::Template;

/// As they follow `-W`, with an example of what each finds.
const BUG_WARNINGS: [&str; 9] = [
    // `for (...; i + 1)`, `board[y][x] == 0;`
    "unused-value",
    // `if (x = 0)`, `0 <= x < 8`
    "parentheses",
    // `if (solved);`
    "empty-body",
    "misleading-indentation",
    // `count = count++`
    "sequence-point",
    // `unsigned y; y >= 0`
    "type-limits",
    // `x == x`
    "tautological-compare",
    // `rows = m_rows`
    "unused-but-set-parameter",
    // `if (isComplete)`
    "address",
];

/// Alone these are mostly harmless. Together they are `int m_rows = rows;` in a constructor.
const UNUSED: [&str; 2] = ["unused-variable", "unused-but-set-variable"];
const SHADOW: &str = "shadow";

/// Advice on style, under the same names.
const HARMLESS: [&str; 2] = ["within '||'", "ambiguous 'else'"];

/// None, if the assignment has its own ideas on warnings.
pub fn flags(command: &Template) -> Vec<String> {
    if ["-Wall", "-Werror"]
        .iter()
        .any(|flag| command.mentions(flag))
    {
        return Vec::new();
    }
    names().map(|name| format!("-W{name}")).collect()
}

/// Whether it is only because of `flags` that the compiler gave a warning.
pub fn is_extra(warning: &Diagnostic) -> bool {
    // Each flag turns on others, such as `-Wdangling-else` and `-Wshadow=local`.
    let others = [
        "dangling-else",
        "logical-op-parentheses",
        "logical-not-parentheses",
        "unused-comparison",
    ];
    names().chain(others).any(|name| is(warning, name))
}

pub fn suggests_a_bug(warning: &Diagnostic, diagnostics: &Diagnostics) -> bool {
    if UNUSED.iter().any(|name| is(warning, name)) {
        let mut all = diagnostics.own_warnings();
        return all.any(|other| is(other, SHADOW) && other.place == warning.place);
    }
    !is(warning, SHADOW) && !HARMLESS.iter().any(|words| warning.message.contains(words))
}

fn names() -> impl Iterator<Item = &'static str> {
    BUG_WARNINGS.into_iter().chain(UNUSED).chain([SHADOW])
}

fn is(warning: &Diagnostic, name: &str) -> bool {
    warning.message.contains(&format!("[-W{name}"))
}
