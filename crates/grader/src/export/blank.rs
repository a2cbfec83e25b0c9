//! A new gradebook, for an instructor who gave none: a row for each student who will get a grade.

use super::column::{POINTS_GRADE, POINTS_POSSIBLE};
use super::gradebook::Gradebook;
use super::{AMBIGUOUS, Author, Placed, Request, Site, authors};
use crate::intake::matching::{Directory, Match};
use crate::intake::table::{Row, Table};
use crate::results::{Results, Student};
use crate::text::{points, spreadsheet_cell};

const GIVE_GRADEBOOK: &str = "Export the gradebook from the site, and give it with --gradebook";

/// The gradebook, and each student's row in it.
pub(super) fn gradebook<'a>(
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
    let (header, column) = header(site, request.column.unwrap_or(&results.title))?;
    let mut authors = authors(results, site);
    if results.origin == Site::Folder
        && site != Site::Moodle
        && !authors.iter().any(|author| author.student.has_id())
    {
        warnings.push(
            "with no --gradebook and no roster, each folder's name is taken to be a username"
                .into(),
        );
        authors
            .iter_mut()
            .for_each(|author| author.student.username = Some(author.graded.id.clone()));
    }
    if authors
        .iter()
        .all(|author| row(site, &author.student, &out_of).is_none())
    {
        return Err(format!(
            "the results hold no ids that {} knows students by. {GIVE_GRADEBOOK}",
            site
        ));
    }
    let mut rows = Vec::new();
    if site == Site::Canvas {
        rows.push(cells(&[
            &format!("    {POINTS_POSSIBLE}"),
            "",
            "",
            "",
            "",
            &out_of,
        ]));
    }
    let everyone = Directory::new(authors.iter().map(|author| &author.student));
    let place = |(author, alone): (Author<'a>, Match)| {
        // A row with a blank grade would erase the grade on the site, so none is made for nothing.
        let at = request.release(author.graded).and_then(|_| {
            let cells =
                row(site, &author.student, &out_of).ok_or("they have no id that the site knows")?;
            matches!(alone, Match::One(_))
                .then(|| rows.push(cells))
                .ok_or(AMBIGUOUS)?;
            Ok(rows.len() - 1)
        });
        (author, at)
    };
    let placed = authors
        .into_iter()
        .zip(everyone.pair_with(&everyone))
        .map(place)
        .collect();
    let row = |cells| Row { line: 0, cells };
    let table = Table {
        separator: b',',
        header: row(header),
        rows: rows.into_iter().map(row).collect(),
    };
    Ok((Gradebook::new(site, table, column), placed))
}

fn cells(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| spreadsheet_cell(text)).collect()
}

/// The headings, and which of them is over the grades.
fn header(site: Site, title: &str) -> Result<(Vec<String>, usize), String> {
    Ok(match site {
        Site::Canvas => (
            cells(&[
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                title,
            ]),
            5,
        ),
        Site::Moodle => (
            cells(&[
                "Identifier",
                "Full name",
                "Grade",
                "Maximum Grade",
                "Last modified (grade)",
            ]),
            2,
        ),
        Site::Folder | Site::Gradescope => return Err(GIVE_GRADEBOOK.into()),
        Site::Blackboard if title.contains('|') => (cells(&["Username", title]), 1),
        Site::Blackboard => {
            return Err(format!(
                "Blackboard knows a column only by its id. {GIVE_GRADEBOOK}"
            ));
        }
        Site::Brightspace => {
            let title = if title.contains(POINTS_GRADE) {
                title.into()
            } else {
                format!("{title}{POINTS_GRADE}")
            };
            (
                cells(&["OrgDefinedId", "Username", &title, "End-of-Line Indicator"]),
                2,
            )
        }
    })
}

/// A student's row with no grade in it yet, if they have an id that the site reads.
fn row(site: Site, student: &Student, out_of: &str) -> Option<Vec<String>> {
    let [name, site_id, student_id, username] = [
        &student.name,
        &student.site_id,
        &student.student_id,
        &student.username,
    ]
    .map(|id| id.as_deref().unwrap_or_default());
    let any = |ids: &[&str]| ids.iter().any(|id| !id.is_empty());
    match site {
        Site::Canvas => any(&[site_id, student_id, username])
            .then(|| cells(&[name, site_id, student_id, username, "", ""])),
        Site::Moodle => any(&[site_id]).then(|| {
            // Moodle's own way to write "never", which is no formula.
            [
                cells(&[&format!("Participant {site_id}"), name, "", out_of]),
                vec!["-".into()],
            ]
            .concat()
        }),
        Site::Folder | Site::Gradescope => None,
        Site::Blackboard => any(&[username]).then(|| cells(&[username, ""])),
        Site::Brightspace => {
            any(&[student_id, username]).then(|| cells(&[student_id, username, "", "#"]))
        }
    }
}
