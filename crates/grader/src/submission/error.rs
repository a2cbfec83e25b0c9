//! Defines the error for a file or folder that the user gave to the grader, such as a download or a
//! roster. This error stops the whole command. A problem with one student's files does not: it is
//! recorded in `Submission::refused`.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: {problem}", path.display())]
    Unusable { path: PathBuf, problem: String },
    #[error("cannot keep submissions in the temporary folder: {0}. Free some space, or set TMPDIR")]
    NoRoom(io::Error),
}

impl InputError {
    pub fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::Unreadable {
            path: path.into(),
            cause,
        }
    }

    pub fn unusable(path: &Path, problem: impl ToString) -> Self {
        Self::Unusable {
            path: path.into(),
            problem: problem.to_string(),
        }
    }
}
