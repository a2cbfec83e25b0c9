//! The many boards of one output, summed up so that a reply stays small.

use std::collections::HashSet;

use tourboard::Point;

use crate::transcript::{Board, is_knights_move};

#[derive(Clone, Debug, Default)]
pub struct TourSummary {
    /// The first of each kind that could be judged differently: sound or not, closed or not, and
    /// from each start.
    pub examples: Vec<Board>,
    /// Of those that are sound.
    pub different: usize,
    pub unsound: usize,
    /// The first that is printed again.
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
                board.is_sound(),
                is_closed,
                visits.first().map(|first| (first.square, first.number > 1)),
            )) {
                tour_summary.examples.push(board.clone());
            }
            if !board.is_sound() {
                tour_summary.unsound += 1;
            } else if !paths.insert(path) {
                tour_summary.repeated.get_or_insert(board);
            }
        }
        tour_summary.different = paths.len();
        tour_summary
    }
}
