//! Finds a variable or function that a header defines, but that C++ allows to be defined only once
//! in a program.
//!
//! Part 2 of the coursework includes the class's header in two source files. Such a definition then
//! exists twice, and the program does not link.

use crate::source::file::Source;
use crate::source::syntax::Node;

/// The keywords that make it legal to define something in a header.
const ALLOWING_WORDS: [&str; 3] = ["static", "inline", "constexpr"];

#[derive(Clone, Debug)]
pub struct HeaderDefinition {
    pub name: String,
    pub file: String,
    pub line: usize,
}

pub(super) fn first_definition(header: &Source) -> Option<HeaderDefinition> {
    let is_closed = |node: Node| {
        let is_unnamed_namespace =
            node.is(&["namespace_definition"]) && node.child("name").is_none();
        is_unnamed_namespace
            || node.is(&[
                "field_declaration_list",
                "compound_statement",
                "template_declaration",
                "ERROR",
            ])
    };
    let name = header.root().down_to(is_closed).find_map(defined_name)?;
    Some(HeaderDefinition {
        name: name.text().into(),
        file: header.path.clone(),
        line: name.line(),
    })
}

fn defined_name(node: Node<'_>) -> Option<Node<'_>> {
    let has = |word: &str| node.children().any(|part| part.text() == word);
    if !node.is(&["declaration", "function_definition"]) || ALLOWING_WORDS.into_iter().any(has) {
        return None;
    }
    let declarator = node.child("declarator")?;
    let name = declarator.declared();
    if node.is(&["function_definition"]) {
        return Some(name);
    }
    let has_value = declarator.is(&["init_declarator"]);
    let shape = declarator.text().split(['=', '{']).next()?;
    // A constant is allowed, because each file gets its own copy. That does not apply to a class's
    // member or to an `extern` constant.
    let is_constant = shape.contains("const") || (has("const") && !shape.contains('*'));
    let is_own_copy = is_constant && !has("extern") && !shape.contains("::");
    let is_declaration = !has_value && (has("extern") || shape.contains('('));
    (!is_own_copy && !is_declaration).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_definition_that_the_linker_would_find_twice_is_named() {
        let allowed = "const int MAX = 15; extern int count; static int calls; int f(int);
            const char *const NAME = \"a\"; inline int g() { int local = 0; return local; }
            class B { int m; int h() { return 1; } }; template <class T> T id(T t) { return t; }
            namespace { int hidden; } const Move MOVES[2] = {Move(1, 2), Move(2, 1)};";
        let name = |more: &str| {
            let header = Source::new("b.h", format!("#ifndef B\n{allowed}\n{more}\n#endif\n"));
            first_definition(&header).map(|found| found.name)
        };
        assert_eq!(name(""), None);
        for (code, defined) in [
            ("int made = 0;", "made"),
            ("Move moves[8];", "moves"),
            ("const char *title = \"a\";", "title"),
            ("const int B::SIDE = 15;", "B::SIDE"),
            ("namespace n { int B::rows() { return 1; } }", "B::rows"),
        ] {
            assert_eq!(name(code).as_deref(), Some(defined));
        }
    }
}
