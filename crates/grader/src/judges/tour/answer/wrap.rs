//! Tells a knight that wraps around an edge from one that jumps at random.

use tourboard::{MOVES, Move, Size};

use crate::transcript::exchanged;

/// Whether one way of joining the board's edges makes a knight's move of every one of these steps.
/// `by_columns` also tries the board as one long column, for when its rows may be its columns.
pub fn explains(steps: &[Move], size: Size, by_columns: bool) -> bool {
    let turned: Vec<Move> = steps.iter().map(|step| Move::new(step.y, step.x)).collect();
    steps.iter().all(|&step| with_edges_joined(step, size))
        || as_one_row(steps, size)
        || (by_columns && as_one_row(&turned, exchanged(size)))
}

fn with_edges_joined(step: Move, size: Size) -> bool {
    MOVES.iter().any(|known| {
        let (across, up) = (
            step.x.abs_diff(known.x) as usize,
            step.y.abs_diff(known.y) as usize,
        );
        across.is_multiple_of(size.cols) && up.is_multiple_of(size.rows)
    })
}

/// The rows may be stored from the top or from the bottom.
fn as_one_row(steps: &[Move], size: Size) -> bool {
    let width = size.cols as i64;
    [width, -width].into_iter().any(|row_length| {
        let known = MOVES.map(|step| offset(step, row_length));
        steps
            .iter()
            .all(|&step| known.contains(&offset(step, row_length)))
    })
}

fn offset(step: Move, row_length: i64) -> i64 {
    i64::from(step.y) * row_length + i64::from(step.x)
}
