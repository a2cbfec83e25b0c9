//! Finds the already compiled program that `grader check --program` names. The current folder is
//! searched first, and then `PATH`.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, anyhow};

use crate::build::Program;

pub fn find(file: &Path) -> anyhow::Result<PathBuf> {
    let found = which::which(Path::new(".").join(file)).or_else(|_| which::which(file));
    let found = found.map_err(|_| {
        anyhow!(
            "{} is not a program that can be run. Check its name, and that you have compiled it",
            file.display()
        )
    })?;
    path::absolute(found).context("cannot find out what the current folder is")
}

pub fn program(file: &Path, args: &[OsString]) -> anyhow::Result<Program> {
    Ok(Program::ready(
        find(file)?,
        args.iter().map(absolute_if_file).collect(),
    ))
}

/// Returns `arg` as an absolute path if it names a file, and unchanged otherwise. The program runs
/// in a temporary folder, where a relative path would not work.
fn absolute_if_file(arg: &OsString) -> OsString {
    match path::absolute(arg) {
        Ok(path) if path.is_file() => path.into_os_string(),
        _ => arg.clone(),
    }
}
