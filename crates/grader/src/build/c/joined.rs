//! Joins the units of a C++ program into one, which compiles in about half the time.
//!
//! Joining can make two files' names clash, and it can hide a missing `#include`. So only the traced
//! copy is built in this way, and that copy is built again as it was written if this build fails.

use crate::build::sources::Sources;
use crate::source::{OURS, Source};

/// The joined unit begins with these headers, so that one precompiled header can stand for them all.
pub const COMMON_HEADERS: &str = "#include <iostream>\n#include <iomanip>\n#include <vector>\n";

pub fn join_units(sources: &mut Sources) {
    let includes = (sources.units.iter()).map(|unit| format!("#include \"../{unit}\"\n"));
    let path = format!("{OURS}/joined.cpp");
    let text = String::from_iter([COMMON_HEADERS.to_owned()].into_iter().chain(includes));
    sources.files.push(Source::new(&path, text));
    sources.units = vec![path];
    sources.needed_units.clear();
}
