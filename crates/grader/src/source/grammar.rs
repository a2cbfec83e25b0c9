//! The languages that can be parsed, and parsing within bounds.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::family::Family;
use crate::text::{path, pattern};

pattern!(NEW_POINTERS = r"\bnew\s+[\w:<> ]{1,80}?(\*+)\s*\[");

/// Ten thousand lines or so. Only this much of a file is parsed.
pub const MOST_BYTES: usize = 400_000;
/// The parser reports after every hundred steps, and dense code takes a few steps for each byte.
/// Steps are counted, and not time, so that a file parses alike on every machine.
const MOST_REPORTS: usize = 6 * MOST_BYTES / 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grammar {
    C,
    Cpp,
    Rust,
    Java,
    Python,
}

/// In the order of the variants.
static LANGUAGES: LazyLock<[Language; 5]> = LazyLock::new(|| {
    [
        tree_sitter_c::LANGUAGE,
        tree_sitter_cpp::LANGUAGE,
        tree_sitter_rust::LANGUAGE,
        tree_sitter_java::LANGUAGE,
        tree_sitter_python::LANGUAGE,
    ]
    .map(Language::new)
});

impl Grammar {
    /// By a file's ending. Headers and unknown endings are read as C++, which takes most C too.
    pub fn of(path: &str) -> Self {
        match path::extension(path).to_lowercase().as_str() {
            "c" => Self::C,
            "rs" => Self::Rust,
            "java" => Self::Java,
            "py" => Self::Python,
            _ => Self::Cpp,
        }
    }

    pub fn family(self) -> Family {
        match self {
            Self::C | Self::Cpp => Family::C,
            Self::Rust => Family::Rust,
            Self::Java => Family::Java,
            Self::Python => Family::Python,
        }
    }

    pub fn language(self) -> &'static Language {
        &LANGUAGES[self as usize]
    }

    /// The tree of the first [`MOST_BYTES`], unless that takes too many steps.
    pub fn parse(self, text: &str) -> Option<Tree> {
        let mut bytes = text.as_bytes()[..text.floor_char_boundary(MOST_BYTES)].to_vec();
        // The C++ grammar cannot parse `new int*[rows]`, so the stars are hidden from it.
        for stars in NEW_POINTERS
            .captures_iter(text)
            .filter_map(|found| found.get(1))
            .filter(|_| self == Self::Cpp)
        {
            bytes.get_mut(stars.range()).unwrap_or_default().fill(b' ');
        }
        let mut parser = Parser::new();
        parser.set_language(self.language()).ok()?;
        let mut reports = 0;
        let mut count = |_: &ParseState| {
            reports += 1;
            match reports {
                ..MOST_REPORTS => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        };
        let options = ParseOptions::new().progress_callback(&mut count);
        let mut read = |at: usize, _| bytes.get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}
