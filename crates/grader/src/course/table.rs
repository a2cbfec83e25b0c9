//! Tables as people save them: a workbook, or text with any common separator and encoding, with
//! titles and blank rows.

mod delimited;
mod row;
mod workbook;

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use crate::submission::InputError;
use crate::text::{decode_and_name, list, read_within, spreadsheet_cell, squash};

pub use row::Row;

const MEGABYTES: u64 = 20;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be.
const TITLE_ROWS: usize = 30;

#[derive(Clone, Debug)]
pub struct Table {
    pub separator: u8,
    pub encoding: &'static Encoding,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
    /// The first row that begins with each word, once that is asked for.
    by_label: OnceLock<HashMap<String, usize>>,
}

/// Says whether a [`heading`] is one that the table's reader knows.
type HeadingTest<'a> = &'a dyn Fn(&str) -> bool;

/// The bytes of a table that a person named.
pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    read_within(path, MEGABYTES).map_err(|cause| InputError::unreadable(path, cause))
}

/// A heading without its case, spaces and punctuation.
pub fn heading(cell: &str) -> String {
    squash(cell)
}

impl Table {
    pub fn new(header: Row, rows: Vec<Row>) -> Self {
        Self {
            separator: b',',
            encoding: UTF_8,
            header,
            rows,
            by_label: OnceLock::new(),
        }
    }

    /// The header is the row with most headings that are `known`. `needs` tells a person which
    /// those are.
    pub fn parse(bytes: &[u8], known: impl Fn(&str) -> bool, needs: &str) -> Result<Self, String> {
        let table = if bytes.starts_with(b"PK\x03\x04") {
            Self::of_workbook(bytes, &known)?
        } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(
                "this Excel workbook is in the old .xls format, or is locked with a password. \
                 Save it as .xlsx or CSV"
                    .into(),
            );
        } else {
            Self::of_text(bytes, &known)?
        };
        let is_empty = bytes.trim_ascii().is_empty();
        let what = if is_empty {
            "the file is empty"
        } else {
            "no header row was found"
        };
        table.ok_or_else(|| format!("{what}. It needs {needs}"))
    }

    fn of_workbook(bytes: &[u8], known: HeadingTest) -> Result<Option<Self>, String> {
        let mut sheets = workbook::sheets(bytes)?;
        sheets.retain(|sheet| find_header(&sheet.rows, known).is_some());
        if sheets.len() > 1 {
            let names = Vec::from_iter(sheets.into_iter().map(|sheet| sheet.name));
            return Err(format!(
                "the sheets {} each contain a table. Save the sheet that you want to use as a \
                 separate file",
                list(&names)
            ));
        }
        let Some(mut sheet) = sheets.pop() else {
            return Ok(None);
        };
        if let Some(line) = sheet.uncalculated_line {
            return Err(format!(
                "line {line}: a formula was saved without its value. Open the workbook in a \
                 spreadsheet program and save it, so that its formulas are calculated"
            ));
        }
        // A workbook does not keep the blank headings at the end of its header.
        let width = sheet.rows.iter().map(Row::width).max().unwrap_or(0);
        if let Some(HeaderPosition { at, .. }) = find_header(&sheet.rows, known) {
            sheet.rows[at].cells.resize(width, String::new());
        }
        Self::of_rows(sheet.rows, known)
    }

    fn of_text(bytes: &[u8], known: HeadingTest) -> Result<Option<Self>, String> {
        let (text, encoding) = decode_and_name(bytes);
        let mut text = text.trim_start_matches('\u{feff}').to_owned();
        if text.contains('\0') {
            return Err(
                "this file is not text, or its encoding is unknown. Save it as CSV UTF-8".into(),
            );
        }
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        // `max_by_key` takes the last of equals.
        let separators = SEPARATORS.into_iter().rev();
        let fits = separators.map(|separator| (fit(&text, separator, known), separator));
        let Some((fit, separator)) = fits.max_by_key(|(fit, _)| *fit) else {
            return Ok(None);
        };
        // A table with no header is read only for the sake of any stray quotation mark at its top.
        let most = if fit.is_some() {
            usize::MAX
        } else {
            TITLE_ROWS
        };
        let rows = row::collect(delimited::rows(&text, separator).take(most))?;
        let Some(table) = Self::of_rows(rows, known)? else {
            return Ok(None);
        };
        let width = table.header.cells.len();
        if let Some(row) = table.rows.iter().find(|row| row.width() > width) {
            return Err(format!(
                "line {}: the row has more cells than the header. Put quotes round a cell that \
                 holds `{}`",
                row.line,
                char::from(separator).escape_default()
            ));
        }
        Ok(Some(Self {
            separator,
            encoding,
            ..table
        }))
    }

    fn of_rows(mut rows: Vec<Row>, known: HeadingTest) -> Result<Option<Self>, String> {
        let Some(HeaderPosition { at, .. }) = find_header(&rows, known) else {
            return Ok(None);
        };
        let header = rows[at].clone();
        let is_repeat = |row: &Row| {
            row.filled().map(heading).eq(header.filled().map(heading))
                && row.width() == header.width()
        };
        if let Some(other) = rows
            .iter()
            .find(|row| is_a_header(row, known) && !is_repeat(row))
        {
            return Err(format!(
                "line {}: this is a second row of headings, which differs from the row on line \
                 {}. Keep each table in a separate file",
                other.line.max(header.line),
                other.line.min(header.line)
            ));
        }
        rows.drain(..=at);
        // Files that were joined end to end repeat it.
        rows.retain(|row| !is_repeat(row));
        Ok(Some(Self::new(header, rows)))
    }

    /// What to tell whoever saved it, if its encoding had to be guessed.
    pub fn warning(&self) -> Option<String> {
        (self.encoding.output_encoding() != UTF_8).then(|| {
            format!(
                "this file is not in UTF-8, and was read as {}. If any letters look wrong, save \
                 it as CSV UTF-8",
                self.encoding.name()
            )
        })
    }

    /// The row whose first cell with letters is this [`heading`].
    pub fn row_labelled(&self, label: &str) -> Option<&Row> {
        let by_label = self.by_label.get_or_init(|| {
            let rows = self.rows.iter().enumerate().rev();
            let labels = rows.filter_map(|(at, row)| {
                let label = row
                    .filled()
                    .find(|cell| cell.contains(char::is_alphabetic))?;
                Some((heading(label), at))
            });
            labels.collect()
        });
        Some(&self.rows[*by_label.get(label)?])
    }

    pub fn heading_of(&self, column: usize) -> &str {
        self.header.cells[column].trim()
    }

    /// The column with the first of these headings that the table has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let cells = &self.header.cells;
        let position = |wanted: &&str| cells.iter().position(|cell| heading(cell) == *wanted);
        headings.iter().find_map(position)
    }
}

struct HeaderPosition {
    at: usize,
    known_headings: usize,
}

fn find_header(rows: &[Row], known: HeadingTest) -> Option<HeaderPosition> {
    let top = rows.iter().take(TITLE_ROWS).enumerate().rev();
    let headers = top.map(|(at, row)| HeaderPosition {
        at,
        known_headings: known_headings(row, known),
    });
    headers
        .filter(|header| header.known_headings > 0)
        .max_by_key(|header| header.known_headings)
}

fn known_headings(row: &Row, known: HeadingTest) -> usize {
    row.filled().filter(|cell| known(&heading(cell))).count()
}

/// A title or a student's row may have a heading's word in it, but hardly several.
fn is_a_header(row: &Row, known: HeadingTest) -> bool {
    row.filled()
        .next()
        .is_some_and(|first| known(&heading(first)))
        && known_headings(row, known) > (row.filled().count() / 2).max(1)
}

/// How well a separator suits the top of a text. The earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorFit {
    known_headings: usize,
    width: usize,
    has_no_wider_row: bool,
}

fn fit(text: &str, separator: u8, known: HeadingTest) -> Option<SeparatorFit> {
    let top = delimited::rows(text, separator).take(10 * TITLE_ROWS);
    let top = row::collect(top.filter(Result::is_ok)).ok()?;
    let HeaderPosition { at, known_headings } = find_header(&top, known)?;
    Some(SeparatorFit {
        known_headings,
        width: top[at].width(),
        has_no_wider_row: top[at..]
            .iter()
            .all(|row| row.width() <= top[at].cells.len()),
    })
}

/// Reads a number with a decimal point or comma. An error ends a sentence that begins with the
/// text.
pub fn number(text: &str) -> Result<f64, &'static str> {
    let text = text
        .trim()
        .trim_start_matches('\'')
        .replace('\u{2212}', "-");
    if text
        .split_once(',')
        .is_some_and(|(_, decimals)| decimals.len() == 3)
    {
        return Err(
            "could have a decimal comma or a thousands separator; write it without the comma",
        );
    }
    let value = text.replace(',', ".").parse::<f64>().ok();
    value
        .filter(|value| value.is_finite())
        .ok_or("is not a number")
}

/// The word after the colon that follows `label`, which is a [`heading`].
pub fn labelled<'a>(cell: &'a str, label: &str) -> Option<&'a str> {
    let (colon, _) = cell
        .rmatch_indices(':')
        .find(|(at, _)| heading(&cell[..*at]).ends_with(label))?;
    let rest = cell[colon + 1..].trim_start().trim_start_matches("up to ");
    rest.split([' ', ']', '>']).next()
}

/// Cells that a spreadsheet will take as text.
pub fn text_cells(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| spreadsheet_cell(text)).collect()
}
