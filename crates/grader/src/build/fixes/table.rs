//! Reads `fixes.toml`, the table that leads from a compiler's error to a fix.
//!
//! The table is part of the grader, and tests run the example of each entry. So a mistake in it is
//! a bug, and not bad input.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::source::Grammar;
use crate::text::LazyPattern;

pub static FIX_TABLE: LazyLock<FixTable> =
    LazyLock::new(|| toml::from_str(include_str!("fixes.toml")).expect("the fixes are valid"));

static STAND_INS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/build/fixes/stand_ins");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixTable {
    #[serde(rename = "fix")]
    pub fixes: Vec<Fix>,
    #[serde(rename = "stand_in")]
    pub stand_ins: Vec<StandIn>,
}

#[derive(Deserialize)]
pub struct Fix {
    pub id: String,
    pub languages: Vec<Grammar>,
    /// What the compiler's error must say. The first group that matches is the `{name}` of a free fix.
    pub error: LazyPattern,
    #[serde(flatten)]
    pub cost: Cost,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    /// Another compiler accepts the code. The build makes the fix, and the student loses nothing.
    Free(FreeFix),
    /// The code is wrong everywhere. The search for a repair tries the fix, which earns a share of the mark.
    Charged(ChargedFix),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreeFix {
    pub action: FixAction,
    /// What the student is told.
    pub note: Option<String>,
    /// Whole programs that need the fix with some compiler, and that end with status 0 once they have it.
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixAction {
    /// Includes the standard header that declares the name.
    StandardHeader,
    /// Includes these files of `stand_ins`.
    Include(Vec<String>),
    /// Gives the compiler one more option.
    Option(String),
    /// Adds `_` to the name throughout the student's files, if it is one of these names.
    Rename(Vec<String>),
    /// Replaces the first match of a regular expression on the line of the error.
    Replace([String; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChargedFix {
    pub find: LazyPattern,
    /// Each of these is tried in place of what was found.
    pub replace: Vec<String>,
    /// Fixes with a low rank are tried first.
    pub rank: u8,
    /// Whether the fix changes a declaration, and not only punctuation.
    #[serde(default)]
    pub is_declaration: bool,
    /// Code with the mistake, and the same code without it.
    pub example: [String; 2],
}

/// A file that takes the place of headers that only some compilers have.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIn {
    pub headers: Vec<String>,
    pub file: String,
    /// Whether the file is used even where the compiler has the real header.
    #[serde(default)]
    pub comes_first: bool,
}

/// The text of a file in `stand_ins`.
pub fn stand_in_text(name: &str) -> &'static str {
    let file = STAND_INS.get_file(name);
    file.and_then(|file| file.contents_utf8())
        .expect("the table names a file that exists")
}
