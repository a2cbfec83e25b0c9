//! Defines the two forms of a download that has been split by student. `layout` produces a
//! [`SplitClass`], whose files are listed but not read. `download` then reads the files and
//! produces a [`ClassSubmissions`], which is ready for grading.

use crate::results::{CoursePlatform, IgnoredFile, Student};
use crate::submission::{Submission, Upload};

/// A whole class's submissions, together with the files and students that have no submission.
#[derive(Debug)]
pub struct ClassSubmissions {
    pub origin: CoursePlatform,
    /// The submissions, sorted by id.
    pub submissions: Vec<Submission>,
    /// Files that belong to no submission.
    pub ignored: Vec<IgnoredFile>,
    pub has_roster: bool,
    /// The students on the roster who handed in nothing.
    pub missing: Vec<Student>,
    /// Warnings to show to the instructor before grading starts.
    pub warnings: Vec<String>,
}

/// A download that has been split into one upload for each student. The files have not been read
/// yet.
#[derive(Default)]
pub struct SplitClass {
    pub origin: CoursePlatform,
    pub uploads: Vec<Upload>,
    pub ignored: Vec<IgnoredFile>,
    pub warnings: Vec<String>,
}

impl SplitClass {
    /// Records that the file at `path` belongs to no submission, and why.
    pub fn ignore(&mut self, path: String, reason: impl Into<String>) {
        self.ignored.push(IgnoredFile {
            path,
            reason: reason.into(),
        });
    }
}
