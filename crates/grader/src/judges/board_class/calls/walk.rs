//! Builds the random sequences of calls for `sequences`. It moves a knight at random on a model
//! board, and records each move as a call to make on the student's class.

use tourboard::{MOVES, Move, Point, Size, TourBoard};

use super::call::BoardCall::{self, New, Place, Undo};
use crate::judges::seeded_random::SeededRandom;

pub struct RandomWalk {
    board: TourBoard,
    rng: SeededRandom,
    calls: Vec<BoardCall>,
}

impl RandomWalk {
    pub fn begin(size: Size, mut rng: SeededRandom) -> Self {
        let start = Point::new(rng.below(size.cols) as i32, rng.below(size.rows) as i32);
        let mut board = TourBoard::new(size).expect("the size is within the limit");
        board.place(start).expect("the start is on the board");
        Self {
            board,
            rng,
            calls: vec![New(size.rows, size.cols), Place(start.x, start.y)],
        }
    }

    /// Makes up to `moves` random legal moves. It makes fewer if the knight gets stuck.
    pub fn go(&mut self, moves: usize) -> &mut Self {
        for _ in 0..moves {
            let legal: Vec<Move> = MOVES
                .into_iter()
                .filter(|step| self.board.is_legal(*step))
                .collect();
            self.try_one_of(&legal);
        }
        self
    }

    /// Makes one legal move, and then tries random knight's moves, legal or not, until it has tried
    /// `moves` in all.
    pub fn try_any(&mut self, moves: usize) -> &mut Self {
        self.go(1);
        (1..moves).for_each(|_| self.try_one_of(&MOVES));
        self
    }

    fn try_one_of(&mut self, steps: &[Move]) {
        if !steps.is_empty() {
            let step = steps[self.rng.below(steps.len())];
            // An illegal move is recorded too, to test that the class rejects it.
            self.board.make_move(step).ok();
            self.calls.push(BoardCall::Move(step.x, step.y));
        }
    }

    /// Undoes this many moves.
    pub fn back(&mut self, moves: usize) -> &mut Self {
        for _ in 0..moves {
            self.board.undo();
            self.calls.push(Undo);
        }
        self
    }

    /// Returns the calls recorded so far, followed by `calls`.
    pub fn then(&self, calls: &[BoardCall]) -> Vec<BoardCall> {
        [&self.calls, calls].concat()
    }
}
