//! Reads an instructor's model answers from the folder that `--solutions` names. The `validate`,
//! `record` and `similarity` commands use them. Each model answer is read in the same way as a
//! student's submission.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};

use crate::assignment::Assignment;
use crate::course;
use crate::source::is_manifest;
use crate::submission::Submission;
use crate::submission::disk::file_name;

/// Reads each subfolder of `folder` as one model answer. If `folder` itself contains source files,
/// it is read as the only model answer. Fails if no source code is found.
pub fn read(folder: &Path, assignment: &Assignment) -> anyhow::Result<Vec<Submission>> {
    let mut paths = entries(folder).with_context(|| {
        format!(
            "cannot read the folder of model answers {}",
            folder.display()
        )
    })?;
    if paths
        .iter()
        .any(|path| path.is_file() && is_code(&file_name(path), assignment))
    {
        paths = vec![folder.to_owned()];
    } else {
        paths.retain(|path| path.is_dir() && !file_name(path).starts_with('.'));
    }
    let answers = paths.iter().map(|path| course::read_one(path, assignment));
    let answers: Vec<Submission> = answers.collect::<Result<_, _>>()?;
    ensure!(
        answers.iter().any(|answer| answer.language.is_some()),
        "there is no source code in {}. \
         Give --solutions a folder with a folder for each model answer, such as cpp",
        folder.display()
    );
    Ok(answers)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
    paths.sort();
    Ok(paths)
}

fn is_code(name: &str, assignment: &Assignment) -> bool {
    is_manifest(name) || assignment.language_of(name).is_some()
}
