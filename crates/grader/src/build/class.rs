//! Generates the harness for a C++ class whose methods may have any names. A *harness* is the
//! grader's test code: it supplies `main` and calls the student's methods. Each student chooses
//! different names, so the harness is generated for each submission from a [`ClassOutline`].

mod calls;

use super::diagnostics::{DiagnosticKind, Diagnostics};
use super::plan::BuildPlan;
use super::sources::Sources;
use crate::source::class::{ClassOutline, find_class};
use crate::source::{self, Family, GRADER_FOLDER, Source, is_header};
use crate::text::path;

pub use calls::{CLASS_PART, part_of_call};

/// The text that is inserted at the end of the student's class. `grader_access` is a nested type,
/// so the harness can use it to reach private members. `grader_spare` stops `m_board` from being
/// the last member, which the bounds checker would treat as an array of any length.
const ADDED_TO_CLASS: &str = " public: struct grader_access; int grader_spare; ";

/// Returns a temporary harness that only includes the file that defines the class. It is used while
/// the grader chooses which files to compile, so that the files that the real harness needs are
/// chosen.
pub fn placeholder(sources: &Sources, class: &str, is_asked_for: impl Fn(&str) -> bool) -> Source {
    let holders = sources
        .own()
        .filter(|source| find_class(source, class).is_some());
    let holder = holders.min_by_key(|source| (!is_asked_for(&source.path), source.path.len()));
    let include = holder.map_or(String::new(), |holder| include(&holder.path));
    Source::new(
        format!("{GRADER_FOLDER}/harness/harness.cpp"),
        format!("{include}int main() {{}}\n"),
    )
}

fn include(path: &str) -> String {
    format!("#include \"../../{path}\"\n")
}

/// Replaces the placeholder harness with the real one. If the student has no such class, the
/// placeholder stays, so that the build still shows whether the other code compiles.
pub fn prepare(plan: &mut BuildPlan, class: &str) {
    let own: Vec<&Source> = plan.sources.own_in_use(Family::C).collect();
    let Some(class) = own.iter().find_map(|source| find_class(source, class)) else {
        return;
    };
    let outline = ClassOutline::of(class, &own);
    let (holder, end) = (class.source.path.clone(), class.node.range().end - 1);
    let sources = &mut plan.sources;
    if let Some(source) = sources
        .get_mut(&holder)
        .filter(|source| source.text()[end..].starts_with('}'))
    {
        source.edit(vec![(end..end, ADDED_TO_CLASS.into())]);
    }
    // The harness includes the `.cpp` file that has the methods' bodies, so that file is not
    // compiled separately. This saves one run of the compiler, and lets the harness see a table of
    // moves that no header declares.
    let body = sources
        .units
        .iter()
        .find(|unit| {
            is_header(&holder) && path::same_stem(unit, &holder) && includes(sources, unit, &holder)
        })
        .cloned();
    for units in [&mut sources.units, &mut sources.needed_units] {
        units.retain(|unit| Some(unit) != body.as_ref());
    }
    let text = calls::harness(&outline, &include(body.as_ref().unwrap_or(&holder)));
    if let Some(harness) = sources.get_mut(&sources.main.clone()) {
        *harness = Source::new(&harness.path, text);
    }
    sources.files.push(Source::new(
        format!("{GRADER_FOLDER}/harness/trials.h"),
        include_str!("class/trials.h"),
    ));
    plan.class = Some(outline);
}

fn includes(sources: &Sources, user: &str, header: &str) -> bool {
    let mut lines = sources.get(user).into_iter().flat_map(source::includes);
    lines.any(|line| path::same_name(&line.path(), header))
}

/// Gives each function that the linker reported as undefined a body that throws `grader::NoBody`,
/// so that the other methods can still be tested. Returns whether any body was added.
pub fn add_missing_bodies(plan: &mut BuildPlan, diagnostics: &Diagnostics, class: &str) -> bool {
    let own: Vec<&Source> = plan.sources.own_in_use(Family::C).collect();
    let Some(class) = own.iter().find_map(|source| find_class(source, class)) else {
        return false;
    };
    let undefined = diagnostics.errors().filter_map(|error| match &error.kind {
        DiagnosticKind::Undefined(symbol) => symbol.split('(').next()?.rsplit("::").next(),
        _ => None,
    });
    let undefined: Vec<&str> = undefined.collect();
    let mut edits = Vec::new();
    for method in ClassOutline::bodiless(class, &own) {
        if let Some(place) = method
            .semicolon
            .filter(|_| undefined.contains(&method.name.as_str()))
        {
            edits.push((place, " { throw grader::NoBody(); }".to_owned()));
        }
    }
    for method in plan
        .class
        .iter_mut()
        .flat_map(|outline| &mut outline.methods)
    {
        method.is_missing |= method.body.is_none() && undefined.contains(&method.name.as_str());
    }
    edits.sort_by_key(|(place, _)| place.start);
    let (holder, has_changed) = (class.source.path.clone(), !edits.is_empty());
    if let Some(source) = plan.sources.get_mut(&holder) {
        source.edit(edits);
    }
    has_changed
}
