//! Finds code that needs a newer compiler or interpreter than some computers have.
//!
//! `newer_features.toml` lists such language features, each with the first version that supports
//! it. If compiling fails on a line that uses one, and the compiler here is older, the code may be
//! correct. The student is then told both versions. If the code compiles, `grader check` warns
//! about the features that a grading computer is likely to lack.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::diagnostics::{Diagnostics, SourceLine};
use super::sources::Sources;
use super::version::{ToolVersion, is_older};
use crate::source::{Grammar, Source};
use crate::text::LazyPattern;

static TABLE: LazyLock<FeatureTable> = LazyLock::new(|| {
    toml::from_str(include_str!("newer_features.toml")).expect("the features are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FeatureTable {
    /// For each tool, the oldest version that a grading computer is likely to have.
    common: BTreeMap<String, String>,
    #[serde(rename = "feature")]
    features: Vec<Feature>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Feature {
    language: Grammar,
    /// The feature's name, worded as the subject of "... needs GCC 13". `$1` stands for the first
    /// capture group of `find`.
    name: String,
    find: LazyPattern,
    /// A pattern that turns off the warning if any of the student's files matches it, because
    /// `find` may then have matched an older feature. For example, `removeLast()` is new on a Java
    /// `List` but old on a `Deque`.
    unless: Option<LazyPattern>,
    /// Whether `find` looks inside strings and comments too.
    #[serde(default)]
    reads_strings: bool,
    /// The first version of each tool that has the feature.
    needs: BTreeMap<String, String>,
    #[cfg_attr(not(test), expect(dead_code, reason = "only a test reads it"))]
    example: String,
}

/// A line that uses a feature, and the feature's name for the message.
struct FeatureUse {
    place: SourceLine,
    name: String,
}

impl Feature {
    fn uses_in(&self, source: &Source) -> Vec<FeatureUse> {
        if Grammar::of(&source.path) != self.language {
            return Vec::new();
        }
        let text = match self.reads_strings {
            true => source.text(),
            false => source.code(),
        };
        let mut uses = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            if let Some(found) = self.find.captures(line) {
                let mut name = String::new();
                found.expand(&self.name, &mut name);
                let file = source.path.clone();
                let place = SourceLine { file, line: number };
                uses.push(FeatureUse { place, name });
            }
        }
        uses
    }
}

/// Returns a message that names both versions, if the first error is on a line that uses a feature
/// newer than `version`. Returns `None` otherwise.
pub fn explain_failure(
    sources: &Sources,
    diagnostics: &Diagnostics,
    version: &ToolVersion,
) -> Option<String> {
    let first_error = diagnostics
        .errors()
        .find(|error| error.is_in_students_file())?;
    let place = first_error.place.as_ref()?;
    let source = sources.get(&place.file)?;
    TABLE.features.iter().find_map(|feature| {
        let needed = feature.needs.get(version.tool)?;
        let uses = is_older(&version.number, needed).then(|| feature.uses_in(source))?;
        let FeatureUse { name, .. } = uses.into_iter().find(|used| used.place == *place)?;
        Some(format!(
            "{}, line {}: {name} needs {} {needed} or later, and this computer has {version}",
            place.file, place.line, version.tool
        ))
    })
}

/// Returns a note for each feature that the student's code uses and that a typical grading computer
/// may be too old to support.
pub fn warnings(sources: &Sources) -> Vec<String> {
    let mut notes = Vec::new();
    for feature in &TABLE.features {
        let uncommon = TABLE.common.iter().find_map(|(tool, common)| {
            let needed = feature.needs.get(tool)?;
            is_older(common, needed).then_some((tool, needed))
        });
        let Some((tool, needed)) = uncommon else {
            continue;
        };
        let is_ambiguous = |source: &Source| {
            (feature.unless.as_ref()).is_some_and(|older| older.is_match(source.code()))
        };
        let first_use = sources
            .own()
            .find_map(|source| feature.uses_in(source).into_iter().next());
        if let Some(FeatureUse { place, name }) = first_use
            && !sources.own().any(is_ambiguous)
        {
            notes.push(format!(
                "In {}, line {}, {name} needs {tool} {needed} or later. Ask your instructor \
                 whether the computer that grades your work has that version.",
                place.file, place.line
            ));
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_feature_is_found_in_its_example() {
        for feature in &TABLE.features {
            let path = match feature.language {
                Grammar::C => "a.c",
                Grammar::Cpp => "a.cpp",
                Grammar::Rust => "a.rs",
                Grammar::Java => "A.java",
                Grammar::Python => "a.py",
            };
            let uses = feature.uses_in(&Source::new(path, &feature.example));
            assert_eq!(uses.len(), 1, "{}", feature.example);
        }
    }

    #[test]
    fn only_uncommon_features_get_a_warning() {
        for (path, text, count) in [
            (
                "A.java",
                "class A { void f(List<A> path) { path.removeLast(); } }",
                1,
            ),
            (
                "A.java",
                "class A { void f(Deque<A> path) { path.removeLast(); } }",
                0,
            ),
            ("A.java", "record A(int x) { /* path.removeLast() */ }", 0),
            ("a.cpp", "#include <format>\n#include <optional>", 1),
            (
                "a.py",
                "print(f\"{row['x']} {n:3}\", \"{\", f'{row[\"y\"]}')",
                0,
            ),
            ("a.py", "print(f\"{\" \".join(row)}\")", 1),
        ] {
            let notes = warnings(&Sources::of_one_file(path, text));
            assert_eq!(notes.len(), count, "{text}: {notes:?}");
        }
    }
}
