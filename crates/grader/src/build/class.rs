//! A harness for a C++ class whose methods may have any names. It is written for each submission.

mod calls;

use super::diagnostics::{DiagnosticKind, Diagnostics};
use super::plan::BuildPlan;
use super::sources::Sources;
use crate::source::class::{ClassOutline, find_class};
use crate::source::{self, Family, OURS, Source, is_header};
use crate::text::path;

pub use calls::{CLASS_PART, part_of_call};

/// The last member keeps the bounds checker from taking `m_board` for an array of any length, as it
/// would at the end of a class. A nested type may see the private members.
const ADDED_TO_CLASS: &str = " public: struct grader_access; int grader_spare; ";

/// Stands in for the harness while the files are chosen, so that they are those that it needs.
pub fn placeholder(sources: &Sources, class: &str, is_asked_for: impl Fn(&str) -> bool) -> Source {
    let holders = sources
        .own()
        .filter(|source| find_class(source, class).is_some());
    let holder = holders.min_by_key(|source| (!is_asked_for(&source.path), source.path.len()));
    let include = holder.map_or(String::new(), |holder| include(&holder.path));
    Source::new(
        format!("{OURS}/harness/harness.cpp"),
        format!("{include}int main() {{}}\n"),
    )
}

fn include(path: &str) -> String {
    format!("#include \"../../{path}\"\n")
}

/// Writes the real harness. With no such class the placeholder stays, and shows whether the rest
/// builds.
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
    // The methods' bodies are compiled as part of the harness. That saves a call of the compiler,
    // and shows the harness a table of moves that no header declares.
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
        format!("{OURS}/harness/trials.h"),
        include_str!("class/trials.h"),
    ));
    plan.class = Some(outline);
}

fn includes(sources: &Sources, user: &str, header: &str) -> bool {
    let mut lines = sources.get(user).into_iter().flat_map(source::includes);
    lines.any(|line| path::same_name(&line.path(), header))
}

/// Gives a body that says so to each function that the linker finds to have none, so that the rest
/// can run.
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
