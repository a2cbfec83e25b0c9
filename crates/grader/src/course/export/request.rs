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
}

impl Request<'_> {
    /// A submission's score, or why it must not go to the student yet.
    pub fn release(&self, graded: &Graded) -> Result<f64, &'static str> {
        match graded.score {
            None => Err("it has no score"),
            Some(_) if graded.needs_review && !self.include_unreviewed => {
                Err("it needs review, and --include-unreviewed was not given")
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
