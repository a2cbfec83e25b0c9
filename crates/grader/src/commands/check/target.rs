//! Works out which assignment and which folder `grader check` and `grader hand-in` should use. Both
//! arguments are optional. `grader init` saves a *record* of the assignment in the hidden `.grader`
//! folder, so that a plain `grader check` works in the student's folder and in its subfolders.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::assignment::handing_out::RECORD_FOLDER;
use crate::assignment::{Assignment, LoadError, built_in_names};
use crate::commands::init::files_to_create;
use crate::commands::output::{print_to_stderr, warn};
use crate::course;
use crate::submission::Submission;
use crate::text::one_line;

pub struct CheckTarget {
    pub assignment: Assignment,
    pub folder: PathBuf,
    /// Whether the assignment was loaded from the folder's `.grader` record, and not from an
    /// argument.
    pub is_recorded: bool,
}

impl CheckTarget {
    /// Finds the assignment and the folder to check. `typed` is the assignment argument, and `dir`
    /// is the folder argument.
    pub fn find(typed: Option<&Path>, dir: Option<&Path>) -> anyhow::Result<Self> {
        let target = Self::resolve(typed, dir)?;
        // A student can edit the copy of the assignment in their `.grader` folder, so an instructor
        // who checks their work must be told that this copy is in use. The note is not needed if
        // the command has no arguments and `.grader` only names a built-in assignment.
        if target.is_recorded && (typed.is_some() || !target.assignment.is_built_in()) {
            print_to_stderr(&one_line(&format!(
                "note: the assignment `{}` comes from {}, where `grader init` saves it. This is \
                 normal. (For instructors: a student can edit that copy, so name your own copy \
                 when you check their work.)",
                target.assignment.name,
                target.folder.join(RECORD_FOLDER).display()
            )));
        }
        Ok(target)
    }

    fn resolve(typed: Option<&Path>, dir: Option<&Path>) -> anyhow::Result<Self> {
        let start = match dir {
            Some(dir) => dir.to_owned(),
            None => env::current_dir().context("cannot find out what the current folder is")?,
        };
        // If no folder was named, search the parent folders too. The student may be in a subfolder,
        // such as `src`, of the folder that `grader init` set up.
        let mut around = start
            .ancestors()
            .take(if dir.is_some() { 1 } else { usize::MAX });
        let set_up = around.find_map(Self::set_up_in);
        match typed {
            Some(typed) => Self::named(typed, start, set_up.and_then(Result::ok), dir.is_none()),
            None => Ok(set_up.with_context(|| {
                format!(
                    "the grader does not know which assignment this folder is for. Go to the \
                     folder that `grader init` made, or name the assignment: `grader check NAME`, \
                     where NAME is one of {}",
                    built_in_names().join(", ")
                )
            })??),
        }
    }

    fn set_up_in(folder: &Path) -> Option<Result<Self, LoadError>> {
        Some(Assignment::recorded_in(folder)?.map(|assignment| Self {
            assignment,
            folder: folder.to_owned(),
            is_recorded: true,
        }))
    }

    fn named(
        typed: &Path,
        folder: PathBuf,
        set_up: Option<Self>,
        is_only_argument: bool,
    ) -> anyhow::Result<Self> {
        // Feedback names an instructor's own assignment `./NAME`. Match that to the record in the
        // student's folder, because the student may have no folder called NAME.
        let name = typed.strip_prefix(".").unwrap_or(typed);
        let set_up = set_up.filter(|own| name == Path::new(&own.assignment.name));
        match (Assignment::open(typed), set_up) {
            (Ok(assignment), None) => Ok(Self {
                assignment,
                folder,
                is_recorded: false,
            }),
            (Ok(assignment), Some(own)) => {
                if !typed.exists() && own.assignment.files != assignment.files {
                    warn(
                        "you named the built-in assignment, but this folder was set up with your \
                         instructor's version. To use your instructor's version, run `grader \
                         check` with no assignment name.",
                    );
                }
                Ok(Self {
                    assignment,
                    folder: own.folder,
                    is_recorded: false,
                })
            }
            (Err(LoadError::Unknown { .. }), Some(own)) => Ok(own),
            // The argument names a file that is not an assignment. Students often give their
            // compiled program the assignment's name.
            (Err(_), Some(own)) if typed.is_file() => Ok(own),
            // A single argument that is not an assignment may be the student's folder.
            (Err(unknown @ LoadError::Unknown { .. }), None) if is_only_argument => {
                Ok(Self::set_up_in(typed).ok_or(unknown)??)
            }
            (Err(error), _) => Err(error.into()),
        }
    }

    /// Reads the student's code as it is now. Fails if the folder has no code, if it is rejected as
    /// a submission, or if it contains the user's whole home folder.
    pub fn submission(&self) -> anyhow::Result<Submission> {
        let whole = self
            .folder
            .canonicalize()
            .unwrap_or_else(|_| self.folder.clone());
        let is_set_up = whole.join(RECORD_FOLDER).is_dir();
        let home = env::home_dir().and_then(|home| home.canonicalize().ok());
        ensure!(
            !home.is_some_and(|home| home.starts_with(&whole)) || is_set_up,
            "{} contains all of your files, not just one program. Use `cd` to go to the folder \
             with your code, and try again",
            whole.display()
        );
        let submission = course::read_one(&self.folder, &self.assignment)?;
        if let Some(reason) = &submission.refused {
            bail!(
                "{} cannot be checked: {reason}. Use a folder that contains only your code",
                whole.display()
            );
        }
        if submission.paths().iter().any(|path| self.is_code(path)) {
            return Ok(submission);
        }
        let languages = self.assignment.languages.values();
        if is_set_up {
            let choices = languages
                .map(|language| format!("{} for {}", files_to_create(language), language.name));
            bail!(
                "there is no code in {} yet. Write your code in that folder, and check again. \
                 Create {}",
                whole.display(),
                Vec::from_iter(choices).join(", or ")
            );
        }
        bail!(
            "there is no code in {} in a language that this assignment accepts ({}). Go to the \
             folder with your code, or begin with `grader init`",
            whole.display(),
            Vec::from_iter(languages.map(|language| language.name.as_str())).join(", ")
        )
    }

    pub fn is_code(&self, path: &str) -> bool {
        self.assignment.language_of(path).is_some()
    }
}
