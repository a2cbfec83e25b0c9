//! Finds boards that show unvisited squares as plain spaces. The rows of such a board have
//! different numbers of tokens, so `blocks` cannot find it. This search uses the text column of
//! each number to decide which square it is on.

use tourboard::Size;

use super::grid::Grid;
use super::token::{self, OutputToken, PrintedCell};

/// Calls `on_grid` for each block of lines that has gaps in its rows, and whose numbers line up in
/// the columns of a board of `size`.
pub fn find(text: &str, tokens: &[OutputToken], size: Size, on_grid: &mut dyn FnMut(Grid)) {
    let lines: Vec<&[OutputToken]> = token::lines(tokens).collect();
    for block in lines.split(|line| line.iter().any(OutputToken::is_word)) {
        let Some(block) = block.rchunks_exact(size.rows).next() else {
            continue;
        };
        if block.iter().any(|line| line.len() < size.cols)
            && block.iter().all(|line| line.len() <= size.cols)
        {
            let by_ends = lined_up(text, block, size, |token| token.span().end);
            if let Some(grid) =
                by_ends.or_else(|| lined_up(text, block, size, |token| token.span().start))
            {
                on_grid(grid);
            }
        }
    }
}

/// Builds a grid by grouping tokens whose `edge` (start or end) is in the same text column. Returns
/// `None` if that gives the wrong number of columns, or if under a quarter of the squares are
/// filled.
fn lined_up(
    text: &str,
    block: &[&[OutputToken]],
    size: Size,
    edge: fn(&OutputToken) -> usize,
) -> Option<Grid> {
    let mut placed = Vec::new();
    for (row, line) in block.iter().enumerate() {
        // Limit the search for the start of the line, so that a very long line cannot take
        // quadratic time.
        let before = text.as_bytes()[..line[0].span().start]
            .iter()
            .rev()
            .take(size.cols.saturating_mul(8));
        let margin = line[0].span().start - before.take_while(|&&byte| byte != b'\n').count();
        placed.extend(
            line.iter()
                .map(|token| (row, edge(token) - margin, token.cell)),
        );
    }
    let mut columns: Vec<usize> = placed.iter().map(|&(_, column, _)| column).collect();
    columns.sort_unstable();
    columns.dedup();
    if columns.len() != size.cols || placed.len() * 4 < size.area() {
        return None;
    }
    let mut cells = vec![PrintedCell::Mark(' '); size.area()];
    for (row, column, cell) in placed {
        cells[row * size.cols + columns.binary_search(&column).ok()?] = cell?;
    }
    let span = block[0][0].span().start..block.last()?.last()?.span().end;
    Some(Grid {
        size,
        cells,
        span,
        broken_row: None,
    })
}
