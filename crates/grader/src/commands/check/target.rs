//! Working out, from what was typed and where, which assignment and which folder to check.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::assignment::handing_out::RECORD_FOLDER;
use crate::assignment::{Assignment, LoadError, built_in_names};
use crate::commands::tell;
use crate::intake::{self, Submission};

pub struct Target {
    pub assignment: Assignment,
    pub folder: PathBuf,
}

impl Target {
    pub fn find(typed: Option<&Path>, dir: Option<&Path>) -> anyhow::Result<Self> {
        let folder = match dir {
            Some(dir) => dir.to_owned(),
            None => nearest_set_up_folder()?,
        };
        let recorded = Assignment::recorded_in(&folder);
        let Some(typed) = typed else {
            let Some(assignment) = recorded.transpose()? else {
                bail!(
                    "`grader init` did not set this folder up. Go to the one that it made, or name the assignment: \
                     `grader check NAME`, where NAME is one of {}",
                    built_in_names().join(", ")
                );
            };
            return Ok(Self { assignment, folder });
        };
        let recorded = recorded.and_then(Result::ok);
        match Assignment::open(typed) {
            Ok(assignment) => {
                let is_another_version =
                    |own: &Assignment| own.name == assignment.name && own.files != assignment.files;
                if !typed.exists() && recorded.as_ref().is_some_and(is_another_version) {
                    tell(
                        "warning: this folder has your instructor's own version. For that, run a bare `grader check`.",
                    );
                }
                Ok(Self { assignment, folder })
            }
            Err(unknown @ LoadError::Unknown { .. }) => {
                // Feedback calls an instructor's own assignment `./NAME`, wherever the student put their copy.
                let name = typed.strip_prefix(".").unwrap_or(typed);
                if let Some(assignment) = recorded.filter(|own| name == Path::new(&own.name)) {
                    return Ok(Self { assignment, folder });
                }
                // A lone argument may well be the student's folder.
                let assignment = Assignment::recorded_in(typed)
                    .filter(|_| dir.is_none())
                    .ok_or(unknown)??;
                Ok(Self {
                    assignment,
                    folder: typed.to_owned(),
                })
            }
            Err(other) => Err(other.into()),
        }
    }

    /// The code as it is now, or why this is no place to look for it.
    pub fn submission(&self) -> anyhow::Result<Submission> {
        let whole = self
            .folder
            .canonicalize()
            .unwrap_or_else(|_| self.folder.clone());
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        ensure!(
            !home.is_some_and(|home| home.starts_with(&whole))
                || whole.join(RECORD_FOLDER).is_dir(),
            "{} holds all of your files, not one program. Go to the folder with your code, using `cd`, and try again",
            whole.display()
        );
        let submission = intake::one(&self.folder, &self.assignment)?;
        if let Some(reason) = &submission.refused {
            bail!(
                "{} cannot be checked: {reason}. Is this the folder with only your code?",
                whole.display()
            );
        }
        let languages = self.assignment.languages.values();
        ensure!(
            submission.paths().iter().any(|path| self.is_code(path)),
            "there is no code in {} that this assignment takes ({}). Go to the folder with your code, \
             or begin with `grader init`",
            whole.display(),
            languages
                .map(|language| language.name.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        );
        Ok(submission)
    }

    pub fn is_code(&self, path: &str) -> bool {
        self.assignment
            .languages
            .values()
            .any(|language| language.owns(path))
    }
}

/// The current folder, unless it lies inside one that `grader init` set up, as `src` does.
fn nearest_set_up_folder() -> anyhow::Result<PathBuf> {
    let here = env::current_dir().context("cannot tell which folder this is")?;
    Ok(here
        .ancestors()
        .find(|folder| folder.join(RECORD_FOLDER).is_dir())
        .unwrap_or(&here)
        .to_owned())
}
