//! Parses one adjustments file: a spreadsheet in which a marker gives marks, extensions and
//! comments, with one student in each row. Each cell that is filled in becomes a `Decision`. The
//! marking page also uses this file's parsers for numbers, days and dates, so both accept the same
//! text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::adjustment::Adjustment;
use super::columns::{Column, Headings, STUDENT_HEADINGS};
use super::decision::{Comment, Decision};
use super::sum::round;
use crate::assignment::{Assignment, Policy};
use crate::course::clock;
use crate::course::table::{self, InputRow, InputTable};
use crate::text::{points, printable};

const MOST_DAYS: f64 = 366.0;

struct FilledCell<'a> {
    heading: &'a str,
    column: &'a Column,
    text: &'a str,
}

pub(super) struct AdjustmentsFile<'a> {
    assignment: &'a Assignment,
    table: InputTable,
    who: usize,
    /// The indices of the columns, other than `who`, that also name the student.
    names: Vec<usize>,
    version: Option<usize>,
    columns: Vec<Column>,
}

impl<'a> AdjustmentsFile<'a> {
    pub fn parse(bytes: &[u8], assignment: &'a Assignment) -> Result<Self, String> {
        let known = Headings::of(assignment);
        let needs = "a row of headings such as `id,override,comment`";
        let table = InputTable::parse(bytes, |cell| known.has(cell), needs)?;
        let line = table.header.line;
        let Some(who) = table.column(&STUDENT_HEADINGS) else {
            return Err(format!(
                "line {line}: there is no `id` column. Add one, to say which student each row is \
                 for"
            ));
        };
        let mut columns = Vec::new();
        for (at, cell) in table.header.cells.iter().enumerate() {
            let is_spare =
                cell.trim().is_empty() && table.rows.iter().all(|row| row.get(Some(at)).is_none());
            match known.column(cell) {
                Some(column) => columns.push(column),
                None if is_spare => columns.push(Column::Other),
                None => {
                    return Err(format!(
                        "line {line}: {}",
                        known.unknown_heading_message(cell.trim())
                    ));
                }
            }
        }
        let names = STUDENT_HEADINGS
            .iter()
            .filter_map(|name| table.column(&[name]));
        Ok(Self {
            names: names.filter(|&at| at != who).collect(),
            version: table.column(&["version"]),
            assignment,
            table,
            who,
            columns,
        })
    }

    pub fn rows(&self) -> &[InputRow] {
        &self.table.rows
    }

    pub fn who<'r>(&self, row: &'r InputRow) -> Result<&'r str, String> {
        row.get(Some(self.who))
            .ok_or_else(|| "this row does not name a student. Fill in its `id` cell".into())
    }

    pub fn warning(&self) -> Option<String> {
        self.table.warning()
    }

    /// Returns the row's other names for the student, such as an email address beside the id.
    pub fn other_names<'r>(&'r self, row: &'r InputRow) -> impl Iterator<Item = &'r str> {
        self.names.iter().filter_map(|&at| row.get(Some(at)))
    }

    /// Finds the lines inside a multi-line cell that look like whole rows, and returns the id in
    /// each. A quotation mark that is not closed makes the following rows part of one cell.
    pub fn rows_inside<'r>(&self, row: &'r InputRow) -> impl Iterator<Item = &'r str> {
        let separator = char::from(self.table.separator);
        let lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        let width = self.columns.len();
        let full = lines.filter(move |line| width > 1 && line.split(separator).count() >= width);
        let who = self.who;
        full.filter_map(move |line| line.split(separator).nth(who))
    }

    /// Whether the row gives anything other than an extension or notes for staff. Such a row may be
    /// out of date if the student's files change.
    pub fn judges_the_work(&self, row: &InputRow) -> bool {
        self.filled(row).any(|cell| {
            !matches!(
                cell.column,
                Column::Other | Column::Due | Column::ExtensionDays
            )
        })
    }

    pub fn version<'r>(&self, row: &'r InputRow) -> Option<&'r str> {
        row.get(self.version)
    }

    /// Returns the row's contents in a form that does not depend on the order of the columns or on
    /// the file's format.
    pub fn canonical_text(&self, row: &InputRow) -> String {
        let cells = self
            .filled(row)
            .map(|cell| format!("{}={}", table::heading(cell.heading), cell.text));
        Vec::from_iter(cells.collect::<BTreeSet<_>>()).join("\n")
    }

    /// Adds the row's decisions to `adjustment`. Two rows may give the same value, but different
    /// values are an error, so that one marker never silently overrules another.
    pub fn apply(
        &self,
        row: &InputRow,
        place: &str,
        adjustment: &mut Adjustment,
    ) -> Result<(), String> {
        for cell in self.filled(row) {
            let mistake = |problem| format!("{} `{}` {problem}", cell.heading, cell.text);
            let decision = self.decision_in(cell.column, cell.text).map_err(mistake)?;
            if let Some(other) = decision.and_then(|decision| adjustment.decide(&decision, place)) {
                return Err(mistake(format!(
                    "conflicts with {other}. Keep only one of the two values"
                )));
            }
        }
        Ok(())
    }

    /// Returns the row's cells that are not blank.
    fn filled<'r>(&'r self, row: &'r InputRow) -> impl Iterator<Item = FilledCell<'r>> {
        self.columns.iter().enumerate().filter_map(|(at, column)| {
            Some(FilledCell {
                heading: self.table.header.cells[at].trim(),
                column,
                text: row.get(Some(at))?,
            })
        })
    }

    /// Parses one cell. Returns `None` for a column that changes nothing. An error is worded to
    /// follow the cell's text, as in "must be yes or no".
    fn decision_in(&self, column: &Column, cell: &str) -> Result<Option<Decision>, String> {
        let policy = self.assignment.policy.as_ref();
        let policy = policy.ok_or(
            "cannot be used, because the assignment has no deadline (no \
         [policy] in assignment.toml)",
        );
        Ok(Some(match column {
            Column::Due => Decision::Due {
                value: Some(extension(cell, policy?)?),
            },
            Column::ExtensionDays => {
                let extension = SignedDuration::from_hours(24 * i64::from(days(cell)?));
                Decision::Due {
                    value: Some(policy?.due.saturating_add(extension)),
                }
            }
            Column::HandedIn => Decision::HandedIn {
                value: clock::parse(cell)?.instant(None, policy?)?,
            },
            Column::DaysLate => {
                let value = Some(days(cell)?);
                policy?;
                Decision::DaysLate {
                    value,
                    before_extension: false,
                }
            }
            Column::Mark(of) => {
                let range = of
                    .range(self.assignment)
                    .ok_or("is for a test group that the assignment does not have")?;
                Decision::Mark {
                    of: of.clone(),
                    value: Some(number(cell, range)?),
                }
            }
            Column::Reviewed => Decision::Reviewed {
                value: yes_or_no(cell)?,
            },
            Column::Comment => Decision::Comment {
                comment: String::new(),
                value: Some(Comment::General {
                    text: printable(cell),
                }),
            },
            Column::Other => return Ok(None),
        }))
    }
}

/// Parses a number that must be within `range`. An error is worded to follow the cell's text, as in
/// "must be from 0 to 10". The errors of [`days`] and [`extension`] have the same form.
pub fn number(cell: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let value = round(table::number(cell)?);
    if (round(*range.start())..=round(*range.end())).contains(&value) {
        Ok(value)
    } else {
        Err(format!(
            "must be from {} to {}",
            points(*range.start()),
            points(*range.end())
        ))
    }
}

pub fn days(cell: &str) -> Result<u32, String> {
    let days = number(cell, 0.0..=MOST_DAYS)?;
    if days.fract() == 0.0 {
        Ok(days as u32)
    } else {
        Err("is not a whole number of days".into())
    }
}

/// Parses the new due time of an extension. A date with no time gets the usual due time of day.
pub fn extension(cell: &str, policy: &Policy) -> Result<DateTime, String> {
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
        _ => Err("must be yes or no"),
    }
}
