//! Results into a gradebook that a course site can import, and a zip that returns the feedback.

use crate::course::matching::{Directory, Match};
use crate::results::{Results, Student};
use crate::text::{counted, points};
use authors::{AMBIGUOUS, Author, Placed, authors};
use gradebook::Gradebook;

mod authors;
mod blank;
mod column;
mod feedback;
mod gradebook;
mod request;

pub use feedback::feedback_zip;
pub use request::{Export, Request};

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
    for Placed { author: who, row } in placed {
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

fn find_rows<'a>(authors: Vec<Author<'a>>, book: &Gradebook) -> Vec<Placed<'a>> {
    let (mut placed, mut alone) = (Vec::new(), Vec::new());
    for author in authors {
        match &book.rows_of_team(&author.student)[..] {
            [] => alone.push(author),
            rows => placed.extend(rows.iter().map(|&row| Placed {
                author: author.clone(),
                row: Ok(row),
            })),
        }
    }
    let (rows, listed): (Vec<usize>, Vec<Student>) = book.students().unzip();
    let matches = Directory::new(alone.iter().map(|author| &author.student))
        .pair_with(&Directory::new(&listed));
    for (author, found) in alone.into_iter().zip(matches) {
        let row = match found {
            Match::One(at) => Ok(rows[at]),
            Match::Nobody => Err("they match nobody in the gradebook"),
            Match::Ambiguous => Err(AMBIGUOUS),
        };
        placed.push(Placed { author, row });
    }
    placed
}
