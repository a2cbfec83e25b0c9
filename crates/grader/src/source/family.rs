//! Defines the language families that the grader has built-in rules for. It also recognises their
//! special files: C and C++ headers, and Cargo manifests.

use serde::{Deserialize, Serialize};

use crate::text::path;

const HEADERS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp"];
const MANIFESTS: [&str; 2] = ["Cargo.toml", "Cargo.lock"];
/// The standard headers whose names a student might also give to a file. `#include <math.h>` still
/// means the standard header in that case.
const STANDARD: [&str; 8] = [
    "math.h", "string.h", "time.h", "stdio.h", "stdlib.h", "limits.h", "assert.h", "memory.h",
];

/// A group of languages with the same rules for which files make up a program. If a language has no
/// family, all of a submission's source files are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// C and C++.
    C,
    Rust,
    Java,
    Python,
}

/// Whether `path` has the extension of a C or C++ header, which is included and never compiled by
/// itself.
pub fn is_header(path: &str) -> bool {
    path::has_extension(path, &HEADERS)
}

pub fn is_standard_header(name: &str) -> bool {
    STANDARD
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_manifest(path: &str) -> bool {
    MANIFESTS.iter().any(|known| path::same_name(known, path))
}
