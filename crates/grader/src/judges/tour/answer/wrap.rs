//! Recognises a knight that leaves the board at one edge and comes back at the opposite edge. This
//! happens when a program does not check its bounds: a negative index wraps in Python, and a column
//! past the end is in the next row in C. Recognising it gives a better hint than "not a knight's
//! move".

use tourboard::{MOVES, Move, Size};

use crate::transcript::exchanged;

/// Whether all these illegal steps would be knight's moves if the board's edges were joined in one
/// consistent way. `by_columns` also tries a board that is stored column by column, for when the
/// printed rows may be the program's columns.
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

/// Whether every step is a knight's move in a flat array that stores the rows one after another.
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
