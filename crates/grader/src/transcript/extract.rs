//! Extracts grids from a block of rows that all have the same width. `blocks` calls this module for
//! each block that it finds. The module removes row and column labels, timestamps and stray lines.
//! It also separates boards that are printed side by side, or one directly below another.

use tourboard::Size;

use super::board::{Board, exchanged};
use super::grid::{Grid, GridRow};
use super::token::{OutputToken, PrintedCell};

/// Calls `on_grid` for each grid in `rows`, which must all have the same width.
pub fn grids(rows: &[GridRow], size: Size, on_grid: &mut dyn FnMut(Grid)) {
    let width = rows[0].cells.len();
    // A block of exactly the requested size with no repeated number is one grid. Do not look for
    // labels in it: a board numbered 1, 2, 3 in reading order has a row that looks like labels.
    if (Size {
        rows: rows.len(),
        cols: width,
    }) == size
        && !repeats_a_number(rows, 0..width, 0)
    {
        return on_grid(grid(rows, &Vec::from_iter(0..width)));
    }
    for block in rows
        .split(|row| is_label_row(row.cells))
        .filter(|block| !block.is_empty())
    {
        let block = without_stray_line(block, size);
        let shapes = [size, exchanged(size)];
        match shapes
            .into_iter()
            .find(|&shape| is_whole_boards(block, shape))
        {
            Some(shape) => block
                .chunks(shape.rows)
                .for_each(|band| side_by_side(band, shape, on_grid)),
            None => side_by_side(block, size, on_grid),
        }
    }
}

/// Returns whether the cells are labels, such as `0 1 2 3` or `a b c d`. A row of a tour cannot
/// look like this, because a knight never moves to an adjacent square.
pub fn is_label_row(cells: &[OutputToken]) -> bool {
    is_label_sequence(cells.iter())
}

/// Returns whether there are at least three cells, and they count up from 0, 1 or `a`, or down to
/// it.
fn is_label_sequence<'a>(cells: impl ExactSizeIterator<Item = &'a OutputToken>) -> bool {
    let count = cells.len() as i64;
    let mut numbers = cells.map(|token| match token.cell? {
        PrintedCell::Number(number) => Some(i64::from(number)),
        PrintedCell::Mark(letter) => Some(i64::from(letter.to_digit(36)?) - 10),
    });
    let (Some(Some(first)), Some(Some(second))) = (numbers.next(), numbers.next()) else {
        return false;
    };
    let step = second - first;
    count >= 3
        && step.abs() == 1
        && (0..=1).contains(&first.min(first + step * (count - 1)))
        && numbers
            .zip(2..)
            .all(|(number, index)| number == Some(first + step * index))
}

/// Returns the highest number in `rows`, or 0 if there is no positive number.
pub fn highest(rows: &[GridRow]) -> usize {
    let numbers = rows
        .iter()
        .flat_map(|row| row.cells)
        .filter_map(OutputToken::number);
    numbers
        .max()
        .and_then(|number| usize::try_from(number).ok())
        .unwrap_or(0)
}

/// Returns `block` without its first or last row, if that row is not part of the board but happens
/// to have the same width. Such a row may be a sentence, an echo of the input or a line of
/// counters.
fn without_stray_line<'a, 'b>(block: &'a [GridRow<'b>], size: Size) -> &'a [GridRow<'b>] {
    match block {
        [first, rest @ ..] if is_stray(first, rest, size) => rest,
        [rest @ .., last] if is_stray(last, rest, size) => rest,
        _ => block,
    }
}

fn is_stray(row: &GridRow, rest: &[GridRow], size: Size) -> bool {
    if rest.len() != size.rows || highest(rest) > size.area() || highest(&[*row]) == 0 {
        return false;
    }
    let numbers = row.cells.iter().filter_map(OutputToken::number);
    let numbers: Vec<usize> = numbers
        .filter_map(|number| number.try_into().ok())
        .collect();
    let highest_near_miss = size.area().saturating_add(row.cells.len());
    let foreign = numbers
        .iter()
        .filter(|&&number| number > highest_near_miss)
        .count();
    let is_sentence =
        row.has_words && (foreign > 0 || rest.last().is_some_and(|last| !last.has_words));
    is_sentence || foreign == numbers.len() || numbers.starts_with(&[size.rows, size.cols])
}

/// Returns whether `block` is one board of this shape, or several such boards with no line between
/// them.
fn is_whole_boards(block: &[GridRow], shape: Size) -> bool {
    let Some(band) = block.get(..shape.rows).filter(|band| !band.is_empty()) else {
        return false;
    };
    let columns = unlabelled(band, shape);
    // Several boards repeat their move numbers, but one tall board has each number only once.
    columns.len() == shape.cols
        && (block.len() == shape.rows
            || (block.len() / 2 >= shape.rows
                && (highest(block) == 0 || repeats_a_number(block, columns.into_iter(), 0))))
}

/// Calls `on_grid` for each board if `band` has several side by side, and otherwise once for the
/// whole band.
fn side_by_side(band: &[GridRow], shape: Size, on_grid: &mut dyn FnMut(Grid)) {
    let columns = unlabelled(band, shape);
    let several = band.len() == shape.rows
        && columns.len() > shape.cols
        && columns.len().is_multiple_of(shape.cols)
        && (has_gutter(&band[band.len() - 1], &columns, shape.cols)
            || (repeats_a_number(band, columns.iter().copied(), shape.area() / 2)
                && columns
                    .chunks(shape.cols)
                    .any(|part| is_path(band, part, shape))));
    for part in columns.chunks(if several { shape.cols } else { usize::MAX }) {
        on_grid(grid(band, part));
    }
}

/// Returns whether the space after the first `cols` columns is clearly wider than the spaces
/// between them, which suggests that a second board starts there.
fn has_gutter(row: &GridRow, columns: &[usize], cols: usize) -> bool {
    let mut rooms = columns
        .windows(2)
        .take(cols)
        .map(|pair| row.cells[pair[1]].span().start - row.cells[pair[0]].span().end);
    let gutter = rooms.next_back().unwrap_or(0);
    rooms.all(|room| room + 1 < gutter)
}

fn is_path(band: &[GridRow], columns: &[usize], shape: Size) -> bool {
    Board::from_cells(shape, &grid(band, columns).cells).is_mostly_legal()
}

/// Returns the indices of the columns that belong to the board. It leaves out row labels, and the
/// dates and times that a logger prints at the start of each line.
fn unlabelled(rows: &[GridRow], shape: Size) -> Vec<usize> {
    let mut columns: Vec<usize> = (0..rows[0].cells.len())
        .filter(|&index| {
            !is_label_sequence(column(rows, index)) && !labels_two_rows(rows, index, shape)
        })
        .collect();
    let (before, board) = columns.split_at(columns.len().saturating_sub(shape.cols));
    let mut numbers = board
        .iter()
        .flat_map(|&index| column(rows, index))
        .filter_map(OutputToken::number);
    if rows.len() == shape.rows
        && before.iter().all(|&index| is_timestamp(rows, index))
        && numbers.all(|number| number < 0 || number as usize <= shape.area())
    {
        columns.drain(..before.len());
    }
    columns
}

/// Returns whether column `index` has the row labels of a board with two rows. The pair 0, 1 or 1,
/// 2 could be move numbers, so it counts as labels only at the edge of rows that are too wide.
fn labels_two_rows(rows: &[GridRow], index: usize, shape: Size) -> bool {
    let width = rows[0].cells.len();
    let is_spare = (index == 0 && (1..=2).contains(&width.saturating_sub(shape.cols)))
        || (index + 1 == width && width.checked_sub(2) == Some(shape.cols));
    let mut labels: Vec<Option<i32>> = column(rows, index)
        .take(3)
        .map(OutputToken::number)
        .collect();
    labels.sort_unstable();
    shape.rows == 2 && is_spare && matches!(labels[..], [Some(0), Some(1)] | [Some(1), Some(2)])
}

/// Returns whether column `index` could be part of a date or time: its numbers are positive and
/// never decrease.
fn is_timestamp(rows: &[GridRow], index: usize) -> bool {
    column(rows, index).map(OutputToken::number).is_sorted()
        && column(rows, index).all(|token| token.number() > Some(0))
}

fn column<'a>(
    rows: &[GridRow<'a>],
    index: usize,
) -> impl ExactSizeIterator<Item = &'a OutputToken> {
    rows.iter().map(move |row| &row.cells[index])
}

/// Returns whether these columns have more than `allowed` repeats of positive numbers.
fn repeats_a_number(
    rows: &[GridRow],
    columns: impl Iterator<Item = usize>,
    allowed: usize,
) -> bool {
    let cells = columns.flat_map(|index| column(rows, index));
    let mut numbers: Vec<i32> = cells
        .filter_map(OutputToken::number)
        .filter(|&number| number > 0)
        .collect();
    numbers.sort_unstable();
    numbers.windows(2).filter(|pair| pair[0] == pair[1]).count() > allowed
}

fn grid(rows: &[GridRow], columns: &[usize]) -> Grid {
    let cells = rows
        .iter()
        .flat_map(|row| columns.iter().filter_map(|&column| row.cells[column].cell));
    let (top, bottom) = (rows[0].cells, rows[rows.len() - 1].cells);
    Grid {
        size: Size {
            rows: rows.len(),
            cols: columns.len(),
        },
        cells: cells.collect(),
        span: top[0].span().start..bottom[bottom.len() - 1].span().end,
        broken_row: None,
    }
}
