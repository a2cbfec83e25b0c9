//! Provides a temporary directory in which a test writes an assignment and a class, and runs the
//! grader.

use std::fs;
use std::path::PathBuf;

use grader::results::{Graded, Results};
use tempfile::TempDir;

use crate::support::{Outcome, grader, run, write};

pub struct Directory(TempDir);

impl Directory {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let directory = Self(TempDir::new().unwrap());
        for (path, text) in files {
            directory.write(path, text);
        }
        directory
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        write(self.at(path), contents);
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    pub fn run(&self, words: &str) -> Outcome {
        run(grader().args(words.split_whitespace()).current_dir(&self.0))
    }

    /// Grades the folder `class` on the assignment in `task`, into `out`.
    #[track_caller]
    pub fn grade(&self) -> Vec<Graded> {
        let outcome = self.run("grade ./task class --out out");
        let results = Results::open(&self.at("out"));
        results
            .unwrap_or_else(|_| panic!("{outcome:#?}"))
            .submissions
    }
}

/// Each submission's id and score, and whether it needs review.
pub fn marks(all: &[Graded]) -> Vec<(&str, Option<f64>, bool)> {
    (all.iter()
        .map(|graded| (&*graded.id, graded.score, graded.needs_review)))
    .collect()
}

/// Returns an `assignment.toml` for the text judge. `judge` holds the keys of `[judge.text]`, and
/// `rest` follows them.
pub fn text_assignment(judge: &str, rest: &str) -> String {
    format!("format = 1\nname = \"task\"\n[judge.text]\n{judge}\n{rest}")
}
