//! The other files that a source names.

use std::ops::Range;

use super::family::is_manifest;
use super::file::{Source, words};
use crate::text::{SourceFile, pattern};

pattern!(INCLUDE = r#"(?m)^[ \t]*(#)[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)"#);
pattern!(MODULE = r"\bmod\s+([A-Za-z0-9_]+)\s*;");
pattern!(IMPORT = r"(?m)^[ \t]*(?:from|import)[ \t][^#\n]*");
pattern!(PATH_KEY = r#"path\s*=\s*"([^"\n]*)""#);
pattern!(PATH_ATTRIBUTE = r#"(?m)^[ \t]*#\[path\s*=\s*"([^"\n]*)""#);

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
    let mut includes = Vec::new();
    for found in INCLUDE.captures_iter(source.text()) {
        if let (Some(hash), Some(name)) = (found.get(1), found.get(2))
            && source.code()[hash.range()] == *"#"
        {
            includes.push(Include {
                place: name.range(),
                typed: name.as_str()[1..name.len() - 1].to_owned(),
                is_quoted: name.as_str().starts_with('"'),
            });
        }
    }
    includes
}

/// The names of the files that `mod` lines ask for.
pub fn rust_modules(source: &Source) -> Vec<String> {
    let declared = MODULE.captures_iter(source.code());
    declared.map(|found| format!("{}.rs", &found[1])).collect()
}

/// Every word on an `import` line, any of which may be a module.
pub fn python_imports(source: &Source) -> impl Iterator<Item = &str> {
    IMPORT
        .find_iter(source.text())
        .flat_map(|line| words(line.as_str()))
}

/// The paths that a file of any kind names: in `#include` and `mod` lines, or as a `path`.
pub fn references(file: &SourceFile) -> Vec<String> {
    let source = Source::read(file);
    let paths = if is_manifest(&file.path) {
        &PATH_KEY
    } else {
        &PATH_ATTRIBUTE
    };
    let mut named: Vec<String> = includes(&source).iter().map(Include::path).collect();
    named.extend(rust_modules(&source));
    named.extend(
        paths
            .captures_iter(source.text())
            .map(|found| found[1].to_owned()),
    );
    named
}
