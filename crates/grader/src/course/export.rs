//! Turns a class's results into files that a course site can import: a gradebook, and a zip of
//! feedback. `grader export` and the marking page both call this module. The marks go into one
//! column of the instructor's own gradebook, or into a new gradebook if none is given. Each student
//! whose mark cannot be exported is named in a warning.

use crate::course::listing::RowMatch;
use crate::results::Results;
use crate::text::{counted, points};
use authors::{AMBIGUOUS, Author, AuthorRow, authors};
use gradebook::Gradebook;

pub(super) mod authors;
mod blank;
mod column;
mod feedback;
mod gradebook;
mod request;

pub use feedback::feedback_zip;
pub use request::{Export, ExportOptionNames, ExportRequest};

/// Fills in one column of the instructor's gradebook, or of a new gradebook if none was given.
/// Fails if the gradebook cannot be used, or if no student has a grade to export.
pub fn gradebook(results: &Results, request: ExportRequest<'_>) -> Result<Export, String> {
    let mut warnings = Vec::new();
    let (mut book, placed) = match request.gradebook {
        Some(bytes) => {
            let book = Gradebook::open(bytes, results, request)?;
            warnings.extend(book.warning().map(|text| format!("the gradebook: {text}")));
            let placed = find_rows(authors(results, request.site), &book);
            (book, placed)
        }
        None => blank::gradebook(results, request, &mut warnings)?,
    };
    let mut filled = 0;
    for AuthorRow { author: who, row } in placed {
        let graded = who.graded;
        let written = request
            .releasable_score(graded)
            .and_then(|score| book.fill(row?, &who.student, score, graded.max_score));
        match written {
            Ok(warning) => {
                filled += 1;
                warnings.extend(warning.map(|warning| format!("{who}: {warning}")));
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
            "the gradebook does not give the maximum points, so check that the column on the \
             course site is out of {out_of}"
        ));
    }
    let mut summary = format!(
        "Filled in {} in the column \"{}\". Each is out of {out_of} points.",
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

/// Finds each author's row in the gradebook. A team gets one entry for each member's row.
fn find_rows<'a>(authors: Vec<Author<'a>>, book: &Gradebook) -> Vec<AuthorRow<'a>> {
    let found = book.find(&Vec::from_iter(
        authors.iter().map(|author| &author.student),
    ));
    let mut placed = Vec::new();
    for (author, found) in authors.into_iter().zip(found) {
        let rows = match found {
            RowMatch::Alone(row) => vec![Ok(row)],
            RowMatch::Team(rows) => rows.into_iter().map(Ok).collect(),
            RowMatch::Nobody => vec![Err("no row of the gradebook matches this student")],
            RowMatch::Ambiguous => vec![Err(AMBIGUOUS)],
        };
        placed.extend(rows.into_iter().map(|row| AuthorRow {
            author: author.clone(),
            row,
        }));
    }
    placed
}
