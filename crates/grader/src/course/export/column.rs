//! Chooses the column of a gradebook that an export fills in, and reads that column's maximum
//! points. The instructor may name the column. Otherwise it is guessed from the assignment's title,
//! with care not to overwrite another assignment's grades.

use super::request::{ExportOptionNames, ExportRequest};
use crate::course::people::{self, StudentColumns};
use crate::course::site::{CourseSite, OutOf};
use crate::course::table::{self, InputRow, InputTable, heading};
use crate::results::Results;

/// The texts that course sites put in a cell with no grade, normalised by [`heading`].
const NOT_GRADES: [&str; 7] = [
    "",
    "na",
    "needsgrading",
    "inprogress",
    "ex",
    "excused",
    "exempt",
];

/// A column of the gradebook that contains some assignment's grades.
struct GradeColumn<'a> {
    at: usize,
    cell: &'a str,
    /// The assignment's title from the column's heading, normalised by [`heading`].
    title: String,
}

/// Every `name` that is passed to these methods must have been normalised by [`heading`].
impl GradeColumn<'_> {
    fn is_titled(&self, name: &str) -> bool {
        !name.is_empty() && self.title == name
    }

    /// Returns whether `name` is the column's numeric id, or is a part of the column's title.
    fn matches_loosely(&self, name: &str) -> bool {
        if name.chars().all(is_digit) {
            return self
                .cell
                .split(|c| !is_digit(c))
                .rfind(|digits| !digits.is_empty())
                == Some(name);
        }
        // The name `Lab 1` must not match the title `Lab 12`.
        self.title
            .split_once(name)
            .is_some_and(|(_, after)| !(name.ends_with(is_digit) && after.starts_with(is_digit)))
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Returns the index of the column to fill in, or a message that tells the instructor how to choose
/// one.
pub fn choose(
    table: &InputTable,
    results: &Results,
    request: ExportRequest<'_>,
) -> Result<usize, String> {
    let mut candidates = Vec::new();
    for at in 0..table.header.cells.len() {
        if let Some(title) = request.site.title(table, at) {
            candidates.push(GradeColumn {
                at,
                cell: table.heading_of(at),
                title: heading(title),
            });
        }
    }
    let found = match request.column {
        Some(name) => with_heading(table, name)
            .filter(|&at| candidates.iter().any(|one| one.at == at) || could_hold_grades(table, at))
            .or_else(|| named(&candidates, name)),
        None => guess(table, &candidates, results, request.site),
    };
    found.ok_or_else(|| advice(&candidates, request))
}

/// Returns the error message for when no single column could be chosen.
fn advice(candidates: &[GradeColumn<'_>], request: ExportRequest<'_>) -> String {
    let ExportOptionNames { site, column, .. } = request.controls;
    let listed: String = candidates
        .iter()
        .map(|candidate| format!("\n  {}", candidate.cell))
        .collect();
    match request.column {
        _ if candidates.is_empty() => format!(
            "the gradebook has no column that looks like a {} grade column. Check that you chose \
             the right site with {site}, or give the column's full heading with {column}",
            request.site.site()
        ),
        Some(name) => format!(
            "`{name}` must match exactly one of these columns of the gradebook, but does \
             not:{listed}"
        ),
        None => format!(
            "the grader cannot tell which column of the gradebook to fill in. Choose one of \
             these with {column}:{listed}"
        ),
    }
}

/// Returns the only column whose whole heading is `name`. Returns `None` if there is not exactly
/// one, or if `name` is a heading for students' names or ids.
fn with_heading(table: &InputTable, name: &str) -> Option<usize> {
    let name = Some(heading(name)).filter(|name| !people::identifies(name))?;
    only((0..table.header.cells.len()).filter(|&at| heading(table.heading_of(at)) == name))
}

/// Returns whether a column contains only numbers and is not the section column. Any other column
/// must not be overwritten.
fn could_hold_grades(table: &InputTable, column: usize) -> bool {
    StudentColumns::of(table).section != Some(column)
        && filled_cells(table, column).all(|cell| table::number(cell).is_ok())
}

/// Guesses the assignment's column, or returns `None` if no guess is safe. A column with exactly
/// the assignment's name is preferred. Any other column is used only if it has no grades yet,
/// because it may belong to another assignment. A Moodle worksheet is the exception, since it
/// covers only one assignment.
fn guess(
    table: &InputTable,
    candidates: &[GradeColumn<'_>],
    results: &Results,
    site: &dyn CourseSite,
) -> Option<usize> {
    let names = [&results.title, &results.assignment].map(|name| heading(name));
    let exact = names
        .iter()
        .find_map(|name| only_match(candidates, |candidate| candidate.is_titled(name)));
    exact.or_else(|| {
        let alike = only_match(candidates, |candidate| {
            names.iter().any(|name| candidate.matches_loosely(name))
        });
        alike
            .or_else(|| only_match(candidates, |_| true))
            .filter(|at| site.quirks().has_worksheets || !has_grades(table, *at))
    })
}

fn has_grades(table: &InputTable, column: usize) -> bool {
    filled_cells(table, column).next().is_some()
}

/// Returns the students' cells in a column, skipping the cells that mean "no grade".
fn filled_cells(table: &InputTable, column: usize) -> impl Iterator<Item = &str> {
    let people = StudentColumns::of(table);
    let rows = table.rows.iter();
    rows.filter(move |row| people.student(row).is_some())
        .filter_map(move |row| row.get(Some(column)))
        .filter(|cell| !NOT_GRADES.contains(&heading(cell).as_str()))
}

/// Returns the only column whose title is `name`, or else the only column that matches `name`
/// loosely.
fn named(candidates: &[GradeColumn<'_>], name: &str) -> Option<usize> {
    let name = heading(name);
    only_match(candidates, |candidate| candidate.is_titled(&name))
        .or_else(|| only_match(candidates, |candidate| candidate.matches_loosely(&name)))
}

fn only_match(
    candidates: &[GradeColumn<'_>],
    fits: impl Fn(&GradeColumn<'_>) -> bool,
) -> Option<usize> {
    only(candidates.iter().filter(|candidate| fits(candidate))).map(|candidate| candidate.at)
}

/// Returns the only item, or `None` if there is not exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Returns the column's maximum points for the student in `row`, or `None` if the gradebook does
/// not give them. Fails if the column is not graded in points, or if the maximum is not a positive
/// number.
pub fn points_possible(
    site: &dyn CourseSite,
    table: &InputTable,
    column: usize,
    row: &InputRow,
) -> Result<Option<f64>, String> {
    let cell = table.heading_of(column);
    let written = match site.out_of(table, column, row) {
        OutOf::Points(Some(written)) => written,
        OutOf::Points(None) => return Ok(None),
        OutOf::NotPoints => {
            return Err(format!(
                "the column \"{cell}\" is not graded in points. Change it to points on the \
                 course site, and export the gradebook from the site again"
            ));
        }
    };
    let problem = match table::number(written) {
        Ok(possible) if possible > 0.0 => return Ok(Some(possible)),
        Ok(_) => "would make every grade zero",
        Err(problem) => problem,
    };
    Err(format!(
        "the column \"{cell}\" is out of `{written}`, which {problem}"
    ))
}
