//! The board, which holds the number of the knight's visit to each square.

use std::fmt;

use crate::{MOVES, Move, MoveError, PlaceError, Point, Size, SizeError};

/// The most rows, and the most columns, that a [`TourBoard`] can have.
pub const MAX_SIDE: usize = 15;

const UNVISITED: u32 = 0;

/// A board and the knight's path over it so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TourBoard {
    size: Size,
    /// `cells[y][x]` is the number of the visit to (x, y). Only the part within `size` is used.
    cells: [[u32; MAX_SIDE]; MAX_SIDE],
    /// The visited squares in order, so the knight stands on the last one.
    path: Vec<Point>,
}

impl TourBoard {
    /// An empty board. Each side must be from 1 to [`MAX_SIDE`].
    pub fn new(size: Size) -> Result<Self, SizeError> {
        let allowed = 1..=MAX_SIDE;
        if !allowed.contains(&size.rows) || !allowed.contains(&size.cols) {
            return Err(SizeError(size));
        }
        Ok(Self {
            size,
            cells: [[UNVISITED; MAX_SIDE]; MAX_SIDE],
            path: Vec::new(),
        })
    }

    /// The board's rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the number of the knight's visit to `square`: 1 for the start, and 0 if the square
    /// is unvisited. Returns `None` for a square off the board.
    pub fn visit_number(&self, square: Point) -> Option<u32> {
        self.size
            .contains(square)
            .then(|| self.cells[square.y as usize][square.x as usize])
    }

    /// Returns the knight's square, or `None` if the knight has not been placed.
    pub fn position(&self) -> Option<Point> {
        self.path.last().copied()
    }

    /// How many squares have been visited, the start included.
    pub fn visited(&self) -> usize {
        self.path.len()
    }

    /// Puts the knight on its starting square.
    pub fn place(&mut self, start: Point) -> Result<(), PlaceError> {
        if let Some(position) = self.position() {
            return Err(PlaceError::AlreadyPlaced(position));
        }
        if !self.size.contains(start) {
            return Err(PlaceError::OffBoard(start));
        }
        self.visit(start);
        Ok(())
    }

    /// Returns the square that `step` would land on, or an error with the rule that it breaks.
    pub fn check_move(&self, step: Move) -> Result<Point, MoveError> {
        let position = self.position().ok_or(MoveError::NoKnight(step))?;
        if !MOVES.contains(&step) {
            return Err(MoveError::NotAKnightsMove(step));
        }
        let target = position + step;
        match self.visit_number(target) {
            None => Err(MoveError::OffBoard(step)),
            Some(UNVISITED) => Ok(target),
            Some(_) => Err(MoveError::Visited(step)),
        }
    }

    /// Whether the knight may make `step` now.
    pub fn is_legal(&self, step: Move) -> bool {
        self.check_move(step).is_ok()
    }

    /// Moves the knight and returns its new square. An illegal move changes nothing.
    pub fn make_move(&mut self, step: Move) -> Result<Point, MoveError> {
        let target = self.check_move(step)?;
        self.visit(target);
        Ok(target)
    }

    /// Undoes the last move, or removes the knight if it has not moved. Returns the square that is
    /// free again, or `None` if the board was empty.
    pub fn undo(&mut self) -> Option<Point> {
        let square = self.path.pop()?;
        self.cells[square.y as usize][square.x as usize] = UNVISITED;
        Some(square)
    }

    /// How many unvisited squares are a knight's move from `square`.
    ///
    /// ```
    /// use tourboard::{Point, Size, TourBoard};
    ///
    /// let board = TourBoard::new(Size { rows: 8, cols: 8 })?;
    /// assert_eq!(board.access_number(Point::new(0, 0)), Some(2));
    /// assert_eq!(board.access_number(Point::new(3, 3)), Some(8));
    /// assert_eq!(board.access_number(Point::new(8, 0)), None);
    /// # Ok::<(), tourboard::SizeError>(())
    /// ```
    pub fn access_number(&self, square: Point) -> Option<usize> {
        let reaches_unvisited = |step: &Move| self.visit_number(square + *step) == Some(UNVISITED);
        self.size
            .contains(square)
            .then(|| MOVES.into_iter().filter(reaches_unvisited).count())
    }

    /// Whether the knight is on the board with no legal move left, as it also is at the end of a
    /// tour.
    pub fn is_stuck(&self) -> bool {
        self.position()
            .is_some_and(|position| self.access_number(position) == Some(0))
    }

    /// Whether every square has been visited, which makes the path a tour.
    pub fn is_complete(&self) -> bool {
        self.visited() == self.size.area()
    }

    /// Whether the path is a tour whose last square is a knight's move from its first.
    pub fn is_circuit(&self) -> bool {
        match self.path[..] {
            [first, .., last] => self.is_complete() && MOVES.contains(&(first - last)),
            _ => false,
        }
    }

    fn visit(&mut self, square: Point) {
        self.path.push(square);
        self.cells[square.y as usize][square.x as usize] = self.path.len() as u32;
    }
}

/// Writes the visit numbers a row to a line, with (0, 0) at the bottom left.
impl fmt::Display for TourBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.size.area().to_string().len();
        for row in self.cells[..self.size.rows].iter().rev() {
            let numbers: Vec<_> = row[..self.size.cols]
                .iter()
                .map(|number| format!("{number:width$}"))
                .collect();
            writeln!(f, "{}", numbers.join(" "))?;
        }
        Ok(())
    }
}
