//! Reads the tables that instructors supply: rosters, gradebooks and adjustments files. A table may
//! be an Excel workbook, or text with any common separator and encoding. The *header* is the row of
//! column headings, and it is found by looking for headings that the caller knows. Title rows above
//! the header, and blank rows, are skipped.

mod delimited;
mod row;
mod workbook;

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use crate::submission::InputError;
use crate::text::{decode_and_name, list, lowercase_alphanumerics, read_within, spreadsheet_cell};

pub use row::InputRow;

const MEGABYTES: u64 = 20;
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The number of rows at the top of a table that are searched for the header.
const TITLE_ROWS: usize = 30;

#[derive(Clone, Debug)]
pub struct InputTable {
    pub separator: u8,
    pub encoding: &'static Encoding,
    pub header: InputRow,
    /// The rows below the header, without the blank ones.
    pub rows: Vec<InputRow>,
    /// The cache for [`Self::row_labelled`]. It maps each label to the index of the first row that
    /// has it.
    by_label: OnceLock<HashMap<String, usize>>,
}

/// A function that says whether the caller knows a heading. The heading has been normalised by
/// [`heading`].
type HeadingTest<'a> = &'a dyn Fn(&str) -> bool;

/// Reads a table's file. Fails if the file cannot be read or is too large.
pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    read_within(path, MEGABYTES).map_err(|cause| InputError::unreadable(path, cause))
}

/// Normalises a heading for comparison, by keeping only its letters and digits, in lower case. For
/// example, `Student ID` becomes `studentid`.
pub fn heading(cell: &str) -> String {
    lowercase_alphanumerics(cell)
}

impl InputTable {
    pub fn new(header: InputRow, rows: Vec<InputRow>) -> Self {
        Self {
            separator: b',',
            encoding: UTF_8,
            header,
            rows,
            by_label: OnceLock::new(),
        }
    }

    /// Parses a workbook or a text table. The header is the row that has the most headings that
    /// `known` accepts. `needs` describes those headings, for the error message when no header is
    /// found.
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

    /// Reads the workbook's only sheet that has a header. Returns `None` if no sheet has one.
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
        // Pad the header to the widest row, because a workbook does not store blank cells at the
        // end of a row.
        let width = sheet.rows.iter().map(InputRow::width).max().unwrap_or(0);
        if let Some(HeaderPosition { at, .. }) = find_header(&sheet.rows, known) {
            sheet.rows[at].cells.resize(width, String::new());
        }
        Self::of_rows(sheet.rows, known)
    }

    /// Reads a text table, using the separator that fits best. Returns `None` if there is no
    /// header.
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
        // Reverse the separators so that the first one wins a tie, because `max_by_key` returns the
        // last maximum.
        let separators = SEPARATORS.into_iter().rev();
        let fits = separators.map(|separator| (fit(&text, separator, known), separator));
        let Some((fit, separator)) = fits.max_by_key(|(fit, _)| *fit) else {
            return Ok(None);
        };
        // If no header was found, still read the first rows, in order to report any stray quotation
        // mark that may have hidden it.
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

    /// Splits rows into the header and the rows below it. Returns `None` if there is no header, and
    /// fails if there are two different headers.
    fn of_rows(mut rows: Vec<InputRow>, known: HeadingTest) -> Result<Option<Self>, String> {
        let Some(HeaderPosition { at, .. }) = find_header(&rows, known) else {
            return Ok(None);
        };
        let header = rows[at].clone();
        let is_repeat = |row: &InputRow| {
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
        // Drop repeats of the header, which occur when several files have been joined into one.
        rows.retain(|row| !is_repeat(row));
        Ok(Some(Self::new(header, rows)))
    }

    /// Returns a warning for the user if the file's encoding had to be guessed.
    pub fn warning(&self) -> Option<String> {
        (self.encoding.output_encoding() != UTF_8).then(|| {
            format!(
                "this file is not in UTF-8, and was read as {}. If any letters look wrong, save \
                 it as CSV UTF-8",
                self.encoding.name()
            )
        })
    }

    /// Returns the first row with this label. A row's label is its first cell that contains a
    /// letter, normalised by [`heading`].
    pub fn row_labelled(&self, label: &str) -> Option<&InputRow> {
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

    /// Returns the index of the column with one of these normalised headings, or `None` if the
    /// table has none of them. Earlier headings in the list are preferred.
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

/// Finds the first row near the top that has the most known headings. Returns `None` if no row
/// there has any.
fn find_header(rows: &[InputRow], known: HeadingTest) -> Option<HeaderPosition> {
    let top = rows.iter().take(TITLE_ROWS).enumerate().rev();
    let headers = top.map(|(at, row)| HeaderPosition {
        at,
        known_headings: known_headings(row, known),
    });
    headers
        .filter(|header| header.known_headings > 0)
        .max_by_key(|header| header.known_headings)
}

fn known_headings(row: &InputRow, known: HeadingTest) -> usize {
    row.filled().filter(|cell| known(&heading(cell))).count()
}

/// Returns whether a row looks like a header: its first cell, and more than half of its cells, are
/// known headings. At least two are needed, because a title or a student's row may contain one by
/// chance.
fn is_a_header(row: &InputRow, known: HeadingTest) -> bool {
    row.filled()
        .next()
        .is_some_and(|first| known(&heading(first)))
        && known_headings(row, known) > (row.filled().count() / 2).max(1)
}

/// A score for how well a separator splits the first rows of a text. Scores are compared field by
/// field, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorFit {
    known_headings: usize,
    width: usize,
    has_no_wider_row: bool,
}

/// Scores a separator, or returns `None` if no header is found with it.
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

/// Parses a number that has a decimal point or a decimal comma. An error is the end of a sentence
/// that begins with the text, such as "is not a number".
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

/// Returns the value that follows `label` and a colon in a cell. For example, the label `maxpoints`
/// gives `100` in `<Numeric MaxPoints:100>`. The label must have been normalised by [`heading`].
pub fn labelled<'a>(cell: &'a str, label: &str) -> Option<&'a str> {
    let (colon, _) = cell
        .rmatch_indices(':')
        .find(|(at, _)| heading(&cell[..*at]).ends_with(label))?;
    let rest = cell[colon + 1..].trim_start().trim_start_matches("up to ");
    rest.split([' ', ']', '>']).next()
}

/// Converts texts to cells, escaping any text that a spreadsheet would run as a formula.
pub fn text_cells(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| spreadsheet_cell(text)).collect()
}
