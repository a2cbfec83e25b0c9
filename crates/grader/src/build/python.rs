//! What a Python program needs in order to talk as it does at a terminal.

use std::ffi::OsString;
use std::path::Path;

use super::plan::Plan;
use crate::source::OURS;
use crate::text::SourceFile;

/// On a terminal `input` prompts on stderr, where the judge would miss `input("No tour. Press
/// Enter")`. It prompts on `sys.stdout` once that has another descriptor.
const AT_STARTUP: &str =
    "import os, sys\nsys.stdout = open(os.dup(1), 'w', 1, 'utf-8', 'replace')\n";

pub fn prepare(plan: &mut Plan) {
    let startup = SourceFile::new(format!("{OURS}/sitecustomize.py"), AT_STARTUP);
    plan.sources.other_files.push(startup);
}

/// Makes Python run [`AT_STARTUP`].
pub fn environment(folder: &Path) -> (OsString, OsString) {
    ("PYTHONPATH".into(), folder.join(OURS).into())
}
