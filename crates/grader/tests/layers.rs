//! Imports point one way: each module uses only those that `lib.rs` lists above it.

mod support;

use std::fs;

use regex::Regex;
use support::repo;

#[test]
fn each_module_imports_only_from_those_above_it() {
    let source = repo("crates/grader/src");
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    let order: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    let mut imports_seen = 0;
    for file in walkdir::WalkDir::new(&source)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let top = file
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let Some(rank) = order
            .iter()
            .position(|module| *module == top.trim_end_matches(".rs"))
        else {
            continue;
        };
        for found in import.captures_iter(&fs::read_to_string(file.path()).unwrap()) {
            imports_seen += 1;
            let mut named = found[1].split(|c: char| !c.is_alphanumeric());
            let upward = named.find(|name| order[rank + 1..].contains(name));
            assert_eq!(upward, None, "in {}", file.path().display());
        }
    }
    assert!(imports_seen > 100);
}
