//! Finds answers in a *run*: a sequence of numbers with no words among them, whatever its line
//! breaks. A run may be a board printed without its rows, with one move number for each square. It
//! may also be a path that names each square by a single number, such as `0 7 4 13`. Both meanings
//! are tried, and the one with more knight's moves is preferred.

use std::ops::Range;

use tourboard::{Point, Size};

use super::board::{Board, exchanged, is_knights_move, square_at};
use super::candidate::{AnswerCandidates, AnswerRank};
use super::extract::is_label_row;
use super::token::{self, OutputToken, PrintedCell};

/// The most extra numbers, from a prompt, an echo of the input or a counter, that may be next to an
/// answer.
const MOST_STRAY_NUMBERS: usize = 4;
/// The fewest numbers that may count as the beginning of an answer.
const SHORTEST_PART: usize = 6;

/// The largest board area for which [`reaches_half`] accepts any numbers. A board this small is
/// cheap to build, even for a path that got stuck early.
const SMALL_AREA: usize = 1000;

/// Adds to `candidates` the answers found in each sequence of numbers between words.
pub fn find(tokens: &[OutputToken], candidates: &mut AnswerCandidates) {
    let area = candidates.size.area();
    if area == 1 {
        return find_single_square(tokens, candidates);
    }
    for run in tokens
        .split(OutputToken::is_word)
        .filter(|run| run.len() >= SHORTEST_PART.min(area).max(3))
    {
        if candidates.keeps_all() {
            let mut whole_lines = token::lines(run)
                .filter(|line| line.len() == area)
                .peekable();
            // If a line has enough numbers for a whole tour, read it alone and not as a row of a
            // larger board.
            if whole_lines.peek().is_some() {
                whole_lines.for_each(|line| offer_whole(line, candidates));
                continue;
            }
        }
        if is_rectangle(run) {
            // Rows of equal width are a grid, which `blocks` handles. But if the numbers form a
            // valid tour when each is read as the name of a square, the program must have meant
            // that.
            let last = &run[run.len().saturating_sub(area)..];
            let is_one_to_a_line = token::lines(run)
                .last()
                .is_some_and(|line| line.len() == area);
            let list = (is_one_to_a_line || run.len() <= area.saturating_add(MOST_STRAY_NUMBERS))
                .then(|| as_square_numbers(last, candidates.size));
            if let Some(list) = list.flatten().filter(Board::is_valid_tour) {
                candidates.offer(AnswerRank::FullGrid, span(run), list);
            }
        } else if run.len() < area {
            offer_part(run, candidates);
        } else {
            offer_whole(run, candidates);
            for inner in
                without_outer_lines(run).filter(|inner| inner.len() == area && !is_rectangle(inner))
            {
                offer_whole(inner, candidates);
            }
        }
    }
}

/// Returns the run without its first line, without its last line, and without both. Those lines may
/// be numbers from a neighbouring sentence.
fn without_outer_lines(run: &[OutputToken]) -> impl Iterator<Item = &[OutputToken]> {
    let mut lines = token::lines(run).map(<[OutputToken]>::len);
    let (first, last) = (lines.next().unwrap_or(0), lines.last().unwrap_or(0));
    let parts = [
        first..run.len(),
        0..run.len() - last,
        first..run.len() - last,
    ];
    parts.into_iter().filter_map(|part| run.get(part))
}

/// Finds the answer for a 1x1 board, which is the last `1` that ends a line.
fn find_single_square(tokens: &[OutputToken], candidates: &mut AnswerCandidates) {
    let tours = token::lines(tokens).filter(|line| ends_with_a_bare_one(line, candidates.text));
    if let Some([.., one]) = tours.last() {
        let board = Board::from_cells(candidates.size, &[PrintedCell::Number(1)]);
        candidates.offer(AnswerRank::FullGrid, one.span(), board);
    }
}

/// Returns whether `line` ends with a `1` that is not part of a sentence. "Start: 1" counts,
/// because the `1` follows a prompt, but "Found 1" does not.
fn ends_with_a_bare_one(line: &[OutputToken], text: &str) -> bool {
    match line {
        [.., before, _] if before.is_word() && !text[span(line)].contains([':', '?', '>']) => false,
        _ => line.last().and_then(OutputToken::number) == Some(1),
    }
}

fn span(run: &[OutputToken]) -> Range<usize> {
    run[0].span().start..run[run.len() - 1].span().end
}

/// Returns whether the run has at least three lines of the same width. The first line may be
/// longer, because it may include numbers from a prompt.
fn is_rectangle(run: &[OutputToken]) -> bool {
    let mut widths = token::lines(run).map(<[OutputToken]>::len);
    match (widths.next(), widths.next(), widths.next()) {
        (Some(first), Some(second), Some(third)) => {
            second >= 3 && first >= second && third == second && widths.all(|width| width == second)
        }
        _ => false,
    }
}

/// Offers the best way to read a run that has at least one number for each square.
fn offer_whole(run: &[OutputToken], candidates: &mut AnswerCandidates) {
    let size = candidates.size;
    let extra = run.len() - size.area();
    let mut readings = Vec::new();
    for window in windows(run, size.area()) {
        let boards = [
            as_square_numbers(window, size),
            as_board(window, exchanged(size)),
            as_board(window, size),
        ];
        readings.extend(
            boards
                .into_iter()
                .flatten()
                .map(|board| (span(window), board)),
        );
    }
    // One extra square may be a circuit's return to its start. Any other extra square is a mistake,
    // which is kept so that the judge can report it.
    if extra == 1
        && let Some(board) = as_square_numbers(run, size).filter(Board::is_mostly_legal)
    {
        readings.push((span(run), board));
    }
    match readings
        .into_iter()
        .max_by_key(|(_, board)| board.legal_steps())
    {
        Some((place, board)) if board.is_valid_tour() => {
            candidates.offer(candidates.rank(&board), place, board)
        }
        Some((place, board)) if board.is_mostly_legal() || (extra == 0 && board.is_full()) => {
            candidates.offer(
                candidates.rank(&board).min(AnswerRank::FullList),
                place,
                board,
            );
        }
        _ => _ = offer_other_size(run, candidates),
    }
}

/// Returns the parts of a run, `area` numbers long, that may be the answer: the last of several
/// boards, or one board with a few stray numbers around it.
fn windows(run: &[OutputToken], area: usize) -> Vec<&[OutputToken]> {
    let extra = run.len() - area;
    let starts = match extra {
        _ if run.len().is_multiple_of(area) => extra..=extra,
        ..=MOST_STRAY_NUMBERS => 0..=extra,
        _ => return Vec::new(),
    };
    starts
        .filter(|start| ends_line(run, start + area))
        .map(|start| &run[start..start + area])
        .filter(|window| !is_label_row(window) && reaches_half(window))
        .collect()
}

fn ends_line(run: &[OutputToken], end: usize) -> bool {
    run.get(end)
        .is_none_or(|next| next.line != run[end - 1].line)
}

/// Returns whether `window` has a number greater than half its length, or is short. This avoids the
/// cost of building a large board from a long list of coordinates, which are all small numbers.
fn reaches_half(window: &[OutputToken]) -> bool {
    let half = i32::try_from(window.len() / 2).ok();
    window.len() <= SMALL_AREA || window.iter().any(|token| token.number() > half)
}

/// Offers `run` if it is a valid tour of a square board of any size, as a program with a hard-coded
/// size would print. Returns whether it was offered.
fn offer_other_size(run: &[OutputToken], candidates: &mut AnswerCandidates) -> bool {
    let side = run.len().isqrt();
    let size = Size {
        rows: side,
        cols: side,
    };
    if size.area() != run.len() {
        return false;
    }
    let readings = [as_board(run, size), as_square_numbers(run, size)];
    let tour = readings.into_iter().flatten().find(Board::is_valid_tour);
    tour.map(|board| candidates.offer(AnswerRank::FullOfAnotherSize, span(run), board))
        .is_some()
}

/// Offers a run that has fewer numbers than the board has squares: a tour of a smaller board, a
/// path that got stuck, or an answer that was cut off.
fn offer_part(run: &[OutputToken], candidates: &mut AnswerCandidates) {
    if is_label_row(run) || offer_other_size(run, candidates) {
        return;
    }
    let at_end = candidates.is_at_end(span(run).end);
    if let Some(mut list) = as_square_numbers(run, candidates.size).filter(Board::is_mostly_legal) {
        list.cut_off = at_end && !candidates.text.ends_with(['\n', ']']);
        candidates.offer(candidates.rank(&list), span(run), list);
    } else if let Some(mut board) = as_board(run, candidates.size).filter(|_| at_end) {
        board.cut_off = true;
        if board.is_mostly_distinct() && board.is_within_count() && board.legal_steps() > 0 {
            candidates.offer(AnswerRank::Doubtful, span(run), board);
        }
    }
}

fn as_board(run: &[OutputToken], size: Size) -> Option<Board> {
    let cells: Option<Vec<PrintedCell>> = run.iter().map(|token| token.cell).collect();
    Some(Board::from_cells(size, &cells?))
}

/// Reads `run` as a path that names each square by one number. Squares may be numbered from 0 or 1,
/// along rows or along columns, and the numbering with the most knight's moves is used. Returns
/// `None` if fewer than about half of the steps are knight's moves.
fn as_square_numbers(run: &[OutputToken], size: Size) -> Option<Board> {
    let numbers = run
        .iter()
        .map(|token| usize::try_from(token.number()?).ok());
    let numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
    let (lowest, highest) = (*numbers.iter().min()?, *numbers.iter().max()?);
    let closes = numbers.len() > size.area() && numbers.first() == numbers.last();
    let mut best = None;
    for base in [1, 0] {
        if lowest < base || highest - base >= size.area() {
            continue;
        }
        for shape in [exchanged(size), size] {
            let squares: Vec<Point> = numbers
                .iter()
                .map(|number| square_at(number - base, shape))
                .collect();
            let steps = squares
                .windows(2)
                .filter(|pair| is_knights_move(pair[0], pair[1]))
                .count();
            if best.as_ref().is_none_or(|(most, _, _)| steps >= *most) {
                best = Some((steps, shape, squares));
            }
        }
    }
    let (steps, shape, mut squares) = best?;
    if closes && steps + 1 == squares.len() {
        squares.pop();
    }
    if steps * 2 < squares.len() {
        return None;
    }
    Board::from_list(shape, squares.into_iter())
}
