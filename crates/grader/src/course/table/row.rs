//! One row of a table.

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

    pub(super) fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.trim().is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The cells that have letters or digits. A row of dashes or the like is as good as blank.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        let cells = self.cells.iter().map(String::as_str);
        cells.filter(|cell| cell.contains(char::is_alphanumeric))
    }
}

/// Keeps the rows that are not blank, within the limits of a table.
pub(super) fn collect(rows: impl Iterator<Item = Result<Row, String>>) -> Result<Vec<Row>, String> {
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
