//! Finds the classes and the `main` method in a Java file. The grader needs them to give the file
//! the name that `javac` requires, and to tell `java` which class to run.

use super::file::Source;
use super::syntax::Node;
use crate::text::path;

const TYPES: [&str; 4] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];

pub(super) fn main(source: &Source) -> Option<Node<'_>> {
    let mut methods = source.root().find(&["method_declaration"]);
    methods.find(|method| {
        name(*method) == Some("main") && method.child("type").map(Node::text) == Some("void")
    })
}

fn name(declaration: Node<'_>) -> Option<&str> {
    declaration.child("name").map(Node::text)
}

fn top_level_types(source: &Source) -> impl Iterator<Item = Node<'_>> {
    let outside = source.root().down_to(|node| node.is(&TYPES));
    outside.filter(|node| node.is(&TYPES))
}

/// Returns the names of the types that the file declares at its top level.
pub fn types(source: &Source) -> Vec<&str> {
    top_level_types(source).filter_map(name).collect()
}

/// Returns the names of the types that enclose `main`, outermost first, or `None` if the file has
/// no `main`.
fn around_main(source: &Source) -> Option<Vec<&str>> {
    let around = main(source)?.ancestors().filter(|node| node.is(&TYPES));
    let mut names: Vec<&str> = around.filter_map(name).collect();
    names.reverse();
    Some(names)
}

/// Returns the name of the public top-level type, which the file must be named after. Returns
/// `None` if there is no such type. It also returns `None` if `main` is outside every class,
/// because Java then treats every type as a member of an implicit class.
pub fn public_class(source: &Source) -> Option<String> {
    if around_main(source).is_some_and(|around| around.is_empty()) {
        return None;
    }
    let public = top_level_types(source).find(|class| {
        let mut modifiers = class.parts().filter(|part| part.is(&["modifiers"]));
        modifiers.any(|part| part.find(&["public"]).next().is_some())
    })?;
    name(public).map(String::from)
}

/// Returns the name to pass to `java`: the class that contains `main`, with its package. It falls
/// back to the file's name.
pub fn main_class(source: &Source) -> String {
    let class = match around_main(source) {
        Some(around) if !around.is_empty() => around.join("$"),
        _ => path::stem(&source.path).into(),
    };
    let package = source.root().find(&["package_declaration"]).next();
    match package.and_then(|package| package.parts().last()) {
        Some(package) => format!("{}.{class}", package.text()),
        None => class,
    }
}
