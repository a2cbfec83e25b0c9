//! Checks that the grader's modules import each other in one direction only, and that no files
//! import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repo;

/// A map from each file's module path to the other files that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn sources() -> BTreeMap<String, String> {
    let root = repo("crates/grader/src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if let Some(module) = path
            .strip_suffix(".rs")
            .filter(|module| !["lib", "main"].contains(module))
            // This is built into a student's program, and is no part of the grader.
            .filter(|module| !module.replace('\\', "/").starts_with("trace/runtime/"))
        {
            let text = fs::read_to_string(entry.path()).unwrap();
            sources.insert(module.replace(['/', '\\'], "::"), text);
        }
    }
    sources
}

fn imports(sources: &BTreeMap<String, String>) -> Imports {
    let path = Regex::new(r"(?:^|[^:\w])((?:\w+::)+)(\{[^}]*\}|\w+|\*)").unwrap();
    let mut imports = Imports::new();
    for (module, text) in sources {
        let code = text.split("#[cfg(test)]").next().unwrap().lines();
        let code: String = code
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join(" ");
        let named = imports.entry(module.clone()).or_default();
        for found in path.captures_iter(&code) {
            for last in found[2]
                .trim_matches(['{', '}'])
                .split(',')
                .filter(|last| !last.trim().is_empty())
            {
                let last = last.split_whitespace().next().unwrap();
                named.extend(file_of(&format!("{}{last}", &found[1]), module, sources));
            }
        }
        named.remove(module);
    }
    imports
}

/// Returns the file that `path` refers to when it is written in `module`. Returns `None` for a path
/// into another crate, or one that starts with an imported name.
fn file_of(path: &str, module: &str, sources: &BTreeMap<String, String>) -> Option<String> {
    let mut parts: Vec<&str> = module.split("::").collect();
    for part in path.split("::") {
        match part {
            "crate" => parts.clear(),
            "super" => drop(parts.pop()),
            "self" => {}
            _ => parts.push(part),
        }
    }
    (1..=parts.len())
        .rev()
        .map(|length| parts[..length].join("::"))
        .find(|file| sources.contains_key(file))
}

/// Returns the files that are part of a circle of imports, or that connect two such circles.
fn tangled(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        let imported: BTreeSet<&String> = before.values().flatten().collect();
        imports.retain(|file, named| {
            named.retain(|other| before.contains_key(other));
            !named.is_empty() && imported.contains(file)
        });
        if imports == before {
            return imports;
        }
    }
}

/// The first `depth` parts of a module's path.
fn prefix(module: &str, depth: usize) -> String {
    module
        .split("::")
        .take(depth)
        .collect::<Vec<_>>()
        .join("::")
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    let by_file = imports(&sources());
    assert!(by_file.values().map(BTreeSet::len).sum::<usize>() > 500);
    for depth in 1..=5 {
        let mut by_folder = Imports::new();
        for (file, named) in &by_file {
            let folder = prefix(file, depth);
            let others = named
                .iter()
                .map(|other| prefix(other, depth))
                .filter(|other| *other != folder);
            by_folder.entry(folder.clone()).or_default().extend(others);
        }
        assert_eq!(tangled(by_folder), Imports::new(), "at depth {depth}");
    }
}

#[test]
fn a_circle_would_be_found() {
    let sources = [
        ("a", "mod b; fn f() { b::g() }"),
        ("a::b", "use super::{Shared, c};"),
        ("a::c", ""),
    ];
    let sources = sources.map(|(module, text)| (module.to_owned(), text.to_owned()));
    assert!(tangled(imports(&sources.into())).keys().eq(["a", "a::b"]));
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let lib = fs::read_to_string(repo("crates/grader/src/lib.rs")).unwrap();
    let order: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    for (file, named) in imports(&sources()) {
        let rank = order
            .iter()
            .position(|module| *module == prefix(&file, 1))
            .unwrap();
        let upward = named
            .iter()
            .find(|other| !order[..=rank].contains(&&*prefix(other, 1)));
        assert_eq!(upward, None, "in {file}");
    }
}

#[test]
fn only_one_file_of_the_judges_names_a_judge() {
    let judges = [
        "judges::board_class",
        "judges::game",
        "judges::text",
        "judges::tour",
    ];
    for (file, named) in imports(&sources()) {
        let other = named.iter().find(|other| {
            judges.contains(&&*prefix(other, 2)) && prefix(other, 2) != prefix(&file, 2)
        });
        let may_name_one = ["judges::any", "commands::verify"].contains(&&*file);
        assert!(other.is_none() || may_name_one, "{file} names {other:?}");
    }
}

#[test]
fn only_the_commands_print() {
    let prints = Regex::new(r"\be?print(ln)?!|\bstd(out|err)\(\)").unwrap();
    for (file, text) in sources() {
        // The sandbox's supervisor is a process of its own, and answers on its stdout.
        let may_print = ["commands", "sandbox"].contains(&&*prefix(&file, 1));
        assert!(may_print || !prints.is_match(&text), "{file} prints");
    }
}
