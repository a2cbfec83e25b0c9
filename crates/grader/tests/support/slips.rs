//! Reads a batch of correct programs, with a list of one-line bugs (slips) to make in them.

use std::fs;
use std::path::Path;

use grader::results::Graded;
use serde::Deserialize;

/// A row of `slips.tsv`.
#[derive(Clone, Debug, Deserialize)]
pub struct Slip {
    pub assignment: String,
    /// The program's name, which begins with its language and a `-`.
    pub program: String,
    pub file: String,
    right: String,
    wrong: String,
    pub what: String,
}

pub fn read(batch: &Path) -> Vec<Slip> {
    let mut reader = csv::ReaderBuilder::new();
    let table = reader
        .delimiter(b'\t')
        .quoting(false)
        .from_path(batch.join("slips.tsv"));
    table.unwrap().deserialize().map(Result::unwrap).collect()
}

impl Slip {
    /// Writes the program with its slip into `folder`, and returns the slip's line.
    pub fn write(&self, batch: &Path, folder: &Path) -> usize {
        let program = batch.join(&self.assignment).join(&self.program);
        for entry in walkdir::WalkDir::new(&program) {
            let entry = entry.unwrap();
            let copy = folder.join(entry.path().strip_prefix(&program).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        self.make_in(folder)
    }

    pub fn make_in(&self, folder: &Path) -> usize {
        let path = folder.join(&self.file);
        let text = fs::read_to_string(&path).unwrap();
        fs::write(&path, text.replacen(&self.right, &self.wrong, 1)).unwrap();
        text[..text.find(&self.right).unwrap()]
            .matches('\n')
            .count()
            + 1
    }

    /// Whether the repair is one edit, within three lines of the slip.
    pub fn is_found(&self, line: usize, graded: &Graded) -> bool {
        let edits = graded
            .examination
            .repair
            .as_ref()
            .map(|repair| &repair.edits[..]);
        matches!(edits, Some([edit]) if edit.file == self.file && edit.line.abs_diff(line) <= 3)
    }
}
