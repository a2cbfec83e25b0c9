//! Joins the units (the `.cpp` files) of a C++ program into one, which compiles in about half the
//! time.
//!
//! Joining can make names in two files clash, and it can hide a missing `#include`. So it is used
//! only for the grader's edited or instrumented copies of a program. If a joined copy does not
//! compile, it is compiled again as separate files.

use crate::build::sources::Sources;
use crate::source::{Family, GRADER_FOLDER, Node, Source, is_header, words};

/// The first lines of every joined file. They are always the same, so that one precompiled header
/// can replace them all.
pub const COMMON_HEADERS: &str = "#include <iostream>\n#include <iomanip>\n#include <vector>\n";

/// Whether it is safe to join the source files. It is not safe if a header declares a non-constant
/// `static` variable: each source file has its own copy of that variable, and after joining they
/// would share one.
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

/// Replaces the list of files to compile with one new file that includes them all.
pub fn join_units(sources: &mut Sources) {
    // A header with no include guard would be included several times in the joined file, so give
    // every header a guard.
    for header in sources
        .files
        .iter_mut()
        .filter(|file| is_header(&file.path))
    {
        header.append("#pragma once");
    }
    let includes = (sources.units.iter()).map(|unit| format!("#include \"{unit}\"\n"));
    // The joined file is in the top folder, so that the compiler's messages name the student's
    // files by their usual paths.
    let path = format!("{GRADER_FOLDER}-joined.cpp");
    let text = String::from_iter([COMMON_HEADERS.to_owned()].into_iter().chain(includes));
    sources.files.push(Source::new(&path, text));
    sources.units = vec![path];
    sources.needed_units.clear();
}
