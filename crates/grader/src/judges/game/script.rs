//! A game as it is typed, and what the rules make of each move.
//!
//! Here `x` is the column and `y` is the row counted from the top, as the game names squares.

use tourboard::{Move, MoveError, Point, Size, TourBoard};

pub const SIZE: Size = Size { rows: 8, cols: 8 };

/// A start and the moves to try, legal or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub start: Point,
    pub moves: Vec<Move>,
}

/// One move of a script, in its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Its place among the script's moves.
    pub index: usize,
    /// How many squares had been visited.
    pub visited: usize,
    pub from: Point,
    pub step: Move,
    pub refusal: Option<MoveError>,
}

impl Script {
    pub fn turns(&self) -> Vec<Turn> {
        let (mut board, mut from) = (board_with_knight_on(self.start), self.start);
        let mut turns = Vec::new();
        for &step in &self.moves {
            let visited = board.visited();
            let moved = board.make_move(step);
            turns.push(Turn {
                index: turns.len(),
                visited,
                from,
                step,
                refusal: moved.err(),
            });
            from = moved.unwrap_or(from);
        }
        turns
    }

    /// The squares that the knight visits, in order.
    pub fn path(&self) -> Vec<Point> {
        let legal = self
            .turns()
            .into_iter()
            .filter(|turn| turn.refusal.is_none());
        [self.start]
            .into_iter()
            .chain(legal.map(|turn| turn.from + turn.step))
            .collect()
    }
}

pub(super) fn board_with_knight_on(start: Point) -> TourBoard {
    let mut board = TourBoard::new(SIZE).expect("8x8 is within the limit");
    board.place(start).expect("scripts start on the board");
    board
}
