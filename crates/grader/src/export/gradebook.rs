//! A site's gradebook, in which one column can be filled in and nothing else changed.

use std::io;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_8};

use super::{Request, Site, column};
use crate::intake::roster::{self, Columns};
use crate::intake::table::{self, Row, Table, heading};
use crate::results::{Results, Student};
use crate::text::points;

pub(super) struct Gradebook {
    site: Site,
    table: Table,
    people: Columns,
    /// Where the grades go.
    column: usize,
    /// What the file's byte order mark said, if it had one.
    marked_as: Option<&'static Encoding>,
    has_crlf: bool,
    has_decimal_comma: bool,
}

impl Gradebook {
    pub fn open(bytes: &[u8], results: &Results, request: Request<'_>) -> Result<Self, String> {
        // A Moodle worksheet may be in any language, but --column is then one of its headings.
        let known = |cell: &str| {
            roster::identifies(cell) || request.column.is_some_and(|name| heading(name) == cell)
        };
        let table = Table::parse(bytes, known, roster::NEEDS)?;
        let column = column::choose(&table, results, request)?;
        let book = Self {
            marked_as: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
            has_crlf: bytes.contains(&b'\r'),
            ..Self::new(request.site, table, column)
        };
        for (row, _) in book.students() {
            column::points_possible(book.site, &book.table, column, &book.table.rows[row])?;
        }
        Ok(book)
    }

    pub fn new(site: Site, table: Table, column: usize) -> Self {
        let mut people = Columns::of(&table);
        if site == Site::Moodle {
            people.site_id = people.site_id.or(Some(0));
        }
        let is_comma_decimal = |cell: &String| cell.contains(',') && table::number(cell).is_ok();
        let has_decimal_comma = table
            .rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(is_comma_decimal);
        Self {
            site,
            table,
            people,
            column,
            marked_as: None,
            has_crlf: false,
            has_decimal_comma,
        }
    }

    pub fn heading(&self) -> &str {
        self.table.header.cells[self.column].trim()
    }

    /// Each student, after the index of their row.
    pub fn students(&self) -> impl Iterator<Item = (usize, Student)> {
        self.table
            .rows
            .iter()
            .enumerate()
            .filter_map(|(at, row)| Some((at, self.people.student(row)?)))
    }

    /// A Moodle download names a team where its worksheet has a row for each member.
    pub fn members_of_team(&self, team: &Student) -> Vec<usize> {
        let group = self
            .table
            .column(&["group"])
            .filter(|_| self.site == Site::Moodle);
        let is_member = |row: &Row| {
            row.get(group)
                .is_some_and(|name| heading(name) == heading(team.label()))
        };
        self.table
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| is_member(row))
            .map(|(at, _)| at)
            .collect()
    }

    fn points_possible(&self, row: usize) -> Option<f64> {
        column::points_possible(self.site, &self.table, self.column, &self.table.rows[row]).ok()?
    }

    pub fn first_points_possible(&self) -> Option<f64> {
        self.points_possible(self.students().next()?.0)
    }

    /// Writes a grade and returns any remark on it, or says why the cell was left alone.
    pub fn fill(
        &mut self,
        at: usize,
        score: f64,
        out_of: f64,
    ) -> Result<Option<String>, &'static str> {
        let possible = self.points_possible(at).unwrap_or(out_of);
        let grade = points(if out_of > 0.0 {
            score * possible / out_of
        } else {
            score
        });
        let row = &self.table.rows[at];
        let old = row.get(Some(self.column)).unwrap_or_default();
        if ["ex", "excused", "exempt"].contains(&heading(old).as_str()) {
            return Err("the gradebook has them excused");
        }
        if row
            .get(self.table.column(&["gradecanbechanged"]))
            .is_some_and(|cell| heading(cell) == "no")
        {
            return Err("Moodle says that their grade cannot be changed");
        }
        let is_replaced = table::number(old).is_ok_and(|old| points(old) != grade);
        let remark = if self.site == Site::Moodle && score > out_of {
            Some(format!(
                "Moodle will skip {grade}, which is above the maximum"
            ))
        } else {
            is_replaced.then(|| format!("{grade} replaces {old}"))
        };
        let cells = &mut self.table.rows[at].cells;
        cells.resize(cells.len().max(self.column + 1), String::new());
        cells[self.column] = if self.has_decimal_comma {
            grade.replace('.', ",")
        } else {
            grade
        };
        Ok(remark)
    }

    /// The table as it came, without any title above it, in an encoding that the site reads.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let is_blackboard = self.site == Site::Blackboard;
        let is_readable = is_blackboard || b",;".contains(&self.table.separator);
        let mut writer = WriterBuilder::new()
            .flexible(true)
            .delimiter(if is_readable {
                self.table.separator
            } else {
                b','
            })
            .terminator(if self.has_crlf {
                Terminator::CRLF
            } else {
                Terminator::Any(b'\n')
            })
            .quote_style(if is_blackboard {
                QuoteStyle::Always
            } else {
                QuoteStyle::Necessary
            })
            .from_writer(Vec::new());
        for row in [&self.table.header].into_iter().chain(&self.table.rows) {
            writer.write_record(&row.cells)?;
        }
        let bytes = writer
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?;
        let marked = || format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
        Ok(match self.marked_as {
            Some(encoding) if encoding == UTF_8 => marked().into(),
            Some(_) if is_blackboard => {
                marked().encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            _ => bytes,
        })
    }
}
