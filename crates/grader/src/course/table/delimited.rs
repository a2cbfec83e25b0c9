//! The rows of a text table.

use super::row::Row;

/// Each row that the text has with this separator, or what is wrong with its quotation marks.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, String>> {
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
            None => Ok(Row {
                line: first_line,
                cells: record.iter().map(str::to_owned).collect(),
            }),
        })
    })
}

/// The `csv` crate reads on past any quotation mark, and so can take other rows into a cell.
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

/// Two in a row stand for one inside the cell.
fn closing_quote(quoted: &str) -> Option<usize> {
    let mut at = quoted.find('"')?;
    while quoted[at + 1..].starts_with('"') {
        at += 2 + quoted[at + 2..].find('"')?;
    }
    Some(at)
}
