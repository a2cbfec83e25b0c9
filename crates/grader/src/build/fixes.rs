//! Applies the *free fixes*: changes that cost no marks, because some other compiler accepts the
//! code as it is. An example is adding a missing `#include <vector>`.
//!
//! Each error of a failed build is looked up in the [table](table). A free fix changes the build
//! plan and adds a note for the student, and the caller then compiles again. No fix changes a line
//! number, so later errors still point to the right lines. The table's *charged fixes* are for real
//! mistakes, and the `repair` module applies those.

pub mod standard_headers;
pub mod table;

use std::ops::Range;

use regex::Regex;

use super::diagnostics::{Diagnostic, Diagnostics};
use super::plan::BuildPlan;
use super::sources::Sources;
use crate::source::{GRADER_FOLDER, Grammar, Source};
use table::{FIX_TABLE, Fix, FixAction, FixCost, FreeFix, stand_in_text};

/// The number of errors that are looked up in the table. Later errors mostly follow from earlier
/// ones.
const MOST_ERRORS: usize = 100;

/// Applies every free fix that matches one of the compiler's errors. Returns whether the plan
/// changed, in which case it is worth compiling again.
pub fn make_free_fixes(plan: &mut BuildPlan, diagnostics: &Diagnostics) -> bool {
    let language = Grammar::of(&plan.sources.main);
    let mut has_changed = false;
    for fix in (FIX_TABLE.fixes.iter()).filter(|fix| fix.languages.contains(&language)) {
        if let FixCost::Free(free) = &fix.cost {
            for error in diagnostics.errors().take(MOST_ERRORS) {
                has_changed |= make_fix(fix, free, error, plan).is_some();
            }
        }
    }
    has_changed
}

/// Applies one free fix for one error. Returns `None` if the fix does not match the error, or has
/// already been applied.
fn make_fix(fix: &Fix, free: &FreeFix, error: &Diagnostic, plan: &mut BuildPlan) -> Option<()> {
    let found = fix.error.captures(&error.message)?;
    let name = (found.iter().skip(1).flatten().next()).map_or("", |group| group.as_str());
    match &free.action {
        FixAction::StandardHeader => standard_headers::add(plan, name, error)?,
        FixAction::Include(files) => include(plan, files)?,
        FixAction::Option(option) => {
            let option = option.replace("{name}", name);
            (!plan.flags.contains(&option)).then(|| plan.flags.push(option))?;
        }
        FixAction::Rename(names) if names.iter().any(|known| known == name) => {
            rename(&mut plan.sources, name)?;
        }
        FixAction::Rename(_) => return None,
        FixAction::Replace([find, replacement]) => {
            let find = Regex::new(&find.replace("{name}", &regex::escape(name))).ok()?;
            replace_on_line(&mut plan.sources, error, &find, replacement)?;
        }
    }
    if let Some(note) = &free.note {
        let file = error.place.as_ref().map_or("", |place| &place.file);
        let note = note.replace("{name}", name).replace("{file}", file);
        plan.sources.note(note);
    }
    Some(())
}

/// Makes the compiler include these stand-in headers before every file. Returns `None` if they were
/// all added before.
fn include(plan: &mut BuildPlan, files: &[String]) -> Option<()> {
    let before = plan.flags.len();
    for file in files {
        let path = format!("{GRADER_FOLDER}/stand-ins/{file}");
        if plan.sources.get(&path).is_none() {
            plan.flags.extend(["-include".into(), path.clone()]);
            (plan.sources.files).push(Source::new(path, stand_in_text(file)));
        }
    }
    (plan.flags.len() > before).then_some(())
}

/// Renames `name` to `name_` throughout the student's files. Returns `None` if the name is not
/// used.
fn rename(sources: &mut Sources, name: &str) -> Option<()> {
    // The first two alternatives match `#include` lines and `std::` names, so that those are
    // skipped. Only the third has a capture group.
    let uses = format!(r"#\s*include\b.*|\bstd(?:\s*::\s*\w+)+|\b({name})\b");
    let uses = Regex::new(&uses).ok()?;
    let mut is_renamed = false;
    for source in sources.files.iter_mut().filter(|file| file.is_students()) {
        let own_uses = (uses.captures_iter(source.code())).filter_map(|found| found.get(1));
        let edits = Vec::from_iter(own_uses.map(|used| (used.range(), format!("{name}_"))));
        is_renamed |= !edits.is_empty();
        source.edit(edits);
    }
    is_renamed.then_some(())
}

fn replace_on_line(
    sources: &mut Sources,
    error: &Diagnostic,
    find: &Regex,
    replacement: &str,
) -> Option<()> {
    let place = error.place.as_ref()?;
    let source = sources.get_mut(&place.file)?;
    let line = line_range(source.code(), place.line)?;
    let found = find.captures(&source.code()[line.clone()])?;
    let (old, mut new) = (found.get_match().range(), String::new());
    found.expand(replacement, &mut new);
    source.edit(vec![(line.start + old.start..line.start + old.end, new)]);
    Some(())
}

/// Returns the byte range of line number `line` (counted from 1), or `None` if `text` has no such
/// line.
fn line_range(text: &str, line: usize) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let before = lines.by_ref().take(line.checked_sub(1)?);
    let start: usize = before.map(str::len).sum();
    Some(start..start + lines.next()?.len())
}
