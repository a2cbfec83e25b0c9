//! Which column of a gradebook takes the grades, and how many points it is out of.

use super::request::{Controls, Request};
use crate::course::people::{self, StudentColumns};
use crate::course::site::{CourseSite, OutOf};
use crate::course::table::{self, Row, Table, heading};
use crate::results::Results;

/// What sites put in a cell that has no grade, each as a [`heading`].
const NOT_GRADES: [&str; 7] = [
    "",
    "na",
    "needsgrading",
    "inprogress",
    "ex",
    "excused",
    "exempt",
];

/// A column for an assignment's grades.
struct GradeColumn<'a> {
    at: usize,
    cell: &'a str,
    /// The [`heading`] of the assignment's name alone.
    title: String,
}

/// Each `name` is a [`heading`].
impl GradeColumn<'_> {
    fn is_titled(&self, name: &str) -> bool {
        !name.is_empty() && self.title == name
    }

    /// Whether `name` is the column's id, or a part of its title.
    fn matches_loosely(&self, name: &str) -> bool {
        if name.chars().all(is_digit) {
            return self
                .cell
                .split(|c| !is_digit(c))
                .rfind(|digits| !digits.is_empty())
                == Some(name);
        }
        // `Lab 1` is not in `Lab 12`.
        self.title
            .split_once(name)
            .is_some_and(|(_, after)| !(name.ends_with(is_digit) && after.starts_with(is_digit)))
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

pub fn choose(table: &Table, results: &Results, request: Request<'_>) -> Result<usize, String> {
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

fn advice(candidates: &[GradeColumn<'_>], request: Request<'_>) -> String {
    let Controls { site, column, .. } = request.controls;
    let listed: String = candidates
        .iter()
        .map(|candidate| format!("\n  {}", candidate.cell))
        .collect();
    match request.column {
        _ if candidates.is_empty() => format!(
            "no column has a heading like those of {}'s grade columns. Check that {site} is the \
             right site, or give the column's full heading with {column}",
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

/// The one column whose whole heading is `name`, unless that says who a row is about.
fn with_heading(table: &Table, name: &str) -> Option<usize> {
    let name = Some(heading(name)).filter(|name| !people::identifies(name))?;
    only((0..table.header.cells.len()).filter(|&at| heading(table.heading_of(at)) == name))
}

/// A column of sections or of other words must not be written over.
fn could_hold_grades(table: &Table, column: usize) -> bool {
    StudentColumns::of(table).section != Some(column)
        && filled_cells(table, column).all(|cell| table::number(cell).is_ok())
}

/// A column that is not named exactly like the assignment may be another's, whose grades must not
/// be lost.
fn guess(
    table: &Table,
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

fn has_grades(table: &Table, column: usize) -> bool {
    filled_cells(table, column).next().is_some()
}

/// The students' cells in a column, except those that only say that there is no grade.
fn filled_cells(table: &Table, column: usize) -> impl Iterator<Item = &str> {
    let people = StudentColumns::of(table);
    let rows = table.rows.iter();
    rows.filter(move |row| people.student(row).is_some())
        .filter_map(move |row| row.get(Some(column)))
        .filter(|cell| !NOT_GRADES.contains(&heading(cell).as_str()))
}

/// The one column whose title is `name`, or else the one whose heading holds it.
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

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// What the column is out of for the student in `row`, if the gradebook says.
pub fn points_possible(
    site: &dyn CourseSite,
    table: &Table,
    column: usize,
    row: &Row,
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
