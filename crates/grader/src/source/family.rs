//! The families of languages whose rules the grader knows, and their special files.

use serde::{Deserialize, Serialize};

use crate::text::path;

const HEADERS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp"];
const MANIFESTS: [&str; 2] = ["Cargo.toml", "Cargo.lock"];
/// Standard headers that a student's file may be named after, and that `<...>` means all the same.
const STANDARD: [&str; 8] = [
    "math.h", "string.h", "time.h", "stdio.h", "stdlib.h", "limits.h", "assert.h", "memory.h",
];

/// Whose rules say which files make up a program. With no family, all of them do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// C and C++.
    C,
    Rust,
    Java,
    Python,
}

/// Whether a file is one that C and C++ only ever include.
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
