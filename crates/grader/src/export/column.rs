//! Which column of a gradebook takes the grades, and how many points it is out of.

use super::{Request, Site};
use crate::intake::roster;
use crate::intake::table::{self, Row, Table, heading};
use crate::results::Results;

pub(super) const POINTS_POSSIBLE: &str = "Points Possible";
pub(super) const POINTS_GRADE: &str = " Points Grade";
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
struct Candidate<'a> {
    at: usize,
    cell: &'a str,
    /// The [`heading`] of the assignment's name alone.
    title: String,
}

/// Each `name` is a [`heading`].
impl Candidate<'_> {
    fn is_titled(&self, name: &str) -> bool {
        !name.is_empty() && self.title == name
    }

    /// Whether `name` is the column's id, or a part of its title.
    fn holds(&self, name: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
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

/// The assignment's name in a heading that the site wrote for an assignment.
fn title(site: Site, cell: &str) -> Option<&str> {
    let is_number = |text: &str| text.trim().parse::<u64>().is_ok();
    match site {
        Site::Canvas => {
            let (title, id) = cell.strip_suffix(')')?.rsplit_once('(')?;
            is_number(id).then_some(title)
        }
        Site::Blackboard => {
            let (title, _) = cell.rsplit_once('|').filter(|(_, id)| is_number(id))?;
            Some(title.rsplit_once('[').map_or(title, |(title, _)| title))
        }
        Site::Brightspace => Some(
            &cell[..cell
                .to_ascii_lowercase()
                .rfind(&POINTS_GRADE.to_ascii_lowercase())?],
        ),
        Site::Folder | Site::Gradescope => None,
        Site::Moodle => (heading(cell) == "grade").then_some(cell),
    }
}

pub(super) fn choose(
    table: &Table,
    results: &Results,
    request: Request<'_>,
) -> Result<usize, String> {
    let site = request.site;
    let cells = || {
        table
            .header
            .cells
            .iter()
            .map(|cell| cell.trim())
            .enumerate()
    };
    let is_canvas_item = |at| {
        site == Site::Canvas
            && canvas_points(table, at).is_some_and(|cell| table::number(cell).is_ok())
    };
    let candidate = |(at, cell)| {
        let title = title(site, cell).or(is_canvas_item(at).then_some(cell))?;
        Some(Candidate {
            at,
            cell,
            title: heading(title),
        })
    };
    let candidates: Vec<Candidate<'_>> = cells().filter_map(candidate).collect();
    let found = match request.column {
        Some(name) => {
            let is_it =
                |cell: &str| heading(cell) == heading(name) && !roster::identifies(&heading(cell));
            let whole = cells().filter(|(_, cell)| is_it(cell)).map(|(at, _)| at);
            only(whole).or_else(|| named(&candidates, name))
        }
        None => guess(table, &candidates, results, site),
    };
    found.ok_or_else(|| {
        let listed: Vec<&str> = candidates.iter().map(|candidate| candidate.cell).collect();
        let site = site;
        match request.column {
            _ if listed.is_empty() => {
                format!("no column is headed as {site} heads its grades. Check --to, or give --column a whole heading")
            }
            Some(name) => format!("`{name}` does not name exactly one of these columns:\n  {}", listed.join("\n  ")),
            None => format!("say with --column which of these takes the grades:\n  {}", listed.join("\n  ")),
        }
    })
}

/// A column that is not named exactly like the assignment may be another's, whose grades must not be lost.
fn guess(
    table: &Table,
    candidates: &[Candidate<'_>],
    results: &Results,
    site: Site,
) -> Option<usize> {
    let names = [&results.title, &results.assignment].map(|name| heading(name));
    let exact = names
        .iter()
        .find_map(|name| the_one(candidates, |candidate| candidate.is_titled(name)));
    exact.or_else(|| {
        let alike = the_one(candidates, |candidate| {
            names.iter().any(|name| candidate.holds(name))
        });
        // A Moodle worksheet is for one assignment alone.
        alike
            .or_else(|| the_one(candidates, |_| true))
            .filter(|at| site == Site::Moodle || !has_grades(table, *at))
    })
}

fn has_grades(table: &Table, column: usize) -> bool {
    let people = roster::Columns::of(table);
    let mut cells = table
        .rows
        .iter()
        .filter(|row| people.student(row).is_some())
        .filter_map(|row| row.get(Some(column)));
    cells.any(|cell| !NOT_GRADES.contains(&heading(cell).as_str()))
}

/// The one column whose title is `name`, or else the one whose heading holds it.
fn named(candidates: &[Candidate<'_>], name: &str) -> Option<usize> {
    let name = heading(name);
    the_one(candidates, |candidate| candidate.is_titled(&name))
        .or_else(|| the_one(candidates, |candidate| candidate.holds(&name)))
}

fn the_one(candidates: &[Candidate<'_>], fits: impl Fn(&Candidate<'_>) -> bool) -> Option<usize> {
    only(candidates.iter().filter(|candidate| fits(candidate))).map(|candidate| candidate.at)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn is_canvas_points(row: &Row) -> bool {
    row.cells
        .iter()
        .any(|cell| heading(cell) == heading(POINTS_POSSIBLE))
}

fn canvas_points(table: &Table, column: usize) -> Option<&str> {
    table
        .rows
        .iter()
        .find(|row| is_canvas_points(row))?
        .get(Some(column))
}

/// The word after the colon that follows `label`, which is a [`heading`].
fn labelled<'a>(cell: &'a str, label: &str) -> Option<&'a str> {
    let (colon, _) = cell
        .rmatch_indices(':')
        .find(|(at, _)| heading(&cell[..*at]).ends_with(label))?;
    let rest = cell[colon + 1..].trim_start().trim_start_matches("up to ");
    rest.split([' ', ']', '>']).next()
}

/// What the column is out of for the student in `row`, if the gradebook says.
pub(super) fn points_possible(
    site: Site,
    table: &Table,
    column: usize,
    row: &Row,
) -> Result<Option<f64>, String> {
    let cell = table.header.cells[column].trim();
    let not_points = || {
        format!(
            "the column \"{cell}\" does not take points. Set it to points on the site, and export again"
        )
    };
    let written = match site {
        Site::Folder | Site::Gradescope => None,
        Site::Canvas => canvas_points(table, column),
        Site::Brightspace => labelled(cell, "maxpoints"),
        Site::Blackboard
            if ["Letter]", "Percentage]", "Text]", "Incomplete]"]
                .iter()
                .any(|kind| cell.contains(kind)) =>
        {
            return Err(not_points());
        }
        Site::Blackboard => labelled(cell, "totalpts"),
        Site::Moodle if table.column(&["scale"]).is_some() => return Err(not_points()),
        // In every language, the maximum follows the grade.
        Site::Moodle => {
            let maximum = table
                .column(&["maximumgrade"])
                .or((heading(cell) != "grade").then_some(column + 1));
            maximum.map(|at| row.get(Some(at)).unwrap_or_default())
        }
    };
    match written.map(|written| (written, table::number(written))) {
        None => Ok(None),
        Some((_, Ok(possible))) if possible > 0.0 => Ok(Some(possible)),
        Some((written, problem)) => {
            let problem = problem.err().unwrap_or("would make every grade zero");
            Err(format!(
                "the column \"{cell}\" is out of `{written}`, which {problem}"
            ))
        }
    }
}
