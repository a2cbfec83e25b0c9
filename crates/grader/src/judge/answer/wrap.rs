//! Tells a knight that wraps around an edge from one that jumps at random.

use tourboard::{MOVES, Move, Size};

use crate::transcript::exchanged;

/// Whether one way of joining the board's edges makes a knight's move of every one of these steps.
/// `by_columns` also tries the board as one long column, for when its rows may be its columns.
pub fn explains(steps: &[Move], size: Size, by_columns: bool) -> bool {
    let all = |is_move: &dyn Fn(Move) -> bool| steps.iter().copied().all(is_move);
    // The rows may be stored from the top or from the bottom.
    let as_one_row = |turn: &dyn Fn(Move) -> Move, size| {
        [1, -1]
            .into_iter()
            .any(|way| all(&|step| in_one_row(turn(step), way, size)))
    };
    all(&|step| with_edges_joined(step, size))
        || as_one_row(&|step| step, size)
        || (by_columns && as_one_row(&|step| Move::new(step.y, step.x), exchanged(size)))
}

fn with_edges_joined(step: Move, size: Size) -> bool {
    let is_whole_turns = |distance: i32, side: usize| i64::from(distance) % side as i64 == 0;
    MOVES.iter().any(|known| {
        is_whole_turns(step.x - known.x, size.cols) && is_whole_turns(step.y - known.y, size.rows)
    })
}

fn in_one_row(step: Move, way: i64, size: Size) -> bool {
    let distance = |step: Move| way * i64::from(step.y) * size.cols as i64 + i64::from(step.x);
    MOVES.iter().any(|&known| distance(known) == distance(step))
}
