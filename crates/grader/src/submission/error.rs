//! What can be wrong with a file or a folder that a person named.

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
