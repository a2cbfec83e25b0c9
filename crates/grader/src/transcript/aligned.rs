//! Finds boards whose unvisited squares are only spaces, by the columns in which their numbers
//! stand.

use tourboard::Size;

use super::grid::Grid;
use super::token::{self, Cell, OutputToken};

/// Passes on each block of ragged lines whose numbers line up as a board of the asked size.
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

fn lined_up(
    text: &str,
    block: &[&[OutputToken]],
    size: Size,
    edge: fn(&OutputToken) -> usize,
) -> Option<Grid> {
    let mut placed = Vec::new();
    for (row, line) in block.iter().enumerate() {
        // Looking no further back than a row is long keeps the time linear.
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
    let mut cells = vec![Cell::Mark(' '); size.area()];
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
