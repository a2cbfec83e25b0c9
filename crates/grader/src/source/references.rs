//! Finds the other files that a source file refers to, through `#include`, `mod` or `import`. The
//! grader follows these references to decide which files make up a program.

use std::ops::Range;

use super::family::is_manifest;
use super::file::Source;
use super::syntax::Node;
use crate::text::{SourceFile, pattern};

// Matches `path = "..."` in a `Cargo.toml`. A regular expression is used so that it also works on a
// manifest that is not valid TOML.
pattern!(PATH_KEY = r#"path\s*=\s*"([^"\n]*)""#);

/// One `#include` line.
#[derive(Clone, Debug)]
pub struct Include {
    /// The byte range of the header's name, including its quotes or angle brackets.
    pub place: Range<usize>,
    /// The header's name as the student typed it, without the quotes or angle brackets.
    pub typed: String,
    pub is_quoted: bool,
}

impl Include {
    /// Returns the header's name with `/` between its folders. Windows also allows `\` and `\\`
    /// there.
    pub fn path(&self) -> String {
        self.typed.replace("\\\\", "/").replace('\\', "/")
    }
}

/// Returns the file's `#include` lines, except for those inside comments.
pub fn includes(source: &Source) -> Vec<Include> {
    let directives = source.root().find(&["#include", "preproc_directive"]);
    directives
        .filter(|directive| directive.text().ends_with("include"))
        .filter_map(|directive| include_after(source.text(), directive.range().end))
        .collect()
}

/// Reads the header's name after an `#include`, or returns `None` if no name in quotes or angle
/// brackets follows. The name is not a string literal: `"lib\util.h"` has no escape sequence in it.
fn include_after(text: &str, directive_end: usize) -> Option<Include> {
    let rest = text[directive_end..].trim_start_matches([' ', '\t']);
    let is_quoted = rest.starts_with('"');
    let line = rest.strip_prefix(['"', '<'])?.lines().next()?;
    let (typed, _) = line.split_once(if is_quoted { '"' } else { '>' })?;
    let start = text.len() - rest.len();
    Some(Include {
        place: start..start + typed.len() + 2,
        typed: typed.into(),
        is_quoted,
    })
}

/// Returns the file names that `mod` declarations refer to, such as `board.rs` for `mod board;`.
pub fn rust_modules(source: &Source) -> Vec<String> {
    let modules = source.root().find(&["mod_item"]);
    modules
        .filter(|module| module.child("body").is_none())
        .filter_map(|module| Some(format!("{}.rs", module.child("name")?.text())))
        .collect()
}

/// Returns every name in the file's `import` statements. Any of them may be a module.
pub fn python_imports(source: &Source) -> impl Iterator<Item = &str> {
    let imports = source
        .root()
        .find(&["import_statement", "import_from_statement"]);
    imports.flat_map(|import| import.find(&["identifier"]).map(Node::text))
}

/// Returns the paths that a file refers to: in `#include` and `mod` lines, in Rust's `#[path]`
/// attributes, or in the `path` keys of a `Cargo.toml`.
pub fn references(file: &SourceFile) -> Vec<String> {
    let source = Source::read(file);
    if is_manifest(&file.path) {
        let keys = PATH_KEY.captures_iter(source.text());
        return keys.map(|found| found[1].to_owned()).collect();
    }
    let mut named: Vec<String> = includes(&source).iter().map(Include::path).collect();
    named.extend(rust_modules(&source));
    let attributes = source.root().find(&["attribute"]);
    let paths = attributes.filter(|attribute| attribute.text().starts_with("path"));
    named.extend(paths.filter_map(|path| Some(path.child("value")?.text().replace('"', ""))));
    named
}

/// Returns the byte offset of the first item in a C or C++ file that is not an `#include`. The
/// grader inserts its own code there, because GCC uses a precompiled header only if no code comes
/// before it.
pub fn after_first_includes(source: &Source) -> usize {
    let mut top_level = source.root().parts();
    let code = top_level.find(|node| !node.is(&["preproc_include"]));
    code.map_or(source.text().len(), |node| node.range().start)
}
