//! Defines a script: the starting square and the moves that the grader types in one game. It also
//! replays a script on a model board, to find out which moves are legal.
//!
//! In the `game` judge, `x` is the column and `y` is the row counted from the top, as in the game's
//! handout.

use tourboard::{Move, MoveError, Point, Size, TourBoard};

pub const SIZE: Size = Size { rows: 8, cols: 8 };

/// A starting square and the moves to type, which may include illegal moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub start: Point,
    pub moves: Vec<Move>,
}

/// One move of a script, with the state of the game before that move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The index of this move in the script.
    pub index: usize,
    /// The number of squares that were visited before this move.
    pub visited: usize,
    pub from: Point,
    pub step: Move,
    /// Why the move is illegal, or `None` if it is legal.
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

    /// Returns the squares that the knight visits in a correct game, in order.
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
