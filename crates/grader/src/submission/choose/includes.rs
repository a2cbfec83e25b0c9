//! Works out which file each `#include` line refers to. A line that worked on the student's
//! computer may not work as typed in the grader. For example, Windows ignores letter case, and an
//! IDE may search other folders. So if the typed path does not exist, the submission is searched
//! for the file that the student meant.

use std::collections::BTreeMap;

use crate::build::{IncludeTarget, Link, Sources, safe_for_compiler};
use crate::source::{Include, Source, includes, is_header, is_standard_header};
use crate::submission::copies::nearest;
use crate::text::path;

/// Returns the `#include` lines of each source file and their targets, keyed by the file's path.
pub fn links(sources: &Sources) -> BTreeMap<String, Vec<Link>> {
    let mut all = BTreeMap::new();
    for user in &sources.files {
        let links = includes(user).into_iter().map(|include| Link {
            target: follow(&include, user, sources),
            include,
        });
        all.insert(user.path.clone(), links.collect());
    }
    all
}

/// Returns the target of one `#include` line in the file `user`.
fn follow(include: &Include, user: &Source, sources: &Sources) -> IncludeTarget {
    let wanted = safe_for_compiler(&include.path());
    if include.is_quoted
        && wanted == include.typed
        && let Some(path) = path::beside(&user.path, &wanted)
    {
        if sources.get(&path).is_some() {
            return IncludeTarget::AsTyped(path);
        }
        if sources.other_files.iter().any(|file| file.path == path) {
            return IncludeTarget::OtherFile;
        }
    }
    if !include.is_quoted && (wanted.contains('/') || is_standard_header(&wanted)) {
        return IncludeTarget::System;
    }
    search(&wanted, user, sources).map_or(IncludeTarget::System, |found| {
        IncludeTarget::Elsewhere(found.path.clone())
    })
}

/// Finds the file named `wanted` in any folder and any letter case, preferring the student's own
/// file to a supplied one. If no file has that name, tries a header with another extension. Returns
/// `None` if nothing matches.
fn search<'s>(wanted: &str, user: &Source, sources: &'s Sources) -> Option<&'s Source> {
    let others = sources
        .files
        .iter()
        .filter(|source| source.path != user.path);
    let named = others
        .clone()
        .filter(|source| path::same_name(&source.path, wanted));
    let tail = format!("/{}", wanted.trim_start_matches(['.', '/']).to_lowercase());
    let on_that_path = named
        .clone()
        .filter(|source| format!("/{}", source.path.to_lowercase()).ends_with(&tail));
    let other_extension = others.filter(|source| differs_only_in_extension(source, wanted, user));
    nearest(on_that_path, &user.path)
        .or_else(|| nearest(named, &user.path))
        .or_else(|| nearest(other_extension, &user.path))
}

/// Returns whether `header` can be used for `wanted` although its extension may differ, as with
/// `.h` and `.hpp`. This is allowed only if one of the two files is the grader's, because the
/// harness and the student cannot know which extension the other chose.
fn differs_only_in_extension(header: &Source, wanted: &str, user: &Source) -> bool {
    wanted.contains('.')
        && is_header(&header.path)
        && path::same_stem(&header.path, wanted)
        && !(header.is_students() && user.is_students())
}
