//! Lists the authors of the graded submissions, so that each can be found in a gradebook. An
//! *author* is a student, or a team that the download names only by the team's name.

use std::fmt;

use crate::course::site::{CourseSite, DownloadIds};
use crate::course::sites;
use crate::results::{Graded, Results, Student};

/// A student, paired with the result of their submission.
#[derive(Clone)]
pub struct Author<'a> {
    pub graded: &'a Graded,
    pub student: Student,
}

/// An author, and their row in the gradebook.
pub struct AuthorRow<'a> {
    pub author: Author<'a>,
    /// The index of the author's row, or the reason why the author has no row.
    pub row: Result<usize, &'static str>,
}

pub const AMBIGUOUS: &str = "two submissions or two students have this name or id, so the grader \
    does not know which grade belongs here. Enter this grade by hand";

impl fmt::Display for Author<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, label) = (&self.graded.id, self.student.label());
        if id.starts_with(label) && self.graded.students.len() < 2 {
            f.write_str(id)
        } else {
            write!(f, "{label} ({id})")
        }
    }
}

/// Returns the authors of every submission. The ids from the download are removed if `site`'s
/// gradebook does not use the same ids.
pub fn authors<'a>(results: &'a Results, site: &dyn CourseSite) -> Vec<Author<'a>> {
    let is_foreign = match sites::of(results.origin).map(|origin| origin.quirks().download_ids) {
        None | Some(DownloadIds::Absent) => false,
        Some(DownloadIds::InGradebook) => results.origin != site.site(),
        Some(DownloadIds::DownloadOnly) => true,
    };
    let mut authors = Vec::new();
    for graded in &results.submissions {
        for mut student in graded.authors() {
            student.site_id.take_if(|_| is_foreign);
            authors.push(Author { graded, student });
        }
    }
    authors
}
