//! Implements the recursive backtracking search that the coursework's handout describes. `solve
//! --algorithm backtrack` uses it.

use knights_tour::Point;
use tourboard::{MOVES, TourBoard};

use crate::move_counter::{GaveUp, MoveCounter};

/// Tries to finish the path on `board` so that `is_goal` holds, and says whether that can be done.
///
/// If it can, the board is left holding the tour. If it cannot, the board is left as it was.
pub fn solve_problem(
    board: &mut TourBoard,
    is_goal: fn(&TourBoard) -> bool,
    counter: &mut MoveCounter,
) -> Result<bool, GaveUp> {
    if is_goal(board) {
        return Ok(true);
    }
    for step in MOVES {
        if board.make_move(step).is_ok() {
            counter.count_move(step)?;
            if solve_problem(board, is_goal, counter)? {
                return Ok(true);
            }
            board.undo();
            counter.count_undo();
        }
    }
    Ok(false)
}

/// Returns the visited squares in the order in which the knight visited them.
pub fn path(mut board: TourBoard) -> Vec<Point> {
    let mut squares: Vec<_> = std::iter::from_fn(|| board.undo()).collect();
    squares.reverse();
    squares
}
