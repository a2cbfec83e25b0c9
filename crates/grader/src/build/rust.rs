//! Prepares a Rust program for compiling. If the assignment has a harness (the grader's test code),
//! the harness becomes a module of the student's crate. Otherwise the submission is built with
//! Cargo if it is a Cargo project.

use super::cargo;
use super::language::Language;
use super::plan::BuildPlan;
use super::sources::Sources;
use crate::source::rust_mains;
use crate::text::path;

pub fn prepare(plan: &mut BuildPlan, language: &Language) {
    match plan.sources.harness().map(|harness| harness.path.clone()) {
        Some(harness) => join(&mut plan.sources, &harness),
        None if language.build_project.is_some() => cargo::prepare(plan),
        None => {}
    }
}

/// Turns on the code under `cfg(debug_assertions)`, which the student's `cargo run` compiles but a
/// release build leaves out. Returns whether there was any such code.
pub fn keep_debug_code(plan: &mut BuildPlan) -> bool {
    let mut has_debug_code = false;
    for source in &mut plan.sources.files {
        let places = source.code().match_indices("debug_assertions");
        let edits = Vec::from_iter(places.map(|(at, name)| (at..at + name.len(), "all()".into())));
        has_debug_code |= !edits.is_empty();
        source.edit(edits);
    }
    if has_debug_code {
        let note = "Your code does not compile with `--release`, so the grader turned on the parts \
                    that depend on `debug_assertions`.";
        plan.sources.note(note.into());
    }
    has_debug_code
}

/// Adds the harness (the grader's test code) as a module of the student's crate. The student's
/// `main` is renamed, and a new `main` calls the harness.
fn join(sources: &mut Sources, harness: &str) {
    let main = sources.main.clone();
    let Some(root) = sources.get_mut(&main) else {
        return;
    };
    let own_mains = rust_mains(root).into_iter();
    root.edit(own_mains.map(|name| (name, "_main".to_owned())).collect());
    let up = "../".repeat(path::depth(&main));
    root.append(&format!(
        "#[path = \"{up}{harness}\"] mod grader_harness; fn main() {{ grader_harness::main() }}"
    ));
}
