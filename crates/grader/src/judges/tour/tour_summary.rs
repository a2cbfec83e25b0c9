//! Summarises an output that has many boards, for handouts that ask for every tour. Only a few
//! example boards and some counts are kept, so that all of a submission's outputs fit in memory.

use std::collections::HashSet;

use tourboard::Point;

use crate::transcript::{Board, is_knights_move};

#[derive(Clone, Debug, Default)]
pub struct TourSummary {
    /// The first board of each kind that could get a different verdict. Boards are grouped by
    /// whether they are valid, whether they are closed, and how they start.
    pub examples: Vec<Board>,
    /// The number of different valid tours. `unsound` is the number of invalid boards.
    pub different: usize,
    pub unsound: usize,
    /// The first tour that is printed more than once.
    pub repeated: Option<Board>,
}

impl TourSummary {
    pub fn of(boards: Vec<Board>) -> Self {
        let (mut tour_summary, mut kinds, mut paths) =
            (Self::default(), HashSet::new(), HashSet::new());
        for board in boards {
            let visits = board.visits();
            let path: Vec<Point> = visits.iter().map(|visit| visit.square).collect();
            let is_closed = matches!(path[..], [first, .., last] if is_knights_move(first, last));
            if kinds.insert((
                board.is_valid_tour(),
                is_closed,
                visits.first().map(|first| (first.square, first.number > 1)),
            )) {
                tour_summary.examples.push(board.clone());
            }
            if !board.is_valid_tour() {
                tour_summary.unsound += 1;
            } else if !paths.insert(path) {
                tour_summary.repeated.get_or_insert(board);
            }
        }
        tour_summary.different = paths.len();
        tour_summary
    }
}
