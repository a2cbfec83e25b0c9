//! Splits a text table, such as a CSV file, into rows. The `csv` crate does the parsing. This
//! module adds line numbers, and reports the unbalanced quotation marks that the crate silently
//! accepts.

use super::row::InputRow;

/// Returns the rows of `text`, split at `separator`. A row with a stray quotation mark is returned
/// as an error message.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<InputRow, String>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut line) = (csv::StringRecord::new(), 1);
    std::iter::from_fn(move || {
        let from = reader.position().byte() as usize;
        reader.read_record(&mut record).ok()?.then_some(())?;
        let whole = &text[from..reader.position().byte() as usize];
        let written = whole.trim_start_matches(['\r', '\n']);
        let first_line = line + whole[..whole.len() - written.len()].matches('\n').count();
        line += whole.matches('\n').count();
        Some(match stray_quote(written, char::from(separator)) {
            Some(problem) => Err(format!("line {first_line}: {problem}")),
            None => Ok(InputRow {
                line: first_line,
                cells: record.iter().map(str::to_owned).collect(),
            }),
        })
    })
}

/// Describes the stray quotation mark in a row's text, or returns `None` if there is none. The
/// `csv` crate does not report these, and may put the following rows into a single cell.
fn stray_quote(mut row: &str, separator: char) -> Option<&'static str> {
    let ends_cell = [separator, '\r', '\n'];
    loop {
        if let Some(quoted) = row.strip_prefix('"') {
            let Some(end) = closing_quote(quoted) else {
                return Some("a quotation mark is opened and never closed");
            };
            row = &quoted[end + 1..];
            let runs_on = !row.split(ends_cell).next()?.trim().is_empty();
            if runs_on && quoted[..end].contains(ends_cell) {
                return Some("a quotation mark is opened here, and closed in the middle of a cell");
            }
        }
        row = row.split_once(separator)?.1;
    }
}

/// Returns the offset of the quotation mark that ends a quoted cell, or `None` if the cell never
/// ends. A doubled mark (`""`) is part of the cell's text.
fn closing_quote(quoted: &str) -> Option<usize> {
    let mut at = quoted.find('"')?;
    while quoted[at + 1..].starts_with('"') {
        at += 2 + quoted[at + 2..].find('"')?;
    }
    Some(at)
}
