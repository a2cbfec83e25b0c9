//! Joins the units of a C++ program into one, which compiles in about half the time.
//!
//! Joining can make two files' names clash, and it can hide a missing `#include`. So only the grader's own
//! copies are built in this way, and each is built again as it was written if the joining breaks it.

use crate::build::sources::Sources;
use crate::source::{Family, Node, OURS, Source, is_header, words};

/// The joined unit begins with these headers, so that one precompiled header can stand for them all.
pub const COMMON_HEADERS: &str = "#include <iostream>\n#include <iomanip>\n#include <vector>\n";

/// A `static` variable in a header is a separate variable in each unit, and joining would make it one.
pub fn can_join_units(sources: &Sources) -> bool {
    let is_a_static_variable = |node: Node| {
        let head = Vec::from_iter(words(
            node.text().split(['=', '(']).next().unwrap_or_default(),
        ));
        node.is(&["declaration"])
            && head.contains(&"static")
            && !head.iter().any(|word| word.starts_with("const"))
            && !node.ancestors().any(|up| up.is(&["compound_statement"]))
    };
    let mut headers = sources
        .own_in_use(Family::C)
        .filter(|file| !sources.units.contains(&file.path));
    !headers.any(|header| header.root().all().any(is_a_static_variable))
}

pub fn join_units(sources: &mut Sources) {
    // A header with no include guard is read once in each unit, and so once in the joined unit.
    for header in sources
        .files
        .iter_mut()
        .filter(|file| is_header(&file.path))
    {
        header.append("#pragma once");
    }
    let includes = (sources.units.iter()).map(|unit| format!("#include \"{unit}\"\n"));
    // It lies beside the student's files, so that the compiler names them by their own paths.
    let path = format!("{OURS}-joined.cpp");
    let text = String::from_iter([COMMON_HEADERS.to_owned()].into_iter().chain(includes));
    sources.files.push(Source::new(&path, text));
    sources.units = vec![path];
    sources.needed_units.clear();
}
