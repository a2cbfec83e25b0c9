//! Reads `fixes.toml`, the table that maps a compiler's error to a fix.
//!
//! The table is compiled into the grader, and tests run each entry's example. So a mistake in the
//! table is a bug in the grader, and causes a panic.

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
    /// The pattern that the compiler's error must match. In a free fix, `{name}` stands for the
    /// first capture group that matched.
    pub error: LazyPattern,
    #[serde(flatten)]
    pub cost: FixCost,
}

/// Whether a fix costs the student marks.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixCost {
    /// Some other compiler accepts the code. The build applies the fix, and the student loses no
    /// marks.
    Free(FreeFix),
    /// No compiler accepts the code. The `repair` module tries the fix, and if it works the student
    /// gets only part of the marks.
    Charged(ChargedFix),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreeFix {
    pub action: FixAction,
    /// The message for the student. It may use `{name}` and `{file}`.
    pub note: Option<String>,
    /// Programs for testing the fix. Each needs the fix with some compiler, and exits with code 0
    /// once it is fixed.
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixAction {
    /// Includes the standard header that declares the name.
    StandardHeader,
    /// Includes these files from the `stand_ins` folder.
    Include(Vec<String>),
    /// Passes this extra option to the compiler.
    Option(String),
    /// Adds `_` to the name from the error throughout the student's files, but only if that name is
    /// in this list.
    Rename(Vec<String>),
    /// On the line with the error, replaces the first match of a regular expression (the first
    /// string) with the second string.
    Replace([String; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChargedFix {
    pub find: LazyPattern,
    /// The replacements to try, one at a time, for the text that `find` matched.
    pub replace: Vec<String>,
    /// The priority of the fix. Fixes with a lower rank are tried first.
    pub rank: u8,
    /// Whether the fix changes a declaration, and not only punctuation.
    #[serde(default)]
    pub is_declaration: bool,
    /// An example for the tests: code with the mistake, and then the same code after the fix.
    pub example: [String; 2],
}

/// A header file of the grader's that replaces non-standard headers, such as `<conio.h>`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIn {
    pub headers: Vec<String>,
    pub file: String,
    /// Whether the replacement is used even if the compiler has the real header.
    #[serde(default)]
    pub comes_first: bool,
}

/// Returns the contents of the file called `name` in the `stand_ins` folder.
pub fn stand_in_text(name: &str) -> &'static str {
    let file = STAND_INS.get_file(name);
    file.and_then(|file| file.contents_utf8())
        .expect("the table names a file that exists")
}
