//! A chessboard that records a knight's path. handout.md says what each method must do.
//!
//! Replace each `unimplemented!` with your own code, from the top down, and run `grader check` as you go.

mod point;

use std::fmt;

pub use point::{Move, Point, Size};

/// The most rows, and the most columns, that a board can have.
pub const MAX_SIDE: usize = 15;

/// The knight's eight moves. This is one of them eight times: list all eight, in any order.
pub const MOVES: [Move; 8] = [Move::new(2, 1); 8];

pub struct TourBoard {
    // Declare the size and the array of visit numbers here, and whatever else you need.
}

impl TourBoard {
    /// An empty board, with no side above `MAX_SIDE`.
    pub fn new(size: Size) -> Result<TourBoard, &'static str> {
        unimplemented!("make a board of {size:?}")
    }

    pub fn size(&self) -> Size {
        unimplemented!("give the board's size")
    }

    /// 1 for the start, 0 for a square that has not been visited, and `None` off the board.
    pub fn visit_number(&self, square: Point) -> Option<u32> {
        unimplemented!("give the number on {square:?}")
    }

    /// Puts the knight on its first square. Rejects a square off the board, and a second knight.
    pub fn place(&mut self, start: Point) -> Result<(), &'static str> {
        unimplemented!("place the knight on {start:?}")
    }

    /// Where the knight stands, once it has been placed.
    pub fn position(&self) -> Option<Point> {
        unimplemented!("say where the knight is")
    }

    /// Whether the knight may make this move now.
    pub fn is_legal(&self, step: Move) -> bool {
        unimplemented!("say whether {step:?} is legal")
    }

    /// Moves the knight, and numbers and returns its new square. A move that is not legal changes nothing.
    pub fn make_move(&mut self, step: Move) -> Result<Point, &'static str> {
        unimplemented!("move the knight by {step:?}")
    }

    /// Takes back the last move, or else the placing of the knight, and returns the square that is free again.
    pub fn undo(&mut self) -> Option<Point> {
        unimplemented!("take back the last move")
    }

    /// Whether every square has been visited.
    pub fn is_complete(&self) -> bool {
        unimplemented!("say whether the tour is complete")
    }
}

/// Writes the numbers with one row on each line, with (0, 0) at the bottom left.
impl fmt::Display for TourBoard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "the board goes here")
    }
}
