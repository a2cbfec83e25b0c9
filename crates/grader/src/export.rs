//! Results into a gradebook that a course site can import, and a zip that returns the feedback.

mod blank;
mod column;
mod feedback;
mod gradebook;

pub use feedback::feedback_zip;

use std::fmt;

use crate::intake::matching::{Directory, Match};
use crate::results::{Graded, Results, Site, Student};
use crate::text::{counted, points};
use gradebook::Gradebook;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub site: Site,
    /// The instructor's own export from the site.
    pub gradebook: Option<&'a [u8]>,
    pub column: Option<&'a str>,
    pub include_unreviewed: bool,
}

impl Request<'_> {
    /// A submission's score, or why it must not go to the student yet.
    fn release(&self, graded: &Graded) -> Result<f64, &'static str> {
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

/// Fills in one column of the instructor's gradebook, or of a new one.
pub fn gradebook(results: &Results, request: Request<'_>) -> Result<Export, String> {
    let mut warnings = Vec::new();
    let (mut book, placed) = match request.gradebook {
        Some(bytes) => {
            let book = Gradebook::open(bytes, results, request)?;
            let placed = find_rows(authors(results, request.site), &book);
            (book, placed)
        }
        None => blank::gradebook(results, request, &mut warnings)?,
    };
    let mut filled = 0;
    for (who, row) in placed {
        let graded = who.graded;
        let written = request
            .release(graded)
            .and_then(|score| book.fill(row?, score, graded.max_score));
        match written {
            Ok(remark) => {
                filled += 1;
                warnings.extend(remark.map(|remark| format!("{who}: {remark}")));
            }
            Err(reason) => warnings.push(format!("no grade for {who}: {reason}")),
        }
    }
    if filled == 0 {
        return Err(format!(
            "there is no grade to export\n  {}",
            warnings.join("\n  ")
        ));
    }
    let possible = book.first_points_possible();
    let out_of = points(possible.unwrap_or(results.submissions[0].max_score));
    if possible.is_none() {
        warnings.push(format!(
            "the points possible are not given, so check that the site's column is out of {out_of}"
        ));
    }
    let mut summary = format!(
        "Filled in {} under \"{}\", out of {out_of}.",
        counted(filled, "grade"),
        book.heading()
    );
    let untouched = book.students().count().saturating_sub(filled);
    if untouched > 0 {
        summary += &format!(" Left {} unchanged.", counted(untouched, "other student"));
    }
    Ok(Export {
        bytes: book.to_bytes().map_err(|cause| cause.to_string())?,
        summary,
        warnings,
    })
}

/// One of the students behind a submission, as far as a site can know them.
#[derive(Clone)]
struct Author<'a> {
    graded: &'a Graded,
    student: Student,
}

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

/// An author and the index of their row, or why they have none.
type Placed<'a> = (Author<'a>, Result<usize, &'static str>);

const AMBIGUOUS: &str = "they cannot be told from someone else, or have two submissions";

fn authors(results: &Results, site: Site) -> Vec<Author<'_>> {
    let has_own_ids = matches!(
        results.origin,
        Site::Canvas | Site::Moodle | Site::Brightspace
    );
    // Brightspace's numbers are in none of its gradebooks, and no site knows another's.
    let is_foreign = has_own_ids && (results.origin != site || site == Site::Brightspace);
    let mut authors = Vec::new();
    for graded in &results.submissions {
        let unnamed = graded
            .students
            .is_empty()
            .then(|| Student::named(&graded.id));
        for mut student in graded.students.iter().cloned().chain(unnamed) {
            student.site_id.take_if(|_| is_foreign);
            authors.push(Author { graded, student });
        }
    }
    authors
}

fn find_rows<'a>(authors: Vec<Author<'a>>, book: &Gradebook) -> Vec<Placed<'a>> {
    let (mut placed, mut alone) = (Vec::new(), Vec::new());
    for author in authors {
        match &book.members_of_team(&author.student)[..] {
            [] => alone.push(author),
            rows => placed.extend(rows.iter().map(|row| (author.clone(), Ok(*row)))),
        }
    }
    let (rows, listed): (Vec<usize>, Vec<Student>) = book.students().unzip();
    let matches = Directory::new(alone.iter().map(|author| &author.student))
        .pair_with(&Directory::new(&listed));
    let row = |found| match found {
        Match::One(at) => Ok(rows[at]),
        Match::Nobody => Err("they match nobody in the gradebook"),
        Match::Ambiguous => Err(AMBIGUOUS),
    };
    placed.extend(alone.into_iter().zip(matches.into_iter().map(row)));
    placed
}
