//! Removes the parts of a harness that do not compile with a student's code, so that the other
//! parts can still run. A *harness* is the grader's test code, which calls the student's functions.
//!
//! A *part* is the lines from `// begin NAME: DECLARATION` to `// end NAME`. For example, if the
//! student has no `undo()`, only the part that calls `undo()` is removed. Parts may nest, and
//! several may share a name.

use std::collections::HashSet;
use std::ops::Range;

use super::diagnostics::{Diagnostic, DiagnosticKind, Diagnostics, truncated};
use super::plan::{BuildPlan, UnbuiltHarnessPart};
use super::sources::Sources;
use crate::source::{Source, blanked, words};
use crate::text::pattern;

pattern!(MARK = r"^\s*//\s*(begin|end) ([\w-]+)(?:: *(.*?))?\s*$");
// Matches the name before a parameter list or an array size, such as `undo`, `~List` or
// `operator<`. GCC's linker may put a tag such as `[abi:cxx11]` after a name, which matches in the
// same way as an array size.
pattern!(NAME = r"(operator\s*(?:\(\)|\[\]|[^\s\w(]+)|~?\w+)\s*[(\[]");

struct HarnessPart {
    name: String,
    declaration: String,
    lines: Range<usize>,
    offsets: Range<usize>,
}

/// Blanks out each harness part that caused an error, and returns whether any new part was removed.
/// Removes nothing while the student's own files have errors, because those may be the real cause.
pub fn leave_out_unbuilt_parts(plan: &mut BuildPlan, diagnostics: &Diagnostics) -> bool {
    let Some(mut harness) = plan.sources.harness().cloned() else {
        return false;
    };
    if diagnostics.errors().any(Diagnostic::is_in_students_file) {
        return false;
    }
    let parts = parts(harness.text());
    let known = plan.unbuilt_parts.len();
    for error in diagnostics.errors() {
        let declaring = parts
            .iter()
            .find(|part| part.is_cause_of(error, &harness.path));
        let Some(part) =
            declaring.or_else(|| parts.iter().find(|part| part.calls(error, &harness)))
        else {
            continue;
        };
        if !part.is_left_out(plan) {
            plan.unbuilt_parts.push(UnbuiltHarnessPart {
                part: part.name.clone(),
                declaration: part.declaration.clone(),
                reason: truncated(&error.message),
            });
        }
    }
    for part in parts.iter().filter(|part| part.is_left_out(plan)) {
        let spaces = blanked(&harness.text()[part.offsets.clone()]);
        harness.edit(vec![(part.offsets.clone(), spaces)]);
    }
    if let Some(source) = plan.sources.get_mut(&harness.path) {
        *source = harness;
    }
    plan.unbuilt_parts.len() > known
}

/// Whether the student's files mention every function that the grader's test code (the harness)
/// needs. If they do not, some of the test code cannot compile.
pub fn mentions_all_harness_names(sources: &Sources) -> bool {
    let own = HashSet::<&str>::from_iter(sources.own().flat_map(|source| words(source.code())));
    let parts = sources
        .harness()
        .map_or(Vec::new(), |harness| parts(harness.text()));
    parts
        .iter()
        .flat_map(|part| names_in(&part.declaration))
        .all(|name| words(&name).all(|word| own.contains(word)))
}

/// Returns the parts that are marked in a harness's text. A nested part comes before the part that
/// contains it.
fn parts(text: &str) -> Vec<HarnessPart> {
    let (mut open, mut closed) = (Vec::<HarnessPart>::new(), Vec::new());
    let mut offset = 0;
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let start = offset;
        offset += line.len();
        let Some(mark) = MARK.captures(line) else {
            continue;
        };
        if &mark[1] == "begin" {
            let declaration = mark.get(3).map_or(&mark[2], |text| text.as_str()).into();
            open.push(HarnessPart {
                name: mark[2].into(),
                declaration,
                lines: number..number,
                offsets: start..start,
            });
        } else if let Some(mut part) = open.pop_if(|part| part.name == mark[2]) {
            (part.lines.end, part.offsets.end) = (number, offset);
            closed.push(part);
        }
    }
    closed
}

/// Returns the names of the functions and arrays in a declaration, with any spaces removed.
fn names_in(declaration: &str) -> impl Iterator<Item = String> {
    (NAME.captures_iter(declaration)).map(|found| found[1].replace(' ', ""))
}

/// Returns the name of the function that the linker could not find, or `None` for any other error.
/// The linker gives no line number, only a symbol such as `TourBoard::undo()`, or `list_push` in C.
fn undefined_name(error: &Diagnostic) -> Option<String> {
    let DiagnosticKind::Undefined(symbol) = &error.kind else {
        return None;
    };
    (names_in(symbol).next()).or_else(|| words(symbol).last().map(String::from))
}

impl HarnessPart {
    fn is_left_out(&self, plan: &BuildPlan) -> bool {
        plan.unbuilt_parts.iter().any(|gone| gone.part == self.name)
    }

    /// Whether the error is on one of this part's lines, or is a linker error about a function that
    /// this part declares.
    fn is_cause_of(&self, error: &Diagnostic, harness: &str) -> bool {
        match (undefined_name(error), &error.place) {
            (Some(name), _) => names_in(&self.declaration).any(|declared| declared == name),
            (None, Some(place)) => place.file == harness && self.lines.contains(&place.line),
            (None, None) => false,
        }
    }

    /// Whether the part's code calls a function that the linker did not find.
    fn calls(&self, error: &Diagnostic, harness: &Source) -> bool {
        let code = &harness.code()[self.offsets.clone()];
        undefined_name(error).is_some_and(|name| names_in(code).any(|called| called == name))
    }
}
