//! Which files make up a Python program.

use std::ffi::OsString;
use std::path::Path;

use super::choose::{Handout, narrowed, nearest, reachable};
use super::plan::Plan;
use super::source::{OURS, Source, name, words};
use crate::text::{SourceFile, pattern};

pattern!(IMPORT = r"(?m)^[ \t]*(?:from|import)[ \t][^#\n]*");

/// On a terminal `input` prompts on stderr, where the judge would miss `input("No tour. Press Enter")`.
/// It prompts on `sys.stdout` once that has another descriptor.
const AT_STARTUP: &str =
    "import os, sys\nsys.stdout = open(os.dup(1), 'w', 1, 'utf-8', 'replace')\n";

pub fn arrange(plan: &mut Plan, handout: Handout) {
    plan.other_files.push(SourceFile {
        path: format!("{OURS}/sitecustomize.py"),
        bytes: AT_STARTUP.into(),
    });
    let imports_of = |user: &Source| imports(user, &plan.sources);
    let is_test = |source: &Source| {
        source.text().contains("unittest") || name(&source.path).starts_with("test")
    };
    let reads_input =
        |source: &&Source| source.text().contains("input(") || source.text().contains("stdin");
    let candidates = narrowed(plan.sources.iter().collect(), |source| !is_test(source));
    let candidates = narrowed(candidates, |source| {
        reachable(source, imports_of).iter().any(reads_input)
    });
    let imported: Vec<&Source> = candidates
        .iter()
        .flat_map(|source| imports_of(source))
        .collect();
    let is_module = |source: &Source| {
        name(&source.path) == "__init__.py"
            || imported.iter().any(|module| module.path == source.path)
    };
    let choice = handout.main_among(&candidates, is_module);
    plan.begin_at(choice);
    let Some(main) = plan.source(&plan.main) else {
        return;
    };
    let used = reachable(main, |user| imports(user, &plan.sources));
    plan.units = used.into_iter().map(|source| source.path.clone()).collect();
}

/// Makes Python run [`AT_STARTUP`].
pub fn environment(folder: &Path) -> (OsString, OsString) {
    ("PYTHONPATH".into(), folder.join(OURS).into())
}

/// The submission's other files that `user` imports.
fn imports<'s>(user: &Source, sources: &'s [Source]) -> Vec<&'s Source> {
    let module = |word: &str| {
        let copies = sources
            .iter()
            .filter(|source| name(&source.path).strip_suffix(".py") == Some(word));
        nearest(copies, &user.path).filter(|source| source.path != user.path)
    };
    IMPORT
        .find_iter(user.text())
        .flat_map(|line| words(line.as_str()))
        .filter_map(module)
        .collect()
}
