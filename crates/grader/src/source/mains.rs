//! Finds the `main` function in a C, C++, Java or Rust file. The grader uses this to choose a
//! submission's main file, and to edit a `main` that is not standard.

use std::ops::Range;

use super::family::Family;
use super::file::Source;
use super::java;
use super::syntax::Node;

/// A `main` function in a C or C++ file. The ranges are byte offsets in that file.
pub struct CMain {
    pub whole: Range<usize>,
    pub name: Range<usize>,
    /// The return type, or `None` if the student wrote none.
    pub returns: Option<String>,
    pub takes_arguments: bool,
}

pub fn has_main(source: &Source, family: Option<Family>) -> bool {
    match family {
        Some(Family::C) => !c_mains(source).is_empty(),
        Some(Family::Rust) => !rust_mains(source).is_empty(),
        Some(Family::Java) => java::main(source).is_some(),
        Some(Family::Python) | None => false,
    }
}

/// Returns each `main` that a C or C++ file defines. There may be several, of which `#ifdef` keeps
/// only one.
pub fn c_mains(source: &Source) -> Vec<CMain> {
    let is_scope = |node: Node| node.is(&["field_declaration_list", "namespace_definition"]);
    let names = source.root().down_to(is_scope);
    names
        .filter(|name| name.is_name() && ["main", "_tmain"].contains(&name.text()))
        .filter_map(|name| c_main(source, name))
        .collect()
}

/// Returns the `main` that is defined at `name`, or `None` if `name` is only a call, a prototype or
/// a method. It reads the text around the name, because the syntax tree can be wrong for code that
/// compiles: the grammars do not allow a `main` with no return type, and a loop written as a macro
/// may not parse.
fn c_main(source: &Source, name: Node) -> Option<CMain> {
    let head = name.parent()?;
    let after = source.code()[name.range().end..].trim_start();
    let (parameters, rest) = after.strip_prefix('(')?.split_once(')')?;
    let opening = rest.find(['{', '}', ';', '(', ')'])?;
    if head.is(&["qualified_identifier"]) || !rest[opening..].starts_with('{') {
        return None;
    }
    let definition = head.parent().filter(|_| head.is(&["function_declarator"]));
    let returns = definition.and_then(|definition| definition.child("type"));
    let start = returns.unwrap_or(name).range().start;
    let body = source.code().len() - rest.len() + opening;
    Some(CMain {
        whole: start..end_of_block(source.code(), body),
        name: name.range(),
        returns: returns.map(|word| word.text().to_owned()),
        takes_arguments: parameters.contains(','),
    })
}

fn end_of_block(code: &str, opening: usize) -> usize {
    let mut depth = 0;
    let closing = code[opening..].find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    });
    closing.map_or(code.len(), |at| opening + at + 1)
}

/// Returns the byte range of the name of each top-level `fn main`.
pub fn rust_mains(source: &Source) -> Vec<Range<usize>> {
    let is_scope = |node: Node| node.is(&["block", "declaration_list"]);
    let items = source.root().down_to(is_scope);
    items
        .filter(|item| item.is(&["function_item"]))
        .filter_map(|function| function.child("name"))
        .filter(|name| name.text() == "main")
        .map(Node::range)
        .collect()
}
