//! A printed answer as numbered visits to squares, however it was written.

use tourboard::{Point, Size};

use super::token::Cell;

/// A number on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub number: i32,
    pub square: Point,
}

/// A board as it was printed: `x` from the left, and `y` from the bottom row. In a list of pairs
/// the first number is `x` and the second is `y`, both made to count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    /// Sorted by number, and all on the board.
    visits: Vec<Visit>,
    is_list: bool,
    pub(super) cut_off: bool,
    /// Whether it may be something else: a piece of a larger board, or a key to the squares'
    /// numbers.
    pub(super) is_doubtful: bool,
    /// Whether a list may count its squares from 0 or from 1.
    pub(super) origin_unclear: bool,
    /// The board's only 0, when nothing else is blank: it may be the start, or a square left over.
    lone_zero: Option<Point>,
}

/// The smallest part of a board that holds some squares.
pub struct Rectangle {
    /// The one with the lowest `x` and `y`.
    pub corner: Point,
    pub size: Size,
}

impl Rectangle {
    pub fn around(squares: impl Iterator<Item = Point> + Clone) -> Option<Self> {
        let (xs, ys) = (squares.clone().map(|at| at.x), squares.map(|at| at.y));
        let corner = Point::new(xs.clone().min()?, ys.clone().min()?);
        let size = Size {
            rows: ys.max()?.abs_diff(corner.y) as usize + 1,
            cols: xs.max()?.abs_diff(corner.x) as usize + 1,
        };
        Some(Self { corner, size })
    }
}

/// Whether a knight can go straight from one square to the other.
pub fn is_knights_move(from: Point, to: Point) -> bool {
    matches!(
        (from.x.abs_diff(to.x), from.y.abs_diff(to.y)),
        (1, 2) | (2, 1)
    )
}

/// The size with its rows and columns exchanged.
pub fn exchanged(size: Size) -> Size {
    Size {
        rows: size.cols,
        cols: size.rows,
    }
}

/// The square at this place in reading order.
pub(super) fn square_at(index: usize, size: Size) -> Point {
    Point::new(
        (index % size.cols) as i32,
        (size.rows - 1 - index / size.cols) as i32,
    )
}

impl Board {
    /// There is no board if a visit lies outside `size`.
    pub(super) fn from_visits(size: Size, visits: Vec<Visit>) -> Option<Self> {
        let fits = visits.iter().all(|visit| size.contains(visit.square));
        fits.then(|| Self::sorted(size, visits, true))
    }

    fn sorted(size: Size, mut visits: Vec<Visit>, is_list: bool) -> Self {
        visits.sort_unstable_by_key(|visit| visit.number);
        Self {
            size,
            visits,
            is_list,
            cut_off: false,
            is_doubtful: false,
            origin_unclear: false,
            lone_zero: None,
        }
    }

    pub(super) fn from_list(size: Size, squares: impl Iterator<Item = Point>) -> Option<Self> {
        let visits = squares
            .zip(1..)
            .map(|(square, number)| Visit { number, square });
        Self::from_visits(size, visits.collect())
    }

    /// From cells in reading order. There may be fewer than the board has squares.
    pub(super) fn from_cells(size: Size, cells: &[Cell]) -> Self {
        let cells = &cells[..cells.len().min(size.area())];
        // Different numbers that all have a minus sign are only drawn between dashes.
        let is_dashed = cells
            .iter()
            .all(|cell| cell.number().is_some_and(|number| number <= 0))
            && cells.windows(2).all(|pair| pair[0] != pair[1]);
        let mut visits = Vec::with_capacity(cells.len());
        let mut knights = Vec::new();
        for (index, &cell) in cells.iter().enumerate() {
            match cell {
                Cell::Number(number) if number >= 0 || is_dashed => visits.push(Visit {
                    number: number.saturating_abs(),
                    square: square_at(index, size),
                }),
                _ if cell.is_knight() => knights.push(index),
                _ => {}
            }
        }
        let has_other_blanks = visits.len() + knights.len() < cells.len();
        let mut board = Self::sorted(size, visits, false);
        board.drop_fillers();
        if let [knight] = knights[..] {
            board.number_the_knight(cells[knight], square_at(knight, size));
        }
        if !has_other_blanks {
            board.interpret_lone_zero();
        }
        board
    }

    /// Drops what fills unvisited squares: many zeros, or many of one number too high to be a
    /// visit.
    fn drop_fillers(&mut self) {
        let area = self.size.area();
        let highest = self.visits.last().map_or(0, |visit| visit.number);
        for filler in [0, highest] {
            let is_visit = (1..=area).contains(&(filler as usize));
            let copies = self.visits.iter().filter(|visit| visit.number == filler);
            if !is_visit && copies.count() > 1 {
                self.visits.retain(|visit| visit.number != filler);
            }
        }
    }

    /// The knight stands for the latest number, unless it is an `S` for the start or the first
    /// number is missing.
    fn number_the_knight(&mut self, mark: Cell, square: Point) {
        let lowest = self.visits.first().map_or(0, |visit| visit.number);
        if lowest > 1 || (lowest == 1 && mark == Cell::Mark('S')) {
            let number = lowest - 1;
            self.visits.insert(0, Visit { number, square });
        } else {
            let number = self
                .visits
                .last()
                .map_or(1, |last| last.number.saturating_add(1));
            self.visits.push(Visit { number, square });
        }
    }

    /// A lone 0 is a blank if the count runs to the end without it, or if it spoils a path that is
    /// sound otherwise.
    fn interpret_lone_zero(&mut self) {
        let [Visit { number: 0, square }, next, .., last] = self.visits[..] else {
            return;
        };
        if last.number as usize >= self.size.area() {
            self.visits.remove(0);
            return;
        }
        self.lone_zero = Some(square);
        if !is_knights_move(square, next.square) && self.legal_steps() + 2 == self.visits.len() {
            self.visits.remove(0);
        }
    }

    /// The same board with its lone 0 taken the other way, or its squares counted from 1. Only the
    /// start that was asked for can decide.
    pub fn other_reading(&self) -> Option<Self> {
        if self.origin_unclear {
            let visits = self.visits.iter().map(|&visit| Visit {
                square: visit.square - Point::new(1, 1),
                ..visit
            });
            return Self::from_visits(self.size, visits.collect());
        }
        let zero = Visit {
            number: 0,
            square: self.lone_zero?,
        };
        let mut other = self.clone();
        if other.visits[0] == zero {
            other.visits.remove(0);
        } else {
            other.visits.insert(0, zero);
        }
        Some(other)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// From the lowest number to the highest.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// The square with the lowest number, unless the board is empty or that is unclear.
    pub fn first(&self) -> Option<Point> {
        match self.visits[..] {
            _ if self.origin_unclear => None,
            [first, second, ..] if first.number == second.number => None,
            _ => self.visits.first().map(|visit| visit.square),
        }
    }

    /// Whether it was printed as a list of squares.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// Whether the output stops in the middle of it.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    /// Whether it is a finished attempt, right or wrong, with no blanks. The trace of a search is
    /// not, nor is a table of access numbers.
    pub fn is_full(&self) -> bool {
        let area = self.size.area();
        !self.cut_off
            && !self.is_doubtful
            && (area..=area.saturating_add(2)).contains(&self.visits.len())
            && self.is_mostly_distinct()
    }

    /// Whether most of its numbers, or in a list most of its squares, are different.
    pub(super) fn is_mostly_distinct(&self) -> bool {
        if self.is_list {
            return self.distinct_squares() * 5 >= self.visits.len() * 4;
        }
        let distinct = self.visits.chunk_by(|a, b| a.number == b.number).count();
        distinct * 2 > self.visits.len()
    }

    fn distinct_squares(&self) -> usize {
        let mut squares: Vec<Point> = self.visits.iter().map(|visit| visit.square).collect();
        squares.sort_unstable();
        squares.dedup();
        squares.len()
    }

    /// How many numbers are a knight's move from the one before.
    pub(super) fn legal_steps(&self) -> usize {
        let steps = self
            .visits
            .windows(2)
            .filter(|pair| pair[1].number - pair[0].number == 1);
        steps
            .filter(|pair| is_knights_move(pair[0].square, pair[1].square))
            .count()
    }

    /// Whether so many of its steps are knight's moves that it cannot be chance.
    pub(super) fn is_mostly_legal(&self) -> bool {
        let legal = self.legal_steps();
        legal >= 3 && legal * 3 >= (self.visits.len() - 1) * 2
    }

    /// Whether it has a number for each square, and every step is a knight's move.
    pub fn is_sound(&self) -> bool {
        let area = self.size.area();
        self.visits.len() == area
            && self.legal_steps() + 1 == area
            // Only a list can name one square twice.
            && (!self.is_list || self.distinct_squares() == area)
    }

    /// Whether no number is higher than the count of its squares.
    pub(super) fn is_within_count(&self) -> bool {
        self.visits
            .last()
            .is_none_or(|visit| visit.number as usize <= self.size.area())
    }
}
