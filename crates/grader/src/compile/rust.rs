//! Which file is the root of a Rust program, and how a harness joins a student's library.

use super::cargo;
use super::choose::{Handout, narrowed};
use super::plan::Plan;
use super::source::{Source, distance, folder, name};
use crate::text::pattern;

pattern!(MAIN = r"\bfn\s+(main)\s*\(");
pattern!(MODULE = r"\bmod\s+([A-Za-z0-9_]+)\s*;");

pub fn arrange(plan: &mut Plan, handout: Handout) {
    match_case_of_modules(plan);
    let harness = plan.harness().map(|harness| harness.path.clone());
    let own = || plan.sources.iter().filter(|source| source.is_students());
    let modules = modules(plan);
    let is_helper = |source: &Source| {
        let is_module =
            modules.contains(&name(&source.path).into()) || name(&source.path) == "mod.rs";
        is_module || (name(&source.path) == "build.rs" && !source.path.contains("src/"))
    };
    let is_root = |source: &Source| match harness {
        Some(_) => name(&source.path) == "lib.rs",
        None => !source.at_top_level(&MAIN).is_empty(),
    };
    let candidates = narrowed(own().collect(), is_root);
    let choice = handout.main_among(&candidates, is_helper);
    plan.begin_at(choice);
    plan.units = vec![plan.main.clone()];
    match harness {
        Some(harness) => join(plan, &harness),
        None if handout.language.build_project.is_some() => cargo::arrange(plan),
        None => {}
    }
}

/// The names of the files that `mod` lines ask for.
fn modules(plan: &Plan) -> Vec<String> {
    let declared = plan
        .sources
        .iter()
        .flat_map(|source| MODULE.captures_iter(source.code()));
    declared.map(|found| format!("{}.rs", &found[1])).collect()
}

/// Windows and macOS find `Board.rs` for `mod board;`.
fn match_case_of_modules(plan: &mut Plan) {
    for wanted in modules(plan) {
        if plan
            .sources
            .iter()
            .any(|source| name(&source.path) == wanted)
        {
            continue;
        }
        if let Some(source) = plan
            .sources
            .iter_mut()
            .find(|source| name(&source.path).eq_ignore_ascii_case(&wanted))
        {
            let note = format!(
                "{} should be named {wanted}. Some systems need the exact name.",
                source.path
            );
            source.path = format!("{}{wanted}", folder(&source.path));
            plan.note(note);
        }
    }
}

/// Makes the harness a module of the student's crate, and its `main` the program's.
fn join(plan: &mut Plan, harness: &str) {
    let up = "../".repeat(distance(&plan.main, ""));
    let main = plan.main.clone();
    let Some(root) = plan.source_mut(&main) else {
        return;
    };
    let own_mains = root
        .at_top_level(&MAIN)
        .into_iter()
        .filter_map(|found| found.get(1));
    let renamed = own_mains
        .map(|name| (name.range(), "_main".to_owned()))
        .collect();
    root.edit(renamed);
    root.append(&format!(
        "#[path = \"{up}{harness}\"] mod grader_harness; fn main() {{ grader_harness::main() }}"
    ));
}
