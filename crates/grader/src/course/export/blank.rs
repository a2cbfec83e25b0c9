//! A new gradebook, for an instructor who gave none: a row for each student who will get a grade.

use super::authors::{AMBIGUOUS, Author, Placed, authors};
use super::gradebook::Gradebook;
use super::request::Request;
use crate::course::matching::{Directory, Match};
use crate::course::site::{GIVE_GRADEBOOK, NewGradebook};
use crate::course::table::{Row, Table};
use crate::results::{Results, Site};
use crate::text::points;

/// The gradebook, and each student's row in it.
pub fn gradebook<'a>(
    results: &'a Results,
    request: Request<'_>,
    warnings: &mut Vec<String>,
) -> Result<(Gradebook, Vec<Placed<'a>>), String> {
    let site = request.site;
    let out_of = points(
        results
            .submissions
            .first()
            .map_or(0.0, |graded| graded.max_score),
    );
    let NewGradebook {
        header,
        column,
        mut rows,
    } = site.new_gradebook(request.column.unwrap_or(&results.title), &out_of)?;
    let mut authors = authors(results, site);
    if results.origin == Site::Folder && !site.quirks().has_worksheets {
        take_folders_for_usernames(&mut authors, warnings);
    }
    if authors
        .iter()
        .all(|author| site.new_row(&author.student, &out_of).is_none())
    {
        return Err(format!(
            "the results hold no ids that {} knows students by. {GIVE_GRADEBOOK}",
            site.site()
        ));
    }
    let everyone = Directory::new(authors.iter().map(|author| &author.student));
    let mut placed = Vec::new();
    for (author, found) in authors.into_iter().zip(everyone.pair_with(&everyone)) {
        let row = new_row(&author, found, request, &out_of).map(|cells| {
            rows.push(cells);
            rows.len() - 1
        });
        placed.push(Placed { author, row });
    }
    let table = Table {
        separator: b',',
        header: Row {
            line: 0,
            cells: header,
        },
        rows: rows
            .into_iter()
            .map(|cells| Row { line: 0, cells })
            .collect(),
    };
    Ok((Gradebook::new(site, table, column), placed))
}

fn take_folders_for_usernames(authors: &mut [Author<'_>], warnings: &mut Vec<String>) {
    if authors.iter().any(|author| author.student.has_id()) {
        return;
    }
    warnings.push(
        "with no --gradebook and no roster, each folder's name is taken to be a username".into(),
    );
    for author in authors {
        author.student.username = Some(author.graded.id.clone());
    }
}

/// `found` is who the author is among all of the authors.
fn new_row(
    author: &Author<'_>,
    found: Match,
    request: Request<'_>,
    out_of: &str,
) -> Result<Vec<String>, &'static str> {
    // A row with a blank grade would erase the grade on the site, so none is made for nothing.
    request.release(author.graded)?;
    let cells = request
        .site
        .new_row(&author.student, out_of)
        .ok_or("they have no id that the site knows")?;
    if matches!(found, Match::One(_)) {
        Ok(cells)
    } else {
        Err(AMBIGUOUS)
    }
}
