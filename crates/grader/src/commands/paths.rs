//! What the paths on a command line stand for.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::assignment::{Assignment, TOML_NAME, built_in_names};
use crate::text::is_same_path;

/// Where results go: `--out` or its default, but never the folder of submissions.
pub fn out_folder(
    asked: Option<&Path>,
    assignment: &Assignment,
    submissions: &Path,
) -> anyhow::Result<PathBuf> {
    let out = asked.map_or_else(
        || Path::new("graded").join(&assignment.name),
        Path::to_owned,
    );
    ensure!(
        !is_same_path(&out, submissions),
        "--out names the folder of submissions, which the grader never changes. Choose another \
         folder"
    );
    Ok(out)
}

/// Where an assignment lies on disk, perhaps with model answers beside it.
pub fn assignment_folder(typed: &Path) -> Option<PathBuf> {
    let path = typed.canonicalize().ok()?;
    if path.is_file() {
        path.parent().map(Path::to_owned)
    } else {
        path.join(TOML_NAME).exists().then_some(path)
    }
}

/// What a student types for `ASSIGNMENT` to repeat a case that `typed` was checked on.
pub fn check_as(typed: &Path, assignment: &Assignment) -> String {
    match typed.to_str() {
        Some(name) if built_in_names().contains(&name) || !typed.exists() => name.to_owned(),
        // The instructor's own path means nothing on a student's machine.
        _ => format!("./{}", assignment.name),
    }
}
