//! Parses source text with the tree-sitter grammar for its language. Both the input size and the
//! number of parser steps are limited, so that a huge or hostile file cannot stall the grader.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::family::Family;
use crate::text::{path, pattern};

pattern!(NEW_POINTERS = r"\bnew\s+[\w:<> ]{1,80}?(\*+)\s*\[");

/// The most bytes of a file that are parsed. This is about ten thousand lines.
pub const MOST_BYTES: usize = 400_000;
/// The number of progress reports after which parsing is abandoned. The parser reports every
/// hundred steps, and dense code takes a few steps for each byte. The limit counts steps and not
/// time, so that a file parses the same way on every computer.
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

/// The tree-sitter grammars, in the same order as the variants of [`Grammar`].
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
    /// Chooses the grammar from a file's extension. Headers and unknown extensions use the C++
    /// grammar, which also parses most C.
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

    /// Parses the first [`MOST_BYTES`] of `text`. Returns `None` if that takes too many steps.
    pub fn parse(self, text: &str) -> Option<Tree> {
        let mut bytes = text.as_bytes()[..text.floor_char_boundary(MOST_BYTES)].to_vec();
        // The C++ grammar cannot parse `new int*[rows]`, so replace the stars with spaces.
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
