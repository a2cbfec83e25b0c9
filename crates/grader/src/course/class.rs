//! A download, split by student.

use crate::results::{Ignored, Site, Student};
use crate::submission::{Submission, Upload};

/// Everything in a download, accounted for.
#[derive(Debug)]
pub struct Class {
    pub origin: Site,
    /// Sorted by id.
    pub submissions: Vec<Submission>,
    /// Files that belong to no submission.
    pub ignored: Vec<Ignored>,
    pub has_roster: bool,
    /// On the roster, with nothing handed in.
    pub missing: Vec<Student>,
    /// What the instructor should hear before the run.
    pub warnings: Vec<String>,
}

/// A class whose files have not been read yet.
#[derive(Default)]
pub struct SplitClass {
    pub origin: Site,
    pub uploads: Vec<Upload>,
    pub ignored: Vec<Ignored>,
    pub warnings: Vec<String>,
}

impl SplitClass {
    pub fn ignore(&mut self, path: String, reason: impl Into<String>) {
        self.ignored.push(Ignored {
            path,
            reason: reason.into(),
        });
    }
}
