//! Makes a new gradebook, for an export in which the instructor did not supply one. It has the
//! headings that the course site expects, and a row for each student who will get a grade.

use super::authors::{AMBIGUOUS, Author, AuthorRow, authors};
use super::gradebook::Gradebook;
use super::request::ExportRequest;
use crate::course::matching::{PersonIndex, PersonMatch, usernames_of_clones};
use crate::course::site::NewGradebook;
use crate::course::table::{InputRow, InputTable};
use crate::results::{CoursePlatform, Results};
use crate::text::points;

/// Returns a new gradebook with no grades in it yet, and each author's row in that gradebook.
pub fn gradebook<'a>(
    results: &'a Results,
    request: ExportRequest<'_>,
    warnings: &mut Vec<String>,
) -> Result<(Gradebook, Vec<AuthorRow<'a>>), String> {
    let site = request.site;
    let first = results.submissions.first();
    let out_of = points(first.map_or(0.0, |graded| graded.max_score));
    let give_a_gradebook = |problem: String| {
        let control = request.controls.gradebook;
        format!("{problem}. Export the gradebook from the site, and give it with {control}")
    };
    let NewGradebook {
        header,
        column,
        mut rows,
    } = site
        .new_gradebook(request.column.unwrap_or(&results.title), &out_of)
        .map_err(give_a_gradebook)?;
    let mut authors = authors(results, site);
    if results.origin == CoursePlatform::Folder && !site.quirks().has_worksheets {
        take_folders_for_usernames(&mut authors, warnings);
    }
    if authors
        .iter()
        .all(|author| site.new_row(&author.student, &out_of).is_none())
    {
        return Err(give_a_gradebook(format!(
            "the results contain no student ids that {} accepts",
            site.site()
        )));
    }
    let everyone = PersonIndex::new(authors.iter().map(|author| &author.student));
    let mut placed = Vec::new();
    for (author, found) in authors.into_iter().zip(everyone.pair_with(&everyone)) {
        let row = new_row(&author, found, request, &out_of).map(|cells| {
            rows.push(cells);
            rows.len() - 1
        });
        placed.push(AuthorRow { author, row });
    }
    let to_row = |cells| InputRow { line: 0, cells };
    let table = InputTable::new(to_row(header), rows.into_iter().map(to_row).collect());
    warnings.extend(site.quirks().new_gradebook_advice.map(String::from));
    Ok((Gradebook::new(site, table, column), placed))
}

/// Uses each submission's folder name as the student's username, if no student has any id.
fn take_folders_for_usernames(authors: &mut [Author<'_>], warnings: &mut Vec<String>) {
    if authors.iter().any(|author| author.student.has_id()) {
        return;
    }
    let ids = Vec::from_iter(authors.iter().map(|author| author.graded.id.as_str()));
    let of_clones = usernames_of_clones(&ids);
    let part = if of_clones.is_some() {
        "the end of "
    } else {
        ""
    };
    warnings.push(format!(
        "no gradebook was given and no roster supplied student ids, so {part}each folder's name \
         is used as the student's username"
    ));
    for (author, username) in authors.iter_mut().zip(of_clones.unwrap_or(ids)) {
        author.student.username = Some(username.into());
    }
}

/// Returns the cells of a new row for `author`, or the reason why the author gets no row. `found`
/// is the result of looking the author up among all the authors, which detects duplicates.
fn new_row(
    author: &Author<'_>,
    found: PersonMatch,
    request: ExportRequest<'_>,
    out_of: &str,
) -> Result<Vec<String>, &'static str> {
    // Make no row for a student with no grade to export, because importing a blank grade would
    // erase their grade on the site.
    request.releasable_score(author.graded)?;
    let cells = request
        .site
        .new_row(&author.student, out_of)
        .ok_or("this student has no id that the course site accepts")?;
    if matches!(found, PersonMatch::One(_)) {
        Ok(cells)
    } else {
        Err(AMBIGUOUS)
    }
}
