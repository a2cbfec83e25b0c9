//! Reads runs of numbers that have no shape: a board written out flat, or the numbers of squares in order.

use std::ops::Range;

use tourboard::Size;

use super::board::{Board, exchanged, is_knights_move, square_at};
use super::candidate::{Candidates, Rank};
use super::carve::is_ruler;
use super::token::{self, Cell, Token};

/// How many numbers of a prompt, an echo or a counter may stand right beside a run.
const STRAYS: usize = 4;
/// Fewer numbers than this are not taken for the beginning of an answer.
const SHORTEST_PART: usize = 6;

/// On a board up to this size, even a path that is stuck early is worth laying out.
const SMALL_AREA: usize = 1000;

/// Offers what the runs of numbers between words hold.
pub fn find(tokens: &[Token], found: &mut Candidates) {
    let area = found.size.area();
    if area == 1 {
        return find_single_square(tokens, found);
    }
    for run in tokens
        .split(Token::is_word)
        .filter(|run| run.len() >= SHORTEST_PART.min(area).max(3))
    {
        if is_rectangle(run) {
            // That is a board. But if it is a sound tour when read as numbers of squares, it was meant so.
            let last = &run[run.len().saturating_sub(area)..];
            let list = (run.len() <= area.saturating_add(STRAYS))
                .then(|| as_square_numbers(last, found.size));
            if let Some(list) = list.flatten().filter(Board::is_sound) {
                found.offer(Rank::FullGrid, span(run), list);
            }
        } else if run.len() < area {
            offer_part(run, found);
        } else {
            offer_whole(run, found);
            for inner in
                without_outer_lines(run).filter(|inner| inner.len() == area && !is_rectangle(inner))
            {
                offer_whole(inner, found);
            }
        }
    }
}

/// The run without its first line, its last, or both. Those may be the ends of sentences.
fn without_outer_lines(run: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut lines = token::lines(run).map(<[Token]>::len);
    let (first, last) = (lines.next().unwrap_or(0), lines.last().unwrap_or(0));
    let parts = [
        first..run.len(),
        0..run.len() - last,
        first..run.len() - last,
    ];
    parts.into_iter().filter_map(|part| run.get(part))
}

/// On a 1x1 board, the tour is a 1 that ends its line.
fn find_single_square(tokens: &[Token], found: &mut Candidates) {
    let is_tour = |line: &&[Token]| match line {
        [.., before, _]
            if before.is_word() && !found.text[span(line)].contains([':', '?', '>']) =>
        {
            false
        }
        _ => line.last().and_then(Token::number) == Some(1),
    };
    if let Some(last) = token::lines(tokens)
        .filter(is_tour)
        .last()
        .and_then(<[Token]>::last)
    {
        found.offer(
            Rank::FullGrid,
            last.span(),
            Board::from_cells(found.size, &[Cell::Number(1)]),
        );
    }
}

fn span(run: &[Token]) -> Range<usize> {
    run[0].span().start..run[run.len() - 1].span().end
}

/// Whether the lines are rows of one width. The first may have a prompt's numbers as well.
fn is_rectangle(run: &[Token]) -> bool {
    let mut widths = token::lines(run).map(<[Token]>::len);
    match (widths.next(), widths.next(), widths.next()) {
        (Some(first), Some(second), Some(third)) => {
            second >= 3 && first >= second && third == second && widths.all(|width| width == second)
        }
        _ => false,
    }
}

fn offer_whole(run: &[Token], found: &mut Candidates) {
    let (size, area) = (found.size, found.size.area());
    let extra = run.len() - area;
    // Saves laying out a long list of coordinates as a board.
    let reaches_half = |window: &[Token]| {
        area <= SMALL_AREA
            || window
                .iter()
                .any(|token| token.number() > i32::try_from(area / 2).ok())
    };
    let ends_line = |end: usize| {
        run.get(end)
            .is_none_or(|next| next.line != run[end - 1].line)
    };
    let starts = if run.len().is_multiple_of(area) {
        extra..extra + 1
    } else {
        0..extra + 1
    };
    let windows = starts
        .filter(|start| ends_line(start + area))
        .map(|start| &run[start..start + area]);
    let windows: Vec<_> = if extra <= STRAYS || run.len().is_multiple_of(area) {
        windows.collect()
    } else {
        vec![]
    };
    let boards = windows
        .into_iter()
        .filter(|window| !is_ruler(window) && reaches_half(window))
        .flat_map(|window| {
            let readings = [
                as_square_numbers(window, size),
                as_board(window, exchanged(size)),
                as_board(window, size),
            ];
            readings
                .into_iter()
                .flatten()
                .map(move |board| (span(window), board))
        });
    // With its first square again at the end, it is a circuit. Any other extra square is a fault.
    let whole = (extra == 1)
        .then(|| as_square_numbers(run, size))
        .flatten()
        .filter(Board::is_mostly_legal);
    let best = boards
        .chain(whole.map(|board| (span(run), board)))
        .max_by_key(|(_, board)| board.legal_steps());
    match best {
        Some((place, board)) if board.is_mostly_legal() || (extra == 0 && board.is_full()) => {
            let rank = if board.is_sound() {
                found.rank(&board)
            } else {
                found.rank(&board).min(Rank::FullList)
            };
            found.offer(rank, place, board);
        }
        _ => _ = offer_other_size(run, found),
    }
}

/// A run that is a tour of some square board, as from a program with a fixed size.
fn offer_other_size(run: &[Token], found: &mut Candidates) -> bool {
    let side = run.len().isqrt();
    let size = Size {
        rows: side,
        cols: side,
    };
    let readings =
        (size.area() == run.len()).then(|| [as_board(run, size), as_square_numbers(run, size)]);
    let tour = readings
        .into_iter()
        .flatten()
        .flatten()
        .find(Board::is_sound);
    tour.map(|board| found.offer(Rank::FullOfAnotherSize, span(run), board))
        .is_some()
}

fn offer_part(run: &[Token], found: &mut Candidates) {
    if is_ruler(run) || offer_other_size(run, found) {
        return;
    }
    let at_end = found.is_at_end(span(run).end);
    if let Some(mut list) = as_square_numbers(run, found.size).filter(Board::is_mostly_legal) {
        list.cut_off = at_end && !found.text.ends_with(['\n', ']']);
        found.offer(found.rank(&list), span(run), list);
    } else if let Some(mut board) = as_board(run, found.size).filter(|_| at_end) {
        board.cut_off = true;
        if board.is_numbering() && board.is_within_count() && board.legal_steps() > 0 {
            found.offer(Rank::Scrap, span(run), board);
        }
    }
}

fn as_board(run: &[Token], size: Size) -> Option<Board> {
    let cells: Option<Vec<Cell>> = run.iter().map(|token| token.cell).collect();
    Some(Board::from_cells(size, &cells?))
}

/// Squares are numbered in reading order, from 0 or from 1, along the rows or along the columns.
fn as_square_numbers(run: &[Token], size: Size) -> Option<Board> {
    let numbers = run
        .iter()
        .map(|token| usize::try_from(token.number()?).ok());
    let mut numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
    let (lowest, highest) = (*numbers.iter().min()?, *numbers.iter().max()?);
    let closes = numbers.len() > size.area() && numbers.first() == numbers.last();
    let bases = [1, 0]
        .into_iter()
        .filter(|&base| lowest >= base && highest - base < size.area());
    let ways = bases.flat_map(|base| [(base, exchanged(size)), (base, size)]);
    let legal_steps = |&(base, shape): &(usize, Size)| {
        let square = |number: usize| square_at(number - base, shape);
        numbers
            .windows(2)
            .filter(|pair| is_knights_move(square(pair[0]), square(pair[1])))
            .count()
    };
    let (steps, (base, shape)) = ways
        .map(|way| (legal_steps(&way), way))
        .max_by_key(|&(steps, _)| steps)?;
    if closes && steps + 1 == numbers.len() {
        numbers.pop();
    }
    (steps * 2 >= numbers.len())
        .then(|| Board::from_list(shape, numbers.iter().map(|n| square_at(n - base, shape))))
}
