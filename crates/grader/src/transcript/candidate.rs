//! Ranks everything that may be the answer, and keeps the last of the best.

use std::ops::Range;

use tourboard::Size;

use super::board::{Board, exchanged};
use super::grid::{self, Grid};
use super::remark::{self, Remark};
use super::token::{Cell, Token};

/// From the weakest claim to be the answer to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Empty,
    /// It may be something else: a trace, a table of access numbers, a few loose numbers.
    Scrap,
    Partial,
    FullOfAnotherSize,
    /// Where both are printed, the board is the answer and the list repeats it, perhaps backwards.
    FullList,
    FullGrid,
}

/// What the searches have offered so far.
pub struct Candidates<'a> {
    pub text: &'a str,
    /// The size that was asked for.
    pub size: Size,
    /// Where the last letter or digit of the text ends.
    content_end: usize,
    /// It has no board if it shows a path but not the order of its squares.
    best: Option<(Rank, Range<usize>, Option<Board>)>,
    spans: Vec<Range<usize>>,
}

impl<'a> Candidates<'a> {
    pub fn new(text: &'a str, size: Size) -> Self {
        let content_end = text.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
        Self {
            text,
            size,
            content_end,
            best: None,
            spans: Vec::new(),
        }
    }

    /// Whether nothing but decoration follows this place.
    pub fn is_at_end(&self, place: usize) -> bool {
        place >= self.content_end
    }

    /// Whether `size` is the one that was asked for, either way round.
    pub fn is_asked(&self, size: Size) -> bool {
        size == self.size || size == exchanged(self.size)
    }

    pub fn has_full_answer(&self) -> bool {
        matches!(self.best, Some((Rank::FullList | Rank::FullGrid, ..)))
    }

    pub fn has_sound_grid(&self) -> bool {
        matches!(&self.best, Some((Rank::FullGrid, _, Some(board))) if board.is_sound())
    }

    pub fn rank(&self, board: &Board) -> Rank {
        match (board.is_full(), self.is_asked(board.size())) {
            (true, true) if board.is_list() => Rank::FullList,
            (true, true) => Rank::FullGrid,
            (true, false) => Rank::FullOfAnotherSize,
            _ if board.visits().is_empty() => Rank::Empty,
            (false, true) if board.is_numbering() => Rank::Partial,
            // A step off the board stretches a list over more squares than were asked for.
            (false, false) if board.is_list() && board.visits().len() == self.size.area() => {
                Rank::Partial
            }
            _ => Rank::Scrap,
        }
    }

    pub fn offer(&mut self, rank: Rank, span: Range<usize>, board: Board) {
        self.consider(rank, span, Some(board));
    }

    fn consider(&mut self, rank: Rank, span: Range<usize>, board: Option<Board>) {
        self.spans.push(span.clone());
        let wins = |(best_rank, place, best): &(Rank, Range<usize>, Option<Board>)| {
            // Of two readings of the same text, one that makes a tour is no accident.
            let is_rival = *place != span && place.start < span.end && span.start < place.end;
            let is_tour = |rank: Rank, board: &Option<Board>| {
                is_rival && rank >= Rank::FullList && board.as_ref().is_some_and(Board::is_sound)
            };
            (is_tour(rank, &board), rank, span.end, span.len())
                >= (
                    is_tour(*best_rank, best),
                    *best_rank,
                    place.end,
                    place.len(),
                )
        };
        if self.best.as_ref().is_none_or(wins) {
            self.best = Some((rank, span, board));
        }
    }

    pub fn offer_grid(&mut self, grid: &Grid) {
        if self.is_asked(grid.size) && is_only_ticked(grid) {
            self.consider(Rank::Partial, grid.span.clone(), None);
        } else if let Some(board) = self.board_in(grid) {
            let end = grid
                .broken_row
                .filter(|_| board.cut_off)
                .unwrap_or(grid.span.end);
            self.offer(self.rank(&board), grid.span.start..end, board);
        }
    }

    /// Offers a grid with marks for blanks. Without them it may have passed for a smaller board.
    pub fn offer_with_blanks(&mut self, grid: &Grid) {
        let is_inside =
            |place: &Range<usize>| grid.span.start <= place.start && place.end <= grid.span.end;
        if self.is_asked(grid.size) {
            self.best
                .take_if(|(rank, place, _)| *rank == Rank::FullOfAnotherSize && is_inside(place));
        }
        self.offer_grid(grid);
    }

    /// Offers the last grid in tokens that were split in an unlikely way, if the result bears that way out.
    pub fn offer_guess(&mut self, tokens: &[Token]) {
        let mut last = None;
        grid::find(tokens, self.size, &mut |grid| {
            if self.is_asked(grid.size) {
                last = Some(grid);
            }
        });
        let Some(grid) = last else {
            return;
        };
        let guess = Board::from_cells(grid.size, &grid.cells);
        let steps_to_beat = match &self.best {
            Some((_, place, Some(best))) if *place == grid.span => best.legal_steps(),
            _ => 0,
        };
        if guess.is_mostly_legal() && guess.legal_steps() > steps_to_beat {
            self.offer_grid(&grid);
        }
    }

    /// The answer, and the wording outside all boards.
    pub fn finish(self) -> (Option<Board>, Vec<Remark>) {
        let (place, board) = self
            .best
            .and_then(|(_, span, board)| Some((span, board?)))
            .unzip();
        (
            board,
            remark::collect(self.text, self.spans, place.as_ref()),
        )
    }

    fn board_in(&self, grid: &Grid) -> Option<Board> {
        let mut board = Board::from_cells(grid.size, &grid.cells);
        if self.is_asked(grid.size) {
            board.cut_off = self.stops_inside_last_number(grid, &board);
            let follows = |pair: &[Cell]| {
                pair[0]
                    .number()
                    .and_then(|n| n.checked_add(1))
                    .map(Cell::Number)
                    == Some(pair[1])
            };
            board.is_doubtful = grid.cells.len() > 1 && grid.cells.windows(2).all(follows);
            return Some(board);
        }
        let is_board_shaped = grid.size.rows.min(grid.size.cols) >= 3;
        board.is_doubtful = !board.is_within_count();
        if is_board_shaped && board.is_full() {
            return Some(board);
        }
        self.cut_off_board(grid)
            .or_else(|| (is_board_shaped && board.is_mostly_legal()).then_some(board))
    }

    /// The top of a board of the asked size, with nothing where the rest should be.
    fn cut_off_board(&self, grid: &Grid) -> Option<Board> {
        let shapes = [self.size, exchanged(self.size)];
        let shape = shapes
            .into_iter()
            .find(|shape| shape.cols == grid.size.cols && shape.rows > grid.size.rows)?;
        let stops = match grid.broken_row {
            Some(end) => grid.size.rows > 1 || self.is_at_end(end),
            None => grid.size.rows > 1 && self.is_at_end(grid.span.end),
        };
        let mut board = Board::from_cells(shape, &grid.cells);
        board.cut_off = true;
        (stops && board.is_numbering() && board.is_within_count()).then_some(board)
    }

    /// Whether the output ends with the first digits of a number that the board lacks.
    fn stops_inside_last_number(&self, grid: &Grid, board: &Board) -> bool {
        let Some(&Cell::Number(last)) = grid
            .cells
            .last()
            .filter(|_| grid.span.end == self.text.len())
        else {
            return false;
        };
        let lacks = |number: &usize| {
            board
                .visits()
                .binary_search_by_key(number, |v| v.number as usize)
                .is_err()
        };
        let begun = last.to_string();
        !board.is_sound()
            && (10..=grid.size.area()).filter(lacks).any(|number| {
                let whole = number.to_string();
                whole.len() > begun.len() && whole.starts_with(&begun)
            })
    }
}

/// Whether visited squares are only ticked off, so that their order cannot be told.
fn is_only_ticked(grid: &Grid) -> bool {
    let has_numbers = grid.cells.iter().any(|cell| cell.number().is_some());
    let mut marks = grid.cells.iter().filter(|cell| !cell.is_knight());
    let first = marks.next();
    let is_blank = matches!(first, Some(Cell::Mark('.' | '_' | '-' | ' ' | '·')));
    !(has_numbers || (is_blank && marks.all(|cell| Some(cell) == first)))
}
