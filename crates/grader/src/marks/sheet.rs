//! One marker's file of adjustments, and what its cells may hold.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::adjustment::{Adjustment, Given};
use super::columns::{Column, Headings, WHO};
use super::sum::round;
use super::template;
use crate::assignment::{Assignment, Policy};
use crate::course::clock;
use crate::course::table::{self, Row, Table};
use crate::submission::Submission;
use crate::text::{points, printable};

const MOST_DAYS: f64 = 366.0;

struct Cell<'a> {
    heading: &'a str,
    column: Column<'a>,
    text: &'a str,
}

pub(super) struct Sheet<'a> {
    assignment: &'a Assignment,
    table: Table,
    who: usize,
    columns: Vec<Column<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn parse(bytes: &[u8], assignment: &'a Assignment) -> Result<Self, String> {
        let known = Headings::of(assignment);
        let needs = "a row of headings such as `id,override,comment`";
        let table = Table::parse(bytes, |cell| known.column(cell).is_some(), needs)?;
        let line = table.header.line;
        let Some(who) = table.column(&WHO) else {
            return Err(format!(
                "line {line}: there is no `id` column to say whose each row is"
            ));
        };
        let mut columns = Vec::new();
        for (at, cell) in table.header.cells.iter().enumerate() {
            let is_spare =
                cell.trim().is_empty() && table.rows.iter().all(|row| row.get(Some(at)).is_none());
            match known.column(cell) {
                Some(column) => columns.push(column),
                None if is_spare => columns.push(Column::Other),
                None => return Err(format!("line {line}: {}", known.complaint(cell.trim()))),
            }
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
        let judges = self.filled(row).any(|cell| {
            !matches!(
                cell.column,
                Column::Other | Column::Due | Column::ExtensionDays
            )
        });
        if let Some(version) = row.get(self.table.column(&["version"]))
            && judges
            && !version.eq_ignore_ascii_case(&template::version(submission))
        {
            adjustment.outdated.push(place.into());
        }
    }

    pub fn apply(&self, row: &Row, place: &str, adjustment: &mut Adjustment) -> Result<(), String> {
        for Cell {
            heading,
            column,
            text,
        } in self.filled(row)
        {
            self.apply_cell(column, text, place, adjustment)
                .map_err(|problem| format!("{heading} `{text}` {problem}"))?;
        }
        Ok(())
    }

    /// The cells that are not blank.
    fn filled<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = Cell<'r>> {
        self.columns.iter().enumerate().filter_map(|(at, &column)| {
            Some(Cell {
                heading: self.table.header.cells[at].trim(),
                column,
                text: row.get(Some(at))?,
            })
        })
    }

    /// An error ends a sentence that begins with the cell.
    fn apply_cell(
        &self,
        column: Column<'_>,
        cell: &str,
        place: &str,
        to: &mut Adjustment,
    ) -> Result<(), String> {
        let policy = self.assignment.policy.as_ref();
        let policy = policy.ok_or("means nothing, since the assignment has no [policy]");
        let most = self.assignment.max_score();
        match column {
            Column::Due => give(&mut to.due, extension(cell, policy?)?, place),
            Column::ExtensionDays => {
                let extension = SignedDuration::from_hours(24 * i64::from(days(cell)?));
                give(&mut to.due, policy?.due.saturating_add(extension), place)
            }
            Column::HandedIn => give(
                &mut to.arrival,
                clock::parse(cell)?.instant(None, policy?)?,
                place,
            ),
            Column::DaysLate => {
                let days = days(cell)?;
                policy?;
                give(&mut to.days_late, days, place)
            }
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
