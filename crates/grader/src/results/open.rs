//! Reads a stored `results.json`, for commands that work on a class that is already graded. The
//! file's format version is checked first, so that a file from a newer release gets a clear error
//! message.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::graded::{FORMAT, Results};
use super::people::Student;
use crate::text::decode_output;

pub const RESULTS_NAME: &str = "results.json";

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot read {}: {cause}. Run `grader grade` to create this file", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is damaged: {cause}. Run `grader grade` again", path.display())]
    Damaged {
        path: PathBuf,
        cause: serde_json::Error,
    },
    #[error(
        "{} was written by a newer version of the grader. The file has format {format}, but \
         this version reads formats up to {FORMAT}. Install the latest version",
        path.display()
    )]
    Newer { path: PathBuf, format: u32 },
}

/// The few fields of `Results` that a regrade needs from the previous run. They are much quicker to
/// read than the whole file.
#[derive(Deserialize)]
pub struct ResultsOutline {
    pub assignment: String,
    pub seed: u64,
    submissions: Vec<SubmissionAuthors>,
}

#[derive(Deserialize)]
struct SubmissionAuthors {
    id: String,
    students: Vec<Student>,
}

#[derive(Deserialize)]
struct FormatField {
    format: u32,
}

impl Results {
    /// Reads the results from `path`, which is a results file or an output folder of `grader
    /// grade`.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        open(path)
    }
}

impl ResultsOutline {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        open(path)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.submissions
            .iter()
            .map(|submission| submission.id.as_str())
    }

    /// Returns each submission's id and its students.
    pub fn authors(&self) -> impl Iterator<Item = (&str, &[Student])> {
        self.submissions
            .iter()
            .map(|submission| (submission.id.as_str(), &submission.students[..]))
    }
}

fn open<T: DeserializeOwned>(path: &Path) -> Result<T, OpenError> {
    let path = if path.is_dir() {
        path.join(RESULTS_NAME)
    } else {
        path.to_owned()
    };
    let bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(cause) => return Err(OpenError::Unreadable { path, cause }),
    };
    let text = decode_output(&bytes);
    let FormatField { format } = parse(&text, &path)?;
    if format > FORMAT {
        return Err(OpenError::Newer { path, format });
    }
    parse(&text, &path)
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, OpenError> {
    serde_json::from_str(text).map_err(|cause| OpenError::Damaged {
        path: path.into(),
        cause,
    })
}
