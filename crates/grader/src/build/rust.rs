//! How a Rust program is built: as a Cargo project, or joined to a harness.

use super::cargo;
use super::language::Language;
use super::plan::Plan;
use super::sources::Sources;
use crate::source::rust_mains;
use crate::text::path;

pub fn prepare(plan: &mut Plan, language: &Language) {
    match plan.sources.harness().map(|harness| harness.path.clone()) {
        Some(harness) => join(&mut plan.sources, &harness),
        None if language.build_project.is_some() => cargo::prepare(plan),
        None => {}
    }
}

/// Makes the harness a module of the student's crate, and its `main` the program's.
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
