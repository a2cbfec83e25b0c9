//! Defines [`Submission`], which is one student's work after its files have been read. It contains
//! the files to grade, who handed them in and when, and what was noticed while reading them. The
//! later stages of grading start from this type.

use std::io;

use serde::{Deserialize, Serialize};

use super::choose;
use super::store::{Store, StoredBytes};
use crate::assignment::Assignment;
use crate::build::Sources;
use crate::results::{Doubt, HandedIn, IgnoredFile, Student};
use crate::text::SourceFile;

/// The work that one student or one team handed in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    /// The submission's id. It is safe as a file's name, and is unique in the class even if letter
    /// case is ignored.
    pub id: String,
    pub students: Vec<Student>,
    pub handed_in: HandedIn,
    /// The due time that the course site gave these students, if it is later than the usual due
    /// time.
    pub extension: Option<jiff::civil::DateTime>,
    /// The section of the course that the roster puts these students in.
    #[serde(default)]
    pub section: Option<String>,
    pub ignored: Vec<IgnoredFile>,
    /// Notes for the student about how their files were handled.
    pub notes: Vec<String>,
    /// The reasons for review that were found while reading the files. They are for staff.
    pub doubts: Vec<Doubt>,
    /// The reason why the files were rejected, if the submission cannot be graded at all.
    pub refused: Option<String>,
    /// The key of the most likely language, or `None` if there is no code in any of the
    /// assignment's languages.
    pub language: Option<String>,
    /// The keys of the other languages in which the submission has source files.
    #[serde(skip)]
    pub other_languages: Vec<String>,
    #[serde(skip)]
    files: Vec<(String, StoredBytes)>,
}

impl Submission {
    /// Creates a submission that has no files yet.
    pub fn new(id: impl Into<String>, students: Vec<Student>, handed_in: HandedIn) -> Self {
        Self {
            id: id.into(),
            students,
            handed_in,
            ..Self::default()
        }
    }

    /// Creates a submission from files that need no unpacking, such as an assignment's starter
    /// code.
    pub fn of_files(files: Vec<SourceFile>, assignment: &Assignment) -> io::Result<Self> {
        let mut submission = Self::default();
        submission.keep(files, assignment, &Store::default())?;
        Ok(submission)
    }

    /// Returns the paths of [`Self::files`], in the same order.
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Returns the files with the contents that they had when the submission was read.
    pub fn files(&self) -> io::Result<Vec<SourceFile>> {
        let files = self.files.iter();
        files
            .map(|(path, stored)| Ok(SourceFile::new(path, stored.read()?)))
            .collect()
    }

    /// Returns the programs that the student may have meant, the most likely first. The inner error
    /// tells the student why there is no program to compile. The programs are worked out on demand,
    /// because grading again from the cache seldom needs them.
    pub fn programs(&self, assignment: &Assignment) -> io::Result<Result<Vec<Sources>, String>> {
        Ok(match &self.language {
            Some(key) => choose::programs(assignment, key, &self.other_languages, &self.files()?),
            None => Err(choose::no_language(assignment)),
        })
    }

    /// Returns the program at index `place` in [`Self::programs`], or `None` if there is none.
    pub fn program(&self, place: usize, assignment: &Assignment) -> io::Result<Option<Sources>> {
        Ok(self.programs(assignment)?.into_iter().flatten().nth(place))
    }

    /// Records that the file at `path` is not graded, and why.
    pub fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.ignored.push(IgnoredFile {
            path: path.into(),
            reason: reason.into(),
        });
    }

    /// Removes the `unwanted` files from `files`, and records each as left out for `reason`.
    pub(super) fn leave_out_all(
        &mut self,
        files: &mut Vec<SourceFile>,
        reason: &str,
        unwanted: impl Fn(&SourceFile) -> bool,
    ) {
        for file in files.extract_if(.., |file| unwanted(file)) {
            self.leave_out(&file.path, reason);
        }
    }

    /// Saves `files` in `store` as the submission's files, and works out their languages.
    pub(super) fn keep(
        &mut self,
        files: Vec<SourceFile>,
        assignment: &Assignment,
        store: &Store,
    ) -> io::Result<()> {
        let mut languages = choose::languages(assignment, &files).into_iter();
        (self.language, self.other_languages) = (languages.next(), languages.collect());
        for file in files {
            self.files
                .push((file.path, store.keep(&mut &file.bytes[..])?));
        }
        Ok(())
    }
}
