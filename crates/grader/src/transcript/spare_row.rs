//! Detects an extra row of blank squares just above or below a printed tour. A printing loop that
//! is off by one produces such a row. The tour judge mentions the row in a note to the student.

use std::ops::Range;

/// Returns whether exactly one row of blank squares is directly above or below the board at `span`.
/// Two or more such rows are probably another board.
pub fn is_beside(text: &str, span: &Range<usize>, cols: usize) -> bool {
    let above = text[..span.start].rsplit('\n').skip(1);
    let below = text[span.end..].split('\n').skip(1);
    begins_with_one(above, cols) || begins_with_one(below, cols)
}

fn begins_with_one<'t>(lines: impl Iterator<Item = &'t str>, cols: usize) -> bool {
    let mut rows = lines.filter(|line| !is_ruled_line(line));
    let mut is_blank = || rows.next().is_some_and(|row| is_blank_row(row, cols));
    is_blank() && !is_blank()
}

fn is_ruled_line(line: &str) -> bool {
    line.contains("--") && line.chars().all(|sign| "+-| ".contains(sign))
}

fn is_blank_row(line: &str, cols: usize) -> bool {
    let mut cells = line.split([' ', '\t', '|']).filter(|cell| !cell.is_empty());
    cells.clone().count() == cols && cells.all(|cell| [".", "_"].contains(&cell))
}
