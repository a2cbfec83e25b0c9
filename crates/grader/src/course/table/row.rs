//! Defines one row of a table, whether it came from a text file or a workbook. A row keeps its line
//! number, so that error messages can refer to it.

#[derive(Clone, Debug)]
pub struct InputRow {
    pub line: usize,
    /// The cells exactly as they were saved, without trimming.
    pub cells: Vec<String>,
}

impl InputRow {
    /// Returns the trimmed cell in `column`, or `None` if the column is `None` or the cell is
    /// missing or blank.
    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        Some(self.cells.get(column?)?.trim()).filter(|cell| !cell.is_empty())
    }

    /// Returns the number of cells, not counting blank cells at the end.
    pub(super) fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.trim().is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// Returns the cells that contain a letter or a digit. A cell with only dashes or other symbols
    /// counts as blank.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| cell.contains(char::is_alphanumeric))
    }
}

/// Collects the rows that are not blank. Fails on the first row that is an error, or if there are
/// too many rows or cells.
pub(super) fn collect(
    rows: impl Iterator<Item = Result<InputRow, String>>,
) -> Result<Vec<InputRow>, String> {
    const MOST_ROWS: usize = 200_000;
    const MOST_CELLS: usize = 10_000_000;
    let (mut kept, mut cells) = (Vec::new(), 0);
    for row in rows {
        let row = row?;
        cells += row.cells.len();
        if kept.len() == MOST_ROWS || cells > MOST_CELLS {
            return Err(format!(
                "this table is too large. The limits are {MOST_ROWS} rows and {MOST_CELLS} \
                 cells"
            ));
        }
        if row.filled().next().is_some() {
            kept.push(row);
        }
    }
    Ok(kept)
}
