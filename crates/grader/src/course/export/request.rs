//! What is asked of an export, and what comes of it.

use crate::course::site::CourseSite;
use crate::results::Graded;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub site: &'static dyn CourseSite,
    /// The instructor's own export from the site.
    pub gradebook: Option<&'a [u8]>,
    pub column: Option<&'a str>,
    pub include_unreviewed: bool,
    pub controls: &'static Controls,
}

/// What a message calls the controls of an export. They are flags in a terminal, and fields on the
/// marking page.
pub struct Controls {
    pub site: &'static str,
    pub gradebook: &'static str,
    pub column: &'static str,
    pub feedback: &'static str,
    /// Why a score that needs review is left out.
    pub held_back: &'static str,
}

impl Controls {
    pub const FLAGS: Self = Self {
        site: "--to",
        gradebook: "--gradebook",
        column: "--column",
        feedback: "--feedback",
        held_back: "the work still needs review. To export its score anyway, add \
                    --include-unreviewed",
    };
}

impl Request<'_> {
    /// A submission's score, or why it must not go to the student yet.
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

/// A file for the site, and what the instructor should know before uploading it.
#[derive(Debug)]
pub struct Export {
    pub bytes: Vec<u8>,
    pub summary: String,
    pub warnings: Vec<String>,
}
