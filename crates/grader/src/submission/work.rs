//! A submission that has been read.

use std::io;

use serde::{Deserialize, Serialize};

use super::choose;
use super::store::{Store, StoredBytes};
use crate::assignment::Assignment;
use crate::build::Sources;
use crate::results::{Doubt, HandedIn, Ignored, Student};
use crate::text::SourceFile;

/// One student's work, or one team's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    /// Unique in the class whatever its letter case, and safe as a file name.
    pub id: String,
    pub students: Vec<Student>,
    pub handed_in: HandedIn,
    /// The due time that the course site gave these students, if that is later than the usual one.
    pub extension: Option<jiff::civil::DateTime>,
    /// The part of the course that the roster puts these students in.
    #[serde(default)]
    pub section: Option<String>,
    pub ignored: Vec<Ignored>,
    /// For the student.
    pub notes: Vec<String>,
    /// For staff.
    pub doubts: Vec<Doubt>,
    /// Why it cannot be graded at all.
    pub refused: Option<String>,
    /// The key of its likeliest language, if it has sources in any.
    pub language: Option<String>,
    /// The keys of the other languages that it has sources in.
    #[serde(skip)]
    pub other_languages: Vec<String>,
    #[serde(skip)]
    files: Vec<(String, StoredBytes)>,
}

impl Submission {
    /// One with no files yet.
    pub fn new(id: impl Into<String>, students: Vec<Student>, handed_in: HandedIn) -> Self {
        Self {
            id: id.into(),
            students,
            handed_in,
            ..Self::default()
        }
    }

    /// Files that need no unpacking, such as an assignment's starter.
    pub fn of_files(files: Vec<SourceFile>, assignment: &Assignment) -> io::Result<Self> {
        let mut submission = Self::default();
        submission.keep(files, assignment, &Store::default())?;
        Ok(submission)
    }

    /// The paths of [`Self::files`], sorted.
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// The files as they were when the submission was read.
    pub fn files(&self) -> io::Result<Vec<SourceFile>> {
        let files = self.files.iter();
        files
            .map(|(path, stored)| Ok(SourceFile::new(path, stored.read()?)))
            .collect()
    }

    /// The programs that the student may have meant, the likeliest first, or why there is none. They
    /// are worked out on demand, since a regrade seldom needs them.
    pub fn programs(&self, assignment: &Assignment) -> io::Result<Result<Vec<Sources>, String>> {
        Ok(match &self.language {
            Some(key) => choose::programs(assignment, key, &self.other_languages, &self.files()?),
            None => Err(choose::no_language(assignment)),
        })
    }

    /// The program at this place among [`Self::programs`], if there is one.
    pub fn program(&self, place: usize, assignment: &Assignment) -> io::Result<Option<Sources>> {
        Ok(self.programs(assignment)?.into_iter().flatten().nth(place))
    }

    pub fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.ignored.push(Ignored {
            path: path.into(),
            reason: reason.into(),
        });
    }

    /// Leaves out each of `files` that is `unwanted`.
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
