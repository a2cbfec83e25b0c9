//! Finds printed boards by looking for consecutive lines with the same number of cells. A *cell* is
//! a number, or a symbol such as `.` that stands for a square. Prompts, borders and ruled lines
//! around the cells are ignored. Each block of such lines goes to `extract`, which removes its
//! labels and splits it into grids.

use std::ops::Range;

use tourboard::Size;

use super::extract;
use super::grid::{Grid, GridRow};
use super::token::{self, OutputToken};

/// The amount added to the gap between two rows if there are words between them. It is larger than
/// any gap that empty or ruled lines can make.
const GAP_FOR_WORDS: u32 = 100;

/// Calls `on_grid` for each grid in `tokens`, in order. Where the text could be split into grids in
/// several ways, the requested `size` decides.
pub fn find(tokens: &[OutputToken], size: Size, on_grid: &mut dyn FnMut(Grid)) {
    let rows = rows(tokens, size);
    let mut start = 0;
    for block in rows.chunk_by(|a, b| a.cells.len() == b.cells.len()) {
        let usual = usual_gap(block);
        // Keep a block with exactly the requested number of rows together even if its gaps vary,
        // because a board may have an extra ruled line across its middle.
        let is_one_board =
            block.len() == size.rows && block[1..].iter().all(|row| row.gap < GAP_FOR_WORDS);
        for piece in block.chunk_by(|_, next| is_one_board || next.gap <= usual) {
            let place = start..start + piece.len();
            start = place.end;
            if piece.len() > 1 || size.rows.min(size.cols) <= 2 || start + 1 >= rows.len() {
                read_piece(&rows, place, usual, size, tokens, on_grid);
            }
        }
    }
}

/// Does the same as [`find`], for tokens that include marks such as `-`. A line of dashes may be a
/// row of blank squares or a ruled line, so both meanings are tried.
pub fn find_marked(tokens: &[OutputToken], size: Size, on_grid: &mut dyn FnMut(Grid)) {
    find(tokens, size, on_grid);
    let ruled = token::without_dashed_lines(tokens);
    if ruled.len() < tokens.len() {
        find(&ruled, size, on_grid);
    }
}

/// Returns the lines that may be rows of a board: those with at least two cells next to each other.
fn rows(tokens: &[OutputToken], size: Size) -> Vec<GridRow<'_>> {
    let mut rows = Vec::new();
    let (mut last_line, mut words_between, mut last_had_lead) = (0, false, false);
    for line in token::lines(tokens) {
        let cells = line
            .split(OutputToken::is_word)
            .max_by_key(|run| {
                if size.cols > 2 {
                    run.len().min(size.cols)
                } else {
                    run.len()
                }
            })
            .unwrap_or_default();
        let has_words = cells.len() < line.len();
        let is_ruled_line = cells.iter().all(|token| token.number().is_none())
            && cells.len() != size.cols
            && cells.len() != size.rows;
        if cells.len() < 2 || is_ruled_line {
            words_between |= has_words || !is_ruled_line;
            continue;
        }
        // If this row starts with words and the row above did not, the words are probably a prompt,
        // and a new board begins here.
        let has_lead = line[0].is_word();
        words_between |= has_lead && !last_had_lead;
        let gap = (line[0].line - last_line).min(GAP_FOR_WORDS - 1)
            + u32::from(words_between) * GAP_FOR_WORDS;
        rows.push(GridRow {
            cells,
            has_words,
            gap,
        });
        (last_line, words_between, last_had_lead) = (line[0].line, false, has_lead);
    }
    rows
}

/// Returns the median gap between the rows of `block`. The caller splits the block only at larger
/// gaps, so a double-spaced board stays whole, but two boards with a blank line between them are
/// separated.
fn usual_gap(block: &[GridRow]) -> u32 {
    let mut gaps: Vec<u32> = block[1..].iter().map(|row| row.gap).collect();
    match gaps.len() {
        0 => GAP_FOR_WORDS - 1,
        count => *gaps.select_nth_unstable((count - 1) / 2).1,
    }
}

/// Calls `on_grid` for the grids in `rows[place]`, which all have the same width. If a row seems to
/// be missing, it is taken from a longer line just above or below, such as a first row that shares
/// its line with a prompt.
fn read_piece(
    rows: &[GridRow],
    place: Range<usize>,
    gap: u32,
    size: Size,
    tokens: &[OutputToken],
    on_grid: &mut dyn FnMut(Grid),
) {
    let mut piece = rows[place.clone()].to_vec();
    let width = piece[0].cells.len();
    let above = place
        .start
        .checked_sub(1)
        .map(|index| rows[index])
        .filter(|_| piece[0].gap <= gap);
    let below = rows.get(place.end).filter(|row| row.gap <= gap);
    if let Some(row) = above.filter(|row| is_longer(row, width) && lacks_a_row(&piece, size)) {
        let cells = first_row_in(row.cells, &piece, size);
        piece.insert(0, GridRow { cells, ..row });
    }
    if let Some(row) = below.filter(|row| is_longer(row, width))
        && (row.has_words || extract::highest(&[*row]) / 2 > size.area())
        && lacks_a_row(&piece, size)
    {
        // The last row is the start of this line. The numbers after it are probably a counter.
        piece.push(GridRow {
            cells: &row.cells[..width],
            ..*row
        });
    }
    let last = piece[piece.len() - 1].cells[width - 1];
    let next_line =
        token::lines(&tokens[tokens.partition_point(|token| token.line <= last.line)..]).next();
    let broken_row = next_line
        .filter(|line| {
            line.len() < width
                && !line.iter().skip(1).any(OutputToken::is_word)
                && !extract::is_label_row(line)
        })
        .and_then(|line| line.last().filter(|token| !token.is_word()))
        .map(|token| token.span().end);
    extract::grids(&piece, size, &mut |grid| {
        let broken_row = broken_row.filter(|_| grid.span.end == last.span().end);
        on_grid(Grid { broken_row, ..grid });
    });
}

fn is_longer(row: &GridRow, width: usize) -> bool {
    row.cells.len() > width && !extract::is_label_row(row.cells)
}

/// Returns the first row of a board from a `line` that also has other numbers. `rest` is the other
/// rows. The extra numbers usually belong to a prompt, so the row is the end of the line, unless a
/// slightly earlier part has exactly the numbers that `rest` lacks.
fn first_row_in<'a>(line: &'a [OutputToken], rest: &[GridRow], size: Size) -> &'a [OutputToken] {
    const MOST_TRAILING: usize = 4;
    let width = rest[0].cells.len();
    let mut parts = line.windows(width).rev().take(MOST_TRAILING + 1);
    parts
        .find(|row| completes_the_board(row, rest, size))
        .unwrap_or(&line[line.len() - width..])
}

/// Returns whether `row` and `rest` together have one number for each square, with no gaps or
/// repeats.
fn completes_the_board(row: &[OutputToken], rest: &[GridRow], size: Size) -> bool {
    let cells = rest.iter().flat_map(|row| row.cells).chain(row);
    let mut numbers: Vec<i32> = cells.filter_map(OutputToken::number).collect();
    numbers.sort_unstable();
    numbers.len() == size.area()
        && numbers
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

/// Returns whether `piece` seems to be a board with one row missing. Either it is one row shorter
/// than `size`, or its highest number needs one more row of squares.
fn lacks_a_row(piece: &[GridRow], size: Size) -> bool {
    let height = piece
        .iter()
        .filter(|row| !extract::is_label_row(row.cells))
        .count();
    let width = piece[0].cells.len();
    // Allow one grid or two side by side, each with up to two columns of labels.
    let is_as_wide = [1, 2].into_iter().any(|grids| {
        (size.cols..=size.cols.saturating_add(2)).contains(&width.div_ceil(grids))
            && width / grids >= size.cols
    });
    (is_as_wide && height + 1 == size.rows)
        || (width == size.rows && height + 1 == size.cols)
        || (height * width + 1..=(height + 1) * width).contains(&extract::highest(piece))
}
