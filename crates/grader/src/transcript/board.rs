//! Defines [`Board`], the common form of every printed answer: a list of squares, each with its
//! move number. The scans of the output build a `Board` from a grid of numbers or from a list of
//! squares. The judges then check it without needing to know how it was printed.

use tourboard::{Point, Size};

use super::token::PrintedCell;

/// A square together with the move number that the program printed for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub number: i32,
    pub square: Point,
}

/// A board that a program printed, whether or not it is a valid tour. In a grid, `x` counts from
/// the left and `y` from the bottom row. In a list of pairs, the first number is `x` and the second
/// is `y`. Both count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    /// The visited squares, sorted by move number. All of them are inside `size`.
    visits: Vec<Visit>,
    is_list: bool,
    pub(super) cut_off: bool,
    /// Whether these numbers may not be an answer at all. They may be part of a larger board, or a
    /// key that numbers the squares 1, 2, 3 in reading order.
    pub(super) is_doubtful: bool,
    /// Whether this is a list whose coordinates could count either from 0 or from 1.
    pub(super) origin_unclear: bool,
    /// The square with the only 0, on a board with no other blanks. The 0 may be the first move
    /// number, or may mean that the square was not visited.
    lone_zero: Option<Point>,
}

/// The smallest rectangle that contains a set of squares.
pub struct Rectangle {
    /// The corner with the lowest `x` and `y`.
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

/// Returns whether the two squares are one knight's move apart.
pub fn is_knights_move(from: Point, to: Point) -> bool {
    matches!(
        (from.x.abs_diff(to.x), from.y.abs_diff(to.y)),
        (1, 2) | (2, 1)
    )
}

/// Returns `size` with its rows and columns swapped.
pub fn exchanged(size: Size) -> Size {
    Size {
        rows: size.cols,
        cols: size.rows,
    }
}

/// Returns the square of the cell at `index`, where cells count from the top left, row by row.
pub(super) fn square_at(index: usize, size: Size) -> Point {
    Point::new(
        (index % size.cols) as i32,
        (size.rows - 1 - index / size.cols) as i32,
    )
}

impl Board {
    /// Builds a board from a printed list of visits. Returns `None` if any square is outside
    /// `size`.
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

    /// Builds a board from squares in the order visited. Returns `None` if any square is outside
    /// `size`.
    pub(super) fn from_list(size: Size, squares: impl Iterator<Item = Point>) -> Option<Self> {
        let visits = squares
            .zip(1..)
            .map(|(square, number)| Visit { number, square });
        Self::from_visits(size, visits.collect())
    }

    /// Builds a board from a grid's cells, given row by row from the top left. `cells` may be
    /// shorter than the board's area.
    pub(super) fn from_cells(size: Size, cells: &[PrintedCell]) -> Self {
        let cells = &cells[..cells.len().min(size.area())];
        // If no number is positive and neighbours differ, the minus signs are really separators, as
        // in `-1-14-9-`.
        let is_dashed = cells
            .iter()
            .all(|cell| cell.number().is_some_and(|number| number <= 0))
            && cells.windows(2).all(|pair| pair[0] != pair[1]);
        let mut visits = Vec::with_capacity(cells.len());
        let mut knights = Vec::new();
        for (index, &cell) in cells.iter().enumerate() {
            match cell {
                PrintedCell::Number(number) if number >= 0 || is_dashed => visits.push(Visit {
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

    /// Removes the numbers that stand for unvisited squares: a repeated 0, or a repeated number
    /// such as 99 that is too high to be a move number.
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

    /// Gives a move number to the square that shows the knight's symbol. The square comes after the
    /// last move, unless the symbol is `S` (start) or the number 1 is missing. Then it comes first.
    fn number_the_knight(&mut self, mark: PrintedCell, square: Point) {
        let lowest = self.visits.first().map_or(0, |visit| visit.number);
        if lowest > 1 || (lowest == 1 && mark == PrintedCell::Mark('S')) {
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

    /// Decides whether a single 0 is the first move or an unvisited square, and removes it if it is
    /// unvisited. It is unvisited if the other numbers already reach the board's area, or if the
    /// step from 0 is the only one that is not a knight's move.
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

    /// Returns the other way to read an ambiguous board, or `None` if there is no other way. Either
    /// its single 0 gets the opposite meaning (first move or unvisited square), or its coordinates
    /// count from 1. The caller chooses between the two by comparing them with the requested start.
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

    /// Returns the visited squares, from the lowest move number to the highest.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// Returns the square with the lowest move number. Returns `None` if the board is empty, if two
    /// squares share that number, or if it is unclear whether the coordinates count from 0 or 1.
    pub fn first(&self) -> Option<Point> {
        match self.visits[..] {
            _ if self.origin_unclear => None,
            [first, second, ..] if first.number == second.number => None,
            _ => self.visits.first().map(|visit| visit.square),
        }
    }

    /// Returns whether the answer was printed as a list of squares, and not as a grid.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// Returns whether the output ends in the middle of this board.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    /// Returns whether this is a finished answer with no blank squares, even if it is not a valid
    /// tour. A debugging log of a search does not count, and neither does a table of access
    /// numbers.
    pub fn is_full(&self) -> bool {
        let area = self.size.area();
        !self.cut_off
            && !self.is_doubtful
            && (area..=area.saturating_add(2)).contains(&self.visits.len())
            && self.is_mostly_distinct()
    }

    /// Returns whether most move numbers are different from each other, or most squares for a list.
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

    /// Returns the number of steps from move `n` to move `n + 1` that are knight's moves.
    pub(super) fn legal_steps(&self) -> usize {
        let steps = self
            .visits
            .windows(2)
            .filter(|pair| pair[1].number - pair[0].number == 1);
        steps
            .filter(|pair| is_knights_move(pair[0].square, pair[1].square))
            .count()
    }

    /// Returns whether at least three steps, and at least two thirds of all steps, are knight's
    /// moves. That is too many to happen by chance.
    pub(super) fn is_mostly_legal(&self) -> bool {
        let legal = self.legal_steps();
        legal >= 3 && legal * 3 >= (self.visits.len() - 1) * 2
    }

    /// Returns whether this is a valid tour: it visits every square once, and every step is a
    /// knight's move.
    pub fn is_valid_tour(&self) -> bool {
        let area = self.size.area();
        self.visits.len() == area
            && self.legal_steps() + 1 == area
            // A grid cannot repeat a square, so only a list needs this check.
            && (!self.is_list || self.distinct_squares() == area)
    }

    /// Returns whether every move number is at most the number of squares on the board.
    pub(super) fn is_within_count(&self) -> bool {
        self.visits
            .last()
            .is_none_or(|visit| visit.number as usize <= self.size.area())
    }
}
