//! The classes in a Java file.

use super::file::{Source, words};
use crate::text::{path, pattern};

pattern!(MAIN = r"\bvoid\s+main\s*\(");
pattern!(PACKAGE = r"\bpackage\s+([^\s;]+)\s*;");
pattern!(TYPE = r"\b(public\s+(?:[a-z]+\s+)*?)?(?:class|interface|enum|record)\s+([^\s<({]+)");

pub(super) fn main_offset(source: &Source) -> Option<usize> {
    MAIN.find(source.code()).map(|found| found.start())
}

/// The types that the file declares at its top level.
pub fn types(source: &Source) -> Vec<&str> {
    let declared = source.at_top_level(&TYPE).into_iter();
    declared
        .filter_map(|found| Some(found.get(2)?.as_str()))
        .collect()
}

/// The class that the file must be named for. Beside a `main` that is in no class, every type is
/// a member of the file's own.
pub fn public_class(source: &Source) -> Option<String> {
    if !source.at_top_level(&MAIN).is_empty() {
        return None;
    }
    let mut declared = source.at_top_level(&TYPE).into_iter();
    let class = declared.find(|found| found.get(1).is_some())?[2].to_owned();
    let is_a_name = words(&class).eq([class.as_str()]);
    is_a_name.then_some(class)
}

/// The full name of the class that holds `main`.
pub fn main_class(source: &Source) -> String {
    let main = main_offset(source).unwrap_or(0);
    let mut around = Vec::new();
    for found in TYPE.captures_iter(source.code()) {
        let start = found.get_match().start();
        if start < main && source.end_of_block(start).is_none_or(|end| end > main) {
            around.push(found[2].to_owned());
        }
    }
    let class = if around.is_empty() {
        path::stem(&source.path).into()
    } else {
        around.join("$")
    };
    match PACKAGE.captures(source.code()) {
        Some(package) => format!("{}.{class}", &package[1]),
        None => class,
    }
}
