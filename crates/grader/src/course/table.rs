//! Tables as people save them: any common separator and encoding, with titles and blank rows.

use std::fs;
use std::path::Path;

use crate::submission::InputError;
use crate::text::{decode, spreadsheet_cell, squash};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may be.
const TITLE_ROWS: usize = 30;
/// Put after the last line. Only a quotation mark that is never closed keeps it from being a row.
const END: &str = "\u{1}end";

#[derive(Clone, Debug)]
pub struct Table {
    pub separator: u8,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    /// Exactly as they were saved.
    pub cells: Vec<String>,
}

impl Row {
    /// A cell without the spaces round it, unless it is blank.
    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        Some(self.cells.get(column?)?.trim()).filter(|cell| !cell.is_empty())
    }

    fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1)
    }
}

/// A heading without its case, spaces and punctuation.
pub fn heading(cell: &str) -> String {
    squash(cell)
}

/// Reads a file that a person named, and gives its bytes to `parse`.
pub fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<T, InputError> {
    let bytes = fs::read(path).map_err(|cause| InputError::unreadable(path, cause))?;
    parse(&bytes).map_err(|problem| InputError::unusable(path, problem))
}

impl Table {
    /// The header is the row with most headings that are `known`. `needs` tells a person which
    /// those are.
    pub fn parse(bytes: &[u8], known: impl Fn(&str) -> bool, needs: &str) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(
                "this is a workbook or an archive, not a text table. Save it as CSV".into(),
            );
        }
        let mut text = decode(bytes).trim_start_matches('\u{feff}').to_owned();
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let readings = SEPARATORS
            .into_iter()
            .rev()
            .filter_map(|separator| Self::split(&text, separator, &known));
        let best = readings.max_by_key(|(known, table)| {
            (*known, table.header.width(), table.too_wide().is_none())
        });
        let Some((_, mut table)) = best else {
            let what = if text.trim().is_empty() {
                "the file is empty"
            } else {
                "no header row was found"
            };
            return Err(format!("{what}. It needs {needs}"));
        };
        let last = table.rows.pop().unwrap_or_else(|| table.header.clone());
        if last.cells != [END] {
            return Err(format!(
                "line {}: a quotation mark is opened and never closed",
                last.line
            ));
        }
        if let Some(row) = table.too_wide() {
            let advice = format!(
                "Put quotes round a cell that holds `{}`",
                char::from(table.separator).escape_default()
            );
            return Err(format!(
                "line {}: the row has more cells than the header. {advice}",
                row.line
            ));
        }
        Ok(table)
    }

    /// The table with this separator, and how many of its headings are `known`.
    fn split(text: &str, separator: u8, known: impl Fn(&str) -> bool) -> Option<(usize, Self)> {
        let mut rows = rows(&format!("{text}\n{END}"), separator);
        // A row of dashes or the like is as good as blank.
        rows.retain(|row| {
            row.cells
                .iter()
                .any(|cell| cell.contains(char::is_alphanumeric))
        });
        let scores = rows.iter().take(TITLE_ROWS).map(|row| {
            row.cells
                .iter()
                .filter(|cell| known(&heading(cell)))
                .count()
        });
        let (at, most) = scores
            .enumerate()
            .rev()
            .max_by_key(|(_, score)| *score)
            .filter(|(_, score)| *score > 0)?;
        let header = rows.drain(..=at).next_back()?;
        // Files that were joined end to end repeat it.
        rows.retain(|row| row.cells != header.cells);
        Some((
            most,
            Self {
                separator,
                header,
                rows,
            },
        ))
    }

    fn too_wide(&self) -> Option<&Row> {
        self.rows
            .iter()
            .find(|row| row.width() > self.header.cells.len())
    }

    pub fn heading_of(&self, column: usize) -> &str {
        self.header.cells[column].trim()
    }

    /// The column with the first of these headings that the table has.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|wanted| {
            self.header
                .cells
                .iter()
                .position(|cell| heading(cell) == *wanted)
        })
    }
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in reader.records().map_while(Result::ok) {
        // A record's position is before the blank lines that lead up to it.
        let from = record
            .position()
            .map_or(counted, |position| position.byte() as usize);
        let start = from
            + text.as_bytes()[from..]
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .count();
        line += text[counted..start].matches('\n').count();
        counted = start;
        rows.push(Row {
            line,
            cells: record.iter().map(str::to_owned).collect(),
        });
    }
    rows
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
