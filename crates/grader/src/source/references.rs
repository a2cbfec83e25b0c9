//! The other files that a source names.

use std::ops::Range;

use super::family::is_manifest;
use super::file::Source;
use super::syntax::Node;
use crate::text::{SourceFile, pattern};

// A manifest that does not parse still names its files.
pattern!(PATH_KEY = r#"path\s*=\s*"([^"\n]*)""#);

/// One `#include` line.
#[derive(Clone, Debug)]
pub struct Include {
    /// Where the name is, with its quotes or brackets.
    pub place: Range<usize>,
    /// The name between them.
    pub typed: String,
    pub is_quoted: bool,
}

impl Include {
    /// With `/` between its folders, however Windows let it be typed.
    pub fn path(&self) -> String {
        self.typed.replace("\\\\", "/").replace('\\', "/")
    }
}

/// The `#include` lines that are not inside a comment.
pub fn includes(source: &Source) -> Vec<Include> {
    let directives = source.root().find(&["#include", "preproc_directive"]);
    directives
        .filter(|directive| directive.text().ends_with("include"))
        .filter_map(|directive| include_after(source.text(), directive.range().end))
        .collect()
}

/// A header's name is no string: `"lib\util.h"` has no escape in it.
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

/// The names of the files that `mod` lines ask for.
pub fn rust_modules(source: &Source) -> Vec<String> {
    let modules = source.root().find(&["mod_item"]);
    modules
        .filter(|module| module.child("body").is_none())
        .filter_map(|module| Some(format!("{}.rs", module.child("name")?.text())))
        .collect()
}

/// Every name in an `import`, any of which may be a module.
pub fn python_imports(source: &Source) -> impl Iterator<Item = &str> {
    let imports = source
        .root()
        .find(&["import_statement", "import_from_statement"]);
    imports.flat_map(|import| import.find(&["identifier"]).map(Node::text))
}

/// The paths that a file of any kind names: in `#include` and `mod` lines, or as a `path`.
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

/// The offset of the first thing in a C or C++ file that is not an `#include`. Code that the grader adds
/// goes here, because GCC uses a precompiled header only before any code.
pub fn after_first_includes(source: &Source) -> usize {
    let mut top_level = source.root().parts();
    let code = top_level.find(|node| !node.is(&["preproc_include"]));
    code.map_or(source.text().len(), |node| node.range().start)
}
