//! Turns on a few extra GCC and clang warnings that often point to a beginner's bug. They are shown
//! only if the program fails a test case, because correct programs can trigger them too.

use super::diagnostics::{Diagnostic, Diagnostics};
use super::template::Template;

/// The names of the extra warnings, without `-W`. The comments give examples of what they find.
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

/// Warnings about unused variables, which are mostly harmless. They are shown only if the same line
/// also has a `shadow` warning, as `int m_rows = rows;` in a constructor does.
const UNUSED: [&str; 2] = ["unused-variable", "unused-but-set-variable"];
const SHADOW: &str = "shadow";

/// Phrases in warnings that the same flags turn on, but that are only advice on style.
const HARMLESS: [&str; 2] = ["within '||'", "ambiguous 'else'"];

/// Returns the flags that turn on the extra warnings. Returns no flags if the assignment's command
/// already has `-Wall` or `-Werror`.
pub fn flags(command: &Template) -> Vec<String> {
    if ["-Wall", "-Werror"]
        .iter()
        .any(|flag| command.mentions(flag))
    {
        return Vec::new();
    }
    names().map(|name| format!("-W{name}")).collect()
}

/// Whether `warning` is one of the extra warnings that [`flags`] turns on.
pub fn is_extra(warning: &Diagnostic) -> bool {
    // The flags also turn on related warnings, such as `-Wdangling-else` and `-Wshadow=local`.
    let others = [
        "dangling-else",
        "logical-op-parentheses",
        "logical-not-parentheses",
        "unused-comparison",
    ];
    names().chain(others).any(|name| is(warning, name))
}

/// Whether an extra warning is likely to point to a bug, and so is worth showing.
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
