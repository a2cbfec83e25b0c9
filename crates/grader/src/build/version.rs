//! Reads the name and version of a compiler or interpreter from the output of its version command.
//! The grader uses them to choose compiler options, and to tell when code needs a newer compiler.

use std::fmt;

use crate::text::pattern;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolVersion {
    /// The tool's name: `GCC`, `clang`, `Apple clang`, `Java`, `Python` or `Rust`.
    pub tool: &'static str,
    /// The version number, such as `12.2.0`.
    pub number: String,
}

impl ToolVersion {
    /// Parses the output of a version command such as `g++ --version`. Returns `None` if the tool
    /// is not recognised.
    pub fn read(printed: &str) -> Option<Self> {
        pattern!(NUMBER = r"^[0-9]+(?:\.[0-9]+)*");
        let first_line = printed.lines().next()?;
        let after = |words: &str| Some(first_line.rsplit_once(words)?.1);
        // Identify the tool by its output and not by its file name, because macOS installs clang as
        // `g++`.
        let (tool, rest) = if printed.contains("Free Software Foundation") {
            ("GCC", after(") ")?)
        } else {
            [
                ("Apple clang", "Apple clang version "),
                ("clang", "clang version "),
                ("Java", "javac "),
                ("Python", "Python "),
                ("Rust", "rustc "),
            ]
            .into_iter()
            .find_map(|(tool, words)| Some((tool, after(words)?)))?
        };
        let number = NUMBER.find(rest)?.as_str().into();
        Some(Self { tool, number })
    }
}

/// Whether the version number `first` is lower than `second`. The parts are compared as numbers, so
/// `3.9` is older than `3.12`.
pub fn is_older(first: &str, second: &str) -> bool {
    let parts = |number: &str| -> Vec<u32> {
        (number.split('.').map_while(|part| part.parse().ok())).collect()
    };
    parts(first) < parts(second)
}

impl fmt::Display for ToolVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.tool, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tool_is_known_by_its_own_words() {
        const GNU: &str = "\nCopyright (C) 2022 Free Software Foundation, Inc.";
        for (printed, version) in [
            (
                &*format!("g++ (Debian 12.2.0-14) 12.2.0{GNU}"),
                "GCC 12.2.0",
            ),
            (
                &format!("g++ (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3){GNU}"),
                "GCC 14.2.1",
            ),
            (
                "Apple clang version 15.0.0 (clang-1500.3.9.4)",
                "Apple clang 15.0.0",
            ),
            ("Debian clang version 14.0.6", "clang 14.0.6"),
            ("javac 25", "Java 25"),
            ("Python 3.11.0rc1", "Python 3.11.0"),
            ("rustc 1.95.0 (59807616e 2026-04-14)", "Rust 1.95.0"),
        ] {
            assert_eq!(ToolVersion::read(printed).unwrap().to_string(), version);
        }
        assert_eq!(ToolVersion::read("ruby 3.1.2p20"), None);
    }

    #[test]
    fn versions_are_compared_as_numbers() {
        assert!(is_older("3.9.2", "3.12") && !is_older("3.9.2", "3.9"));
    }
}
