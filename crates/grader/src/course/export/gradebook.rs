//! Keeps a course site's gradebook in memory while an export fills in one column. Every other cell
//! is left unchanged. The file is written back with its original separator, line endings and
//! encoding, as far as the site can import them.

use std::io;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_8};

use super::column;
use super::request::ExportRequest;
use crate::course::clock;
use crate::course::listing::{RowMatch, StudentRows};
use crate::course::people::{self, StudentColumns};
use crate::course::site::{CourseSite, OutOf};
use crate::course::table::{self, InputTable, heading};
use crate::results::{Results, Student};
use crate::text::points;

pub struct Gradebook {
    site: &'static dyn CourseSite,
    table: InputTable,
    people: StudentColumns,
    /// The index of the column that receives the grades.
    column: usize,
    has_byte_order_mark: bool,
    has_crlf: bool,
    has_decimal_comma: bool,
}

impl Gradebook {
    pub fn open(
        bytes: &[u8],
        results: &Results,
        request: ExportRequest<'_>,
    ) -> Result<Self, String> {
        // A Moodle worksheet may be in any language, so also recognise the header row by the
        // heading that was given with --column.
        let named = request.column.map(heading);
        let table = InputTable::parse(
            bytes,
            |cell| people::identifies(cell) || named.as_deref() == Some(cell),
            people::REQUIRED_HEADINGS,
        )?;
        let column = column::choose(&table, results, request)?;
        let book = Self {
            has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
            has_crlf: bytes.contains(&b'\r'),
            ..Self::new(request.site, table, column)
        };
        for (row, _) in book.students() {
            column::points_possible(book.site, &book.table, column, &book.table.rows[row])?;
        }
        Ok(book)
    }

    pub fn new(site: &'static dyn CourseSite, table: InputTable, column: usize) -> Self {
        let has_decimal_comma = has_decimal_comma(site, &table, column);
        Self {
            site,
            people: site.people(&table),
            table,
            column,
            has_byte_order_mark: false,
            has_crlf: false,
            has_decimal_comma,
        }
    }

    pub fn heading(&self) -> &str {
        self.table.heading_of(self.column)
    }

    /// Returns the row index and the student for every student in the gradebook.
    pub fn students(&self) -> impl Iterator<Item = (usize, Student)> {
        self.table
            .rows
            .iter()
            .enumerate()
            .filter_map(|(at, row)| Some((at, self.people.student(row)?)))
    }

    pub fn find(&self, authors: &[&Student]) -> Vec<RowMatch> {
        StudentRows::new(&self.table, &self.people, Some(self.site)).find(authors)
    }

    /// Returns a warning if the file's encoding had to be guessed.
    pub fn warning(&self) -> Option<String> {
        self.table.warning()
    }

    fn points_possible(&self, row: usize) -> Option<f64> {
        column::points_possible(self.site, &self.table, self.column, &self.table.rows[row]).ok()?
    }

    pub fn first_points_possible(&self) -> Option<f64> {
        self.points_possible(self.students().next()?.0)
    }

    /// Writes a student's grade into row `at`, scaled from `out_of` to the column's maximum.
    /// Returns a warning for the instructor if one is needed, as when an earlier grade is replaced.
    /// An error says why the cell was left unchanged.
    pub fn fill(
        &mut self,
        at: usize,
        student: &Student,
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
            return Err("the gradebook shows this student as excused");
        }
        if let Some(reason) = self.site.lock_reason(&self.table, row) {
            return Err(reason);
        }
        if let (Some(graded), Some(now)) = (&student.listed_time, self.people.time(row))
            && !clock::are_alike(graded, now)
        {
            return Err(
                "the gradebook shows that this student has handed in again since the download. \
                 Download and grade the new submission",
            );
        }
        let is_replaced = table::number(old).is_ok_and(|old| points(old) != grade);
        let warning = if self.site.quirks().skips_grades_above_maximum && score > out_of {
            Some(format!(
                "{} will not import the grade {grade}, because it is above the maximum",
                self.site.site()
            ))
        } else {
            is_replaced.then(|| format!("the new grade {grade} replaces {old}"))
        };
        let cells = &mut self.table.rows[at].cells;
        cells.resize(cells.len().max(self.column + 1), String::new());
        cells[self.column] = if self.has_decimal_comma {
            grade.replace('.', ",")
        } else {
            grade
        };
        Ok(warning)
    }

    /// Returns the gradebook as a file in its original format, without any title rows that were
    /// above the header. UTF-16 is kept only for Blackboard, because the other sites cannot import
    /// it.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let wants_own_dialect = self.site.quirks().wants_own_dialect;
        let separator = self.table.separator;
        let is_readable = wants_own_dialect || b",;".contains(&separator);
        let mut writer = WriterBuilder::new()
            .flexible(true)
            .delimiter(if is_readable { separator } else { b',' })
            .terminator(if self.has_crlf {
                Terminator::CRLF
            } else {
                Terminator::Any(b'\n')
            })
            .quote_style(if wants_own_dialect {
                QuoteStyle::Always
            } else {
                QuoteStyle::Necessary
            })
            .from_writer(Vec::new());
        for row in [&self.table.header].into_iter().chain(&self.table.rows) {
            writer.write_record(&row.cells)?;
        }
        let bytes = writer.into_inner().map_err(|error| error.into_error())?;
        let text = String::from_utf8_lossy(&bytes);
        let encoding = self.table.encoding;
        let is_utf16 = encoding != encoding.output_encoding();
        Ok(if is_utf16 && wants_own_dialect {
            let marked = format!("\u{feff}{text}");
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_8 && self.has_byte_order_mark {
            format!("\u{feff}{text}").into()
        } else {
            encoding.encode(&text).0.into()
        })
    }
}

/// Returns whether the gradebook writes numbers with a decimal comma, as in `7,5`. Only grades and
/// maximums are checked, because a comment may look like a number.
fn has_decimal_comma(site: &dyn CourseSite, table: &InputTable, column: usize) -> bool {
    let mut graded = Vec::from_iter(0..table.header.cells.len());
    graded.retain(|&at| at == column || site.title(table, at).is_some());
    table.rows.iter().any(|row| {
        let maximum = match site.out_of(table, column, row) {
            OutOf::Points(written) => written,
            OutOf::NotPoints => None,
        };
        let mut cells = graded
            .iter()
            .filter_map(|&at| row.get(Some(at)))
            .chain(maximum);
        cells.any(|cell| cell.contains(',') && table::number(cell).is_ok())
    })
}
