//! Chooses a program's answer from among the *candidates*: all the parts of its output that look
//! like a board or a list of squares. Each search *offers* its candidates to [`AnswerCandidates`],
//! which ranks them. The highest rank wins, and among equal ranks the candidate printed last wins.

use std::ops::Range;

use tourboard::Size;

use super::board::{Board, exchanged};
use super::grid::Grid;
use super::reading::OutputReading;
use super::token::{OutputToken, PrintedCell};
use super::{blocks, remark, spare_row, tone};

/// How likely a candidate is to be the program's answer, from least likely to most likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerRank {
    Empty,
    /// Numbers that may not be an answer: a debugging log, a table of access numbers, or a few
    /// stray numbers.
    Doubtful,
    Partial,
    FullOfAnotherSize,
    /// A complete list of squares. It ranks below a grid because, when a program prints both, the
    /// list only repeats the grid, and may be backwards.
    FullList,
    FullGrid,
}

/// A part of the output that may be the program's answer.
#[derive(Clone)]
struct AnswerCandidate {
    rank: AnswerRank,
    span: Range<usize>,
    /// The parsed board, or `None` if the grid shows which squares were visited but not in what
    /// order.
    board: Option<Board>,
}

impl AnswerCandidate {
    fn is_tour(&self) -> bool {
        self.rank >= AnswerRank::FullList && self.board.as_ref().is_some_and(Board::is_valid_tour)
    }

    fn is_whole(&self) -> bool {
        !self.board.as_ref().is_some_and(Board::is_cut_off)
    }

    /// Returns whether `self` should replace `other` as the best answer. The higher rank wins, then
    /// the candidate that ends later, then the longer one, and then the one that is not cut off.
    /// The last test is needed because rows of `-` for blank squares are also read as ruled lines,
    /// which gives a second candidate without those rows.
    fn beats(&self, other: &Self) -> bool {
        let (own, others) = (&self.span, &other.span);
        // If two candidates overlap and only one is a valid tour, prefer it: a tour does not appear
        // by chance.
        let overlap = own != others && others.start < own.end && own.start < others.end;
        if overlap && self.is_tour() != other.is_tour() {
            return self.is_tour();
        }
        (self.rank, own.end, own.len(), self.is_whole())
            >= (other.rank, others.end, others.len(), other.is_whole())
    }
}

/// Collects the possible boards that the different scans find in one output, and keeps the best.
pub struct AnswerCandidates<'a> {
    pub text: &'a str,
    /// The board size that the program was asked for.
    pub size: Size,
    /// The byte offset just after the last letter or digit in `text`.
    content_end: usize,
    best: Option<AnswerCandidate>,
    /// Every complete answer of the requested size, or `None` if the caller wants only the best.
    all: Option<Vec<AnswerCandidate>>,
    spans: Vec<Range<usize>>,
    /// The byte range of each candidate that is mostly knight's moves, and whether it is a valid
    /// tour.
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

    /// Removes and returns the complete answers, in the order printed. Of overlapping candidates,
    /// only one is kept. If each tour is printed both as a grid and as a list, only one form is
    /// kept, normally the grid.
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

    /// Returns whether the text has no letters or digits from the byte offset `place` onwards.
    pub fn is_at_end(&self, place: usize) -> bool {
        place >= self.content_end
    }

    /// Returns whether `size` is the requested size, or that size with rows and columns swapped.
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
            // A move off the board makes a list cover a larger rectangle than the requested size.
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

    /// Adds `grid` as a candidate, if it looks like all or part of a board.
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

    /// Adds a grid that has symbols or spaces for its unvisited squares. An earlier search, which
    /// ignored those squares, may have read the same text as a smaller full board. That candidate
    /// is discarded.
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

    /// Looks for grids of the requested size in `tokens`, which were split in an unusual format.
    /// The last grid (or every grid, if all answers are wanted) is added if its moves are
    /// convincing.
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

    /// Adds `grid` only if it is mostly knight's moves, and has more of them than the best
    /// candidate found in the same text.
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

    /// Returns the best answer, together with the messages that the program printed outside its
    /// boards.
    pub fn finish(self) -> OutputReading {
        let has_trace = is_a_trace(self.paths);
        let answer = self.best.filter(|best| best.board.is_some());
        let place = answer.as_ref().map(|answer| &answer.span);
        let signs = remark::signs(self.text, &self.spans);
        let mut remarks = remark::collect(self.text, self.spans, place);
        // If there is no board, a last message such as "The knight is stuck" means "no tour". Next
        // to a board, the same message only says how that path ended.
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
        OutputReading {
            is_one_line,
            has_spare_row,
            has_trace,
            board: answer.and_then(|answer| answer.board),
            numbers_touch: self.numbers_touch,
            remarks,
            signs,
        }
    }

    /// Converts `grid` to a board, or returns `None` if it has the wrong size and does not look
    /// like a board.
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

    /// Reads `grid` as the top rows of a board of the requested size whose printing stopped early.
    /// Returns `None` if the grid does not look like that.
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

    /// Returns whether the output seems to stop in the middle of the board's last number. For
    /// example, it ends in `2`, and the board has no 23.
    fn stops_inside_last_number(&self, grid: &Grid, board: &Board) -> bool {
        let Some(&PrintedCell::Number(last)) = grid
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
        !board.is_valid_tour()
            && lacking.any(|number| {
                let whole = number.to_string();
                whole.len() > begun.len() && whole.starts_with(&begun)
            })
    }
}

/// Returns whether the output looks like a debugging log of a search: at least three separate parts
/// of the text have a path that is not a tour. Overlapping paths count as one part, which is a tour
/// if any of them is.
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

/// Returns whether the grid shows visited squares with symbols such as `X` and has no move numbers,
/// so that the order of the moves is unknown. An empty board does not count.
fn has_marks_but_no_numbers(grid: &Grid) -> bool {
    let has_numbers = grid.cells.iter().any(|cell| cell.number().is_some());
    let mut marks = grid.cells.iter().filter(|cell| !cell.is_knight());
    let first = marks.next();
    let is_blank = matches!(first, Some(PrintedCell::Mark('.' | '_' | '-' | ' ' | '·')));
    !(has_numbers || (is_blank && marks.all(|cell| Some(cell) == first)))
}

/// Returns whether both cells are numbers, and `next` is one more than `cell`.
fn follows(cell: PrintedCell, next: PrintedCell) -> bool {
    let expected = cell.number().and_then(|number| number.checked_add(1));
    expected.is_some() && expected == next.number()
}
