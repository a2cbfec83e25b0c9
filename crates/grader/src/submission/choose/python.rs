//! Chooses the files that make up a Python program. Python has no `main` function to look for, so
//! the main file is preferably one that reads input, is not a test, and is not imported by another
//! candidate. The files that it imports are then added.

use super::main_file::{Handout, filter_or_all, is_among, paths, reachable};
use crate::build::Sources;
use crate::source::{Source, python_imports};
use crate::submission::copies::nearest;
use crate::text::path;

pub fn choose(sources: &mut Sources, handout: Handout) {
    let all = &sources.files;
    let candidates = match sources.harness() {
        Some(harness) => vec![harness],
        None => {
            let readers = filter_or_all(Vec::from_iter(all), |source| {
                with_imports(source, all).into_iter().any(reads_input)
            });
            filter_or_all(readers, |source| !is_test(source))
        }
    };
    let imported: Vec<&Source> = candidates
        .iter()
        .flat_map(|user| imports(user, all))
        .collect();
    let main = handout.main_among(&candidates, |source| {
        path::name(&source.path) == "__init__.py" || is_among(source, &imported)
    });
    main.record_in(sources);
    if let Some(main) = sources.get(&sources.main) {
        sources.units = paths(&with_imports(main, &sources.files));
    }
}

/// Returns whether a file looks like a test: its name starts with `test`, or it mentions
/// `unittest`. A file called `main` is never treated as a test.
fn is_test(source: &Source) -> bool {
    let uses_tests = source.text().contains("unittest") && !path::same_stem(&source.path, "main");
    uses_tests || path::name(&source.path).starts_with("test")
}

fn reads_input(source: &Source) -> bool {
    source.text().contains("input(") || source.text().contains("stdin")
}

fn with_imports<'s>(main: &'s Source, sources: &'s [Source]) -> Vec<&'s Source> {
    reachable(main, |user| imports(user, sources))
}

/// Returns the other files of the submission that `user` imports.
fn imports<'s>(user: &Source, sources: &'s [Source]) -> Vec<&'s Source> {
    let mut modules = Vec::new();
    for word in python_imports(user) {
        let copies = sources
            .iter()
            .filter(|source| path::name(&source.path).strip_suffix(".py") == Some(word));
        modules.extend(nearest(copies, &user.path).filter(|module| module.path != user.path));
    }
    modules
}
