//! Defines the options of an export, and the file that an export produces. `grader export` and the
//! marking page each build a [`ExportRequest`] and receive an [`Export`].

use crate::course::site::CourseSite;
use crate::results::Graded;

#[derive(Clone, Copy)]
pub struct ExportRequest<'a> {
    pub site: &'static dyn CourseSite,
    /// The contents of the gradebook that the instructor exported from the site, if one was given.
    pub gradebook: Option<&'a [u8]>,
    pub column: Option<&'a str>,
    pub include_unreviewed: bool,
    pub controls: &'static ExportOptionNames,
}

/// The names by which messages refer to the options of an export. The options are flags on the
/// command line, and form fields on the marking page.
pub struct ExportOptionNames {
    pub site: &'static str,
    pub gradebook: &'static str,
    pub column: &'static str,
    pub feedback: &'static str,
    /// The reason that is shown when a score is left out because it needs review.
    pub held_back: &'static str,
}

impl ExportOptionNames {
    pub const FLAGS: Self = Self {
        site: "--to",
        gradebook: "--gradebook",
        column: "--column",
        feedback: "--feedback",
        held_back: "the work still needs review. To export its score anyway, add \
                    --include-unreviewed",
    };
}

impl ExportRequest<'_> {
    /// Returns a submission's score, or the reason why the score must not be sent to the student
    /// yet.
    pub fn releasable_score(&self, graded: &Graded) -> Result<f64, &'static str> {
        match graded.score {
            None => Err("the work has no score"),
            Some(_) if graded.needs_review && !self.include_unreviewed => {
                Err(self.controls.held_back)
            }
            Some(score) => Ok(score),
        }
    }
}

/// A file to upload to the course site, with a summary and warnings for the instructor.
#[derive(Debug)]
pub struct Export {
    pub bytes: Vec<u8>,
    pub summary: String,
    pub warnings: Vec<String>,
}
