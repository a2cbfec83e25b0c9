//! Ranks everything that may be the answer, and keeps the last of the best.

use std::ops::Range;

use tourboard::Size;

use super::board::{Board, exchanged};
use super::grid::Grid;
use super::reading::Reading;
use super::token::{Cell, OutputToken};
use super::{blocks, remark, spare_row, tone};

/// From the weakest claim to be the answer to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerRank {
    Empty,
    /// It may be something else: a trace, a table of access numbers, a few loose numbers.
    Doubtful,
    Partial,
    FullOfAnotherSize,
    /// Where both are printed, the board is the answer and the list repeats it, perhaps backwards.
    FullList,
    FullGrid,
}

#[derive(Clone)]
struct AnswerCandidate {
    rank: AnswerRank,
    span: Range<usize>,
    /// There is none if it shows a path but not the order of its squares.
    board: Option<Board>,
}

impl AnswerCandidate {
    fn is_tour(&self) -> bool {
        self.rank >= AnswerRank::FullList && self.board.as_ref().is_some_and(Board::is_sound)
    }

    fn is_whole(&self) -> bool {
        !self.board.as_ref().is_some_and(Board::is_cut_off)
    }

    /// Of two that are as good, the one that ends later wins, then the longer, and then the one that
    /// has all of its rows. Rows of `-` for blanks are also read as ruled lines, which loses them.
    fn beats(&self, other: &Self) -> bool {
        let (own, others) = (&self.span, &other.span);
        // Of two readings of the same text, one that makes a tour is no accident.
        let overlap = own != others && others.start < own.end && own.start < others.end;
        if overlap && self.is_tour() != other.is_tour() {
            return self.is_tour();
        }
        (self.rank, own.end, own.len(), self.is_whole())
            >= (other.rank, others.end, others.len(), other.is_whole())
    }
}

/// What the searches have offered so far.
pub struct AnswerCandidates<'a> {
    pub text: &'a str,
    /// The size that was asked for.
    pub size: Size,
    /// Where the last letter or digit of the text ends.
    content_end: usize,
    best: Option<AnswerCandidate>,
    /// Every full answer of the asked size, if they are all wanted.
    all: Option<Vec<AnswerCandidate>>,
    spans: Vec<Range<usize>>,
    /// Where each candidate that is mostly knight's moves lies, and whether it is a tour.
    paths: Vec<(Range<usize>, bool)>,
    pub numbers_touch: bool,
}

impl<'a> AnswerCandidates<'a> {
    pub fn new(text: &'a str, size: Size) -> Self {
        let content_end = text.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
        Self {
            text,
            size,
            content_end,
            best: None,
            all: None,
            spans: Vec::new(),
            paths: Vec::new(),
            numbers_touch: false,
        }
    }

    pub fn keeping_all(self) -> Self {
        Self {
            all: Some(Vec::new()),
            ..self
        }
    }

    pub fn keeps_all(&self) -> bool {
        self.all.is_some()
    }

    /// The full answers so far, in order, with one for each piece of the text. Where each tour is
    /// printed both as a board and as a list, the list is left out.
    pub fn take_all(&mut self) -> Vec<Board> {
        let mut all = self.all.take().unwrap_or_default();
        let best = all.iter().map(|one| (one.is_tour(), one.rank)).max();
        all.retain(|one| best.is_some_and(|(_, rank)| one.rank == rank));
        all.sort_by_key(|one| one.span.start);
        let mut kept: Vec<AnswerCandidate> = Vec::new();
        for one in all {
            match kept
                .last_mut()
                .filter(|last| one.span.start < last.span.end)
            {
                Some(last) if one.is_tour() && !last.is_tour() => *last = one,
                Some(_) => {}
                None => kept.push(one),
            }
        }
        kept.into_iter().filter_map(|one| one.board).collect()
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
        self.best
            .as_ref()
            .is_some_and(|best| best.rank >= AnswerRank::FullList)
    }

    pub fn has_tour_grid(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.rank == AnswerRank::FullGrid && best.is_tour())
    }

    pub fn rank(&self, board: &Board) -> AnswerRank {
        match (board.is_full(), self.is_asked(board.size())) {
            (true, true) if board.is_list() => AnswerRank::FullList,
            (true, true) => AnswerRank::FullGrid,
            (true, false) => AnswerRank::FullOfAnotherSize,
            _ if board.visits().is_empty() => AnswerRank::Empty,
            (false, true) if board.is_mostly_distinct() => AnswerRank::Partial,
            // A step off the board stretches a list over more squares than were asked for.
            (false, false) if board.is_list() && board.visits().len() == self.size.area() => {
                AnswerRank::Partial
            }
            _ => AnswerRank::Doubtful,
        }
    }

    pub fn offer(&mut self, rank: AnswerRank, span: Range<usize>, board: Board) {
        self.consider(rank, span, Some(board));
    }

    fn consider(&mut self, rank: AnswerRank, span: Range<usize>, board: Option<Board>) {
        self.spans.push(span.clone());
        let candidate = AnswerCandidate { rank, span, board };
        if candidate.board.as_ref().is_some_and(Board::is_mostly_legal) {
            self.paths
                .push((candidate.span.clone(), candidate.is_tour()));
        }
        if let Some(all) = self.all.as_mut().filter(|_| rank >= AnswerRank::FullList) {
            all.push(candidate.clone());
        }
        if self.best.as_ref().is_none_or(|best| candidate.beats(best)) {
            self.best = Some(candidate);
        }
    }

    pub fn offer_grid(&mut self, grid: &Grid) {
        if self.is_asked(grid.size) && has_marks_but_no_numbers(grid) {
            self.consider(AnswerRank::Partial, grid.span.clone(), None);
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
        if self.is_asked(grid.size) {
            self.best.take_if(|best| {
                best.rank == AnswerRank::FullOfAnotherSize
                    && grid.span.start <= best.span.start
                    && best.span.end <= grid.span.end
            });
        }
        self.offer_grid(grid);
    }

    /// Offers the last grid, or each, in tokens that were split in an unlikely way.
    pub fn offer_guess(&mut self, tokens: &[OutputToken]) {
        let mut grids = Vec::new();
        blocks::find(tokens, self.size, &mut |grid| {
            if self.is_asked(grid.size) {
                if !self.keeps_all() {
                    grids.clear();
                }
                grids.push(grid);
            }
        });
        for grid in &grids {
            self.offer_if_convincing(grid);
        }
    }

    fn offer_if_convincing(&mut self, grid: &Grid) {
        let guess = Board::from_cells(grid.size, &grid.cells);
        let steps_to_beat = match &self.best {
            Some(AnswerCandidate {
                span,
                board: Some(best),
                ..
            }) if *span == grid.span => best.legal_steps(),
            _ => 0,
        };
        if guess.is_mostly_legal() && guess.legal_steps() > steps_to_beat {
            self.offer_grid(grid);
        }
    }

    /// The answer, and the wording outside all boards.
    pub fn finish(self) -> Reading {
        let has_trace = is_a_trace(self.paths);
        let answer = self.best.filter(|best| best.board.is_some());
        let place = answer.as_ref().map(|answer| &answer.span);
        let signs = remark::signs(self.text, &self.spans);
        let mut remarks = remark::collect(self.text, self.spans, place);
        // Beside a board, "stuck" only tells how that path ended. In place of one, it is the
        // answer.
        if let Some(last) = remarks.last_mut().filter(|_| answer.is_none()) {
            last.denial |= tone::says_stuck(&last.text);
        }
        let is_one_line = answer.as_ref().is_some_and(|answer| {
            let board = answer.board.as_ref();
            board.is_some_and(|board| !board.is_list() && board.size().rows > 1)
                && answer.is_tour()
                && !self.text[answer.span.clone()].contains('\n')
        });
        let has_spare_row = answer.as_ref().is_some_and(|answer| {
            answer.rank == AnswerRank::FullGrid
                && answer.is_tour()
                && spare_row::is_beside(self.text, &answer.span, self.size.cols)
        });
        Reading {
            is_one_line,
            has_spare_row,
            has_trace,
            board: answer.and_then(|answer| answer.board),
            numbers_touch: self.numbers_touch,
            remarks,
            signs,
        }
    }

    fn board_in(&self, grid: &Grid) -> Option<Board> {
        let mut board = Board::from_cells(grid.size, &grid.cells);
        if self.is_asked(grid.size) {
            board.cut_off = self.stops_inside_last_number(grid, &board);
            board.is_doubtful =
                grid.cells.len() > 1 && grid.cells.windows(2).all(|pair| follows(pair[0], pair[1]));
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
        (stops && board.is_mostly_distinct() && board.is_within_count()).then_some(board)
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
        let visits = board.visits();
        let mut lacking = (10..=grid.size.area()).filter(|number| {
            visits
                .binary_search_by_key(number, |visit| visit.number as usize)
                .is_err()
        });
        let begun = last.to_string();
        !board.is_sound()
            && lacking.any(|number| {
                let whole = number.to_string();
                whole.len() > begun.len() && whole.starts_with(&begun)
            })
    }
}

/// Whether several separate parts of the text each hold a path that is no tour. Readings that
/// overlap are of the same part, and if one of them is a tour then that part is a tour.
fn is_a_trace(mut paths: Vec<(Range<usize>, bool)>) -> bool {
    const FEWEST_ATTEMPTS: usize = 3;
    paths.sort_unstable_by_key(|(span, _)| span.start);
    let (mut part_is_a_tour, mut end) = (Vec::new(), 0);
    for (span, is_tour) in paths {
        match part_is_a_tour.last_mut().filter(|_| span.start < end) {
            Some(last) => *last |= is_tour,
            None => part_is_a_tour.push(is_tour),
        }
        end = end.max(span.end);
    }
    part_is_a_tour.iter().filter(|is_tour| !**is_tour).count() >= FEWEST_ATTEMPTS
}

/// Whether visited squares are only ticked off, so that their order cannot be told.
fn has_marks_but_no_numbers(grid: &Grid) -> bool {
    let has_numbers = grid.cells.iter().any(|cell| cell.number().is_some());
    let mut marks = grid.cells.iter().filter(|cell| !cell.is_knight());
    let first = marks.next();
    let is_blank = matches!(first, Some(Cell::Mark('.' | '_' | '-' | ' ' | '·')));
    !(has_numbers || (is_blank && marks.all(|cell| Some(cell) == first)))
}

fn follows(cell: Cell, next: Cell) -> bool {
    let expected = cell.number().and_then(|number| number.checked_add(1));
    expected.is_some() && expected == next.number()
}
