//! One marker's file of adjustments: its columns, and what their cells may hold.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::adjustment::{Adjustment, Given};
use super::sum::round;
use super::template;
use crate::assignment::{Assignment, Group, Policy};
use crate::course::clock;
use crate::course::table::{self, Row, Table, heading};
use crate::submission::Submission;
use crate::text::{closest, points, printable};

/// The headings that can name the student, the best first.
const WHO: [&str; 6] = ["id", "submission", "student", "username", "email", "name"];
const MOST_DAYS: f64 = 366.0;

#[derive(Clone, Copy)]
enum Column<'a> {
    Due,
    ExtensionDays,
    HandedIn,
    DaysLate,
    Mark(&'a Group),
    Extra,
    Override,
    Comment,
    Reviewed,
    /// It changes no mark.
    Other,
}

const COLUMNS: [(&str, Column<'static>); 13] = [
    ("due", Column::Due),
    ("extension_days", Column::ExtensionDays),
    ("handed_in", Column::HandedIn),
    ("days_late", Column::DaysLate),
    ("extra", Column::Extra),
    ("override", Column::Override),
    ("comment", Column::Comment),
    ("reviewed", Column::Reviewed),
    ("note", Column::Other),
    ("marker", Column::Other),
    ("why", Column::Other),
    ("score_so_far", Column::Other),
    ("version", Column::Other),
];

pub(super) struct Sheet<'a> {
    assignment: &'a Assignment,
    table: Table,
    who: usize,
    columns: Vec<Column<'a>>,
}

/// The heading of the column for a group's mark.
pub(super) fn mark_heading(group: &Group) -> String {
    format!("mark:{}", group.name)
}

impl<'a> Sheet<'a> {
    pub fn parse(bytes: &[u8], assignment: &'a Assignment) -> Result<Self, String> {
        let marks = assignment.groups.iter().filter(|group| group.points > 0.0);
        let known: Vec<(String, Column<'a>)> = (COLUMNS
            .into_iter()
            .chain(WHO.map(|name| (name, Column::Other))))
        .map(|(name, column)| (name.to_owned(), column))
        .chain(marks.map(|group| (mark_heading(group), Column::Mark(group))))
        .collect();
        let column = |cell: &str| {
            known
                .iter()
                .find(|(name, _)| heading(name) == heading(cell))
                .map(|(_, column)| *column)
        };
        let needs = "a row of headings such as `id,override,comment`";
        let table = Table::parse(bytes, |heading| column(heading).is_some(), needs)?;
        let line = table.header.line;
        let who = table.column(&WHO).ok_or_else(|| {
            format!("line {line}: there is no `id` column to say whose each row is")
        })?;
        let mut columns = Vec::new();
        for (at, cell) in table.header.cells.iter().enumerate() {
            let is_spare =
                cell.trim().is_empty() && table.rows.iter().all(|row| row.get(Some(at)).is_none());
            columns.push(
                column(cell)
                    .or(is_spare.then_some(Column::Other))
                    .ok_or_else(|| {
                        let names: Vec<&str> =
                            known.iter().map(|(name, _)| name.as_str()).collect();
                        format!("line {line}: {}", unknown_column(cell.trim(), &names))
                    })?,
            );
        }
        Ok(Self {
            assignment,
            table,
            who,
            columns,
        })
    }

    pub fn rows(&self) -> &[Row] {
        &self.table.rows
    }

    pub fn who<'r>(&self, row: &'r Row) -> Result<&'r str, String> {
        row.get(Some(self.who))
            .ok_or_else(|| "this row has no id".into())
    }

    /// Notes whether the row judges files that have since changed.
    pub fn check_version(
        &self,
        row: &Row,
        place: &str,
        submission: &Submission,
        adjustment: &mut Adjustment,
    ) {
        let judges = self.filled(row).any(|(_, column, _)| {
            !matches!(column, Column::Other | Column::Due | Column::ExtensionDays)
        });
        if let Some(version) = row.get(self.table.column(&["version"]))
            && judges
            && !version.eq_ignore_ascii_case(&template::version(submission))
        {
            adjustment.outdated.push(place.into());
        }
    }

    pub fn apply(&self, row: &Row, place: &str, adjustment: &mut Adjustment) -> Result<(), String> {
        self.filled(row).try_for_each(|(name, column, cell)| {
            self.apply_cell(column, cell, place, adjustment)
                .map_err(|problem| format!("{name} `{cell}` {problem}"))
        })
    }

    /// The heading, the column and the text of each cell that is not blank.
    fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (&'r str, Column<'a>, &'r str)> {
        let headed = self
            .table
            .header
            .cells
            .iter()
            .zip(&self.columns)
            .enumerate();
        headed.filter_map(|(at, (name, column))| Some((name.trim(), *column, row.get(Some(at))?)))
    }

    /// An error ends a sentence that begins with the cell.
    fn apply_cell(
        &self,
        column: Column<'_>,
        cell: &str,
        place: &str,
        to: &mut Adjustment,
    ) -> Result<(), String> {
        let policy = || {
            self.assignment
                .policy
                .as_ref()
                .ok_or("means nothing, since the assignment has no [policy]")
        };
        let most = self.assignment.max_score();
        match column {
            Column::Due => give(&mut to.due, extension(cell, policy()?)?, place),
            Column::ExtensionDays => {
                let extension = SignedDuration::from_hours(24 * i64::from(days(cell)?));
                give(&mut to.due, policy()?.due.saturating_add(extension), place)
            }
            Column::HandedIn => give(
                &mut to.arrival,
                clock::parse(cell)?.instant(None, policy()?)?,
                place,
            ),
            Column::DaysLate => give(&mut to.days_late, policy().and(Ok(days(cell)?))?, place),
            Column::Mark(group) => {
                let mut mark = to.marks.get(&group.name).cloned();
                give(&mut mark, number(cell, 0.0..=group.points)?, place)?;
                to.marks.extend(mark.map(|mark| (group.name.clone(), mark)));
                Ok(())
            }
            Column::Extra => give(&mut to.extra, number(cell, -most..=most)?, place),
            Column::Override => give(&mut to.final_score, number(cell, 0.0..=most)?, place),
            Column::Reviewed => give(&mut to.reviewed, yes_or_no(cell)?, place),
            Column::Comment => {
                let comment = printable(cell);
                if !to.comments.contains(&comment) {
                    to.comments.push(comment);
                }
                Ok(())
            }
            Column::Other => Ok(()),
        }
    }
}

fn unknown_column(cell: &str, known: &[&str]) -> String {
    let as_mark = format!("mark:{cell}");
    let group = known
        .iter()
        .copied()
        .find(|name| heading(name) == heading(&as_mark));
    let is_a_score = ["score", "grade", "mark", "points"].contains(&heading(cell).as_str());
    match is_a_score
        .then_some("override")
        .or(group)
        .or_else(|| closest(cell, known.iter().copied()))
    {
        _ if cell.is_empty() => "a column has something in it but no heading".into(),
        Some(meant) => format!("there is no column `{cell}`. Did you mean `{meant}`?"),
        None => {
            format!(
                "there is no column `{cell}`. Head your own remarks `note`. The columns are {}",
                known.join(", ")
            )
        }
    }
}

/// Fills a slot. Two markers may agree, but neither silently wins over the other.
fn give<T: PartialEq>(slot: &mut Option<Given<T>>, value: T, place: &str) -> Result<(), String> {
    match slot {
        Some(earlier) if earlier.value != value => Err(format!(
            "conflicts with {}. Keep one of them",
            earlier.place
        )),
        Some(_) => Ok(()),
        None => {
            *slot = Some(Given {
                value,
                place: place.into(),
            });
            Ok(())
        }
    }
}

fn number(cell: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let value = round(table::number(cell)?);
    if (round(*range.start())..=round(*range.end())).contains(&value) {
        Ok(value)
    } else {
        Err(format!(
            "is not from {} to {}",
            points(*range.start()),
            points(*range.end())
        ))
    }
}

fn days(cell: &str) -> Result<u32, String> {
    let days = number(cell, 0.0..=MOST_DAYS)?;
    if days.fract() == 0.0 {
        Ok(days as u32)
    } else {
        Err("is not a whole number of days".into())
    }
}

/// A bare date keeps the usual time of day.
fn extension(cell: &str, policy: &Policy) -> Result<DateTime, String> {
    let due = policy
        .zone
        .to_datetime(clock::parse(cell)?.instant(Some(policy.due.time()), policy)?);
    if due < policy.due {
        return Err(format!(
            "is before the usual due time, {}",
            policy.show(policy.instant(policy.due))
        ));
    }
    Ok(due)
}

fn yes_or_no(cell: &str) -> Result<bool, &'static str> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "done" | "✓" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err("is neither yes nor no"),
    }
}
