//! Interprets the path arguments that several subcommands share. An assignment argument may be a
//! built-in name, a folder or a TOML file.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::assignment::{Assignment, TOML_NAME, built_in_names};
use crate::text::is_same_path;

/// Returns the folder for the results: `--out` if it was given, or else `graded/ASSIGNMENT`. Fails
/// if that is the folder of submissions.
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

/// Returns the folder that contains the assignment, where its model answers may also be. Returns
/// `None` if `typed` is not an assignment on disk, as for a built-in name.
pub fn assignment_folder(typed: &Path) -> Option<PathBuf> {
    let path = typed.canonicalize().ok()?;
    if path.is_file() {
        path.parent().map(Path::to_owned)
    } else {
        path.join(TOML_NAME).exists().then_some(path)
    }
}

/// Returns the assignment argument for the `grader check` commands that students see in their
/// feedback. `typed` is the argument that the instructor gave.
pub fn check_as(typed: &Path, assignment: &Assignment) -> String {
    match typed.to_str() {
        Some(name) if built_in_names().contains(&name) || !typed.exists() => name.to_owned(),
        // The instructor's path does not exist on a student's machine. `grader check` understands
        // `./NAME` in any folder that `grader init` set up for this assignment.
        _ => format!("./{}", assignment.name),
    }
}
