//! Chooses the root file of a Rust program. That is `lib.rs` if the grader's test code calls the
//! student's code, and otherwise a file with a `main` function. The compiler finds the other files
//! itself, from the `mod` lines.

use super::main_file::{Handout, filter_or_all};
use crate::build::Sources;
use crate::source::{Family, has_main, rust_modules};
use crate::text::path;

pub fn choose(sources: &mut Sources, handout: Handout) {
    let modules: Vec<String> = sources.files.iter().flat_map(rust_modules).collect();
    for module in &modules {
        match_case(sources, module);
    }
    let has_harness = sources.harness().is_some();
    let candidates = filter_or_all(sources.own().collect(), |source| {
        if has_harness {
            path::name(&source.path) == "lib.rs"
        } else {
            has_main(source, Some(Family::Rust))
        }
    });
    let main = handout.main_among(&candidates, |source| is_helper(&source.path, &modules));
    main.record_in(sources);
    sources.units = vec![sources.main.clone()];
}

/// Returns whether the file is a module or a build script, and so is unlikely to be the root.
fn is_helper(path: &str, modules: &[String]) -> bool {
    let name = path::name(path);
    let is_build_script = name == "build.rs" && !path.contains("src/");
    is_build_script || name == "mod.rs" || modules.iter().any(|module| module == name)
}

/// Renames a file to `wanted` if their names differ only in letter case, and no file has the exact
/// name. Windows and macOS find `Board.rs` for `mod board;`, but Linux does not.
fn match_case(sources: &mut Sources, wanted: &str) {
    let files = &mut sources.files;
    if files.iter().any(|file| path::name(&file.path) == wanted) {
        return;
    }
    let mut files = files.iter_mut();
    if let Some(source) = files.find(|file| path::same_name(&file.path, wanted)) {
        let note = format!(
            "{} should be named {wanted}. Some computers find the file only if its capital \
             letters match exactly.",
            source.path
        );
        source.path = format!("{}{wanted}", path::folder(&source.path));
        sources.note(note);
    }
}
