//! The coursework's recursive search, as its handout describes it.

use knights_tour::Point;
use tourboard::{MOVES, TourBoard};

use crate::effort::{Effort, GaveUp};

/// Tries to finish the path on `board` so that `is_goal` holds, and says whether that can be done.
///
/// If it can, the board is left holding the tour. If it cannot, the board is left as it was.
pub fn solve_problem(
    board: &mut TourBoard,
    is_goal: fn(&TourBoard) -> bool,
    effort: &mut Effort,
) -> Result<bool, GaveUp> {
    if is_goal(board) {
        return Ok(true);
    }
    for step in MOVES {
        if board.make_move(step).is_ok() {
            effort.count_move(step)?;
            if solve_problem(board, is_goal, effort)? {
                return Ok(true);
            }
            board.undo();
            effort.count_undo();
        }
    }
    Ok(false)
}

/// The visited squares in order.
pub fn path(mut board: TourBoard) -> Vec<Point> {
    let mut squares: Vec<_> = std::iter::from_fn(|| board.undo()).collect();
    squares.reverse();
    squares
}
