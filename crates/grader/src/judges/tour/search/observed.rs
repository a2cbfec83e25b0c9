//! Collects what the follower observes while it replays one run of a student's search. The
//! observations include each *breach* (an event that breaks a step of the algorithm) and each step
//! that the run tested. `fit` uses them to compare candidate boards, and `report` turns them into
//! feedback. A *site* here is an index into the run's list of places in the source.

use std::collections::HashSet;
use std::mem::discriminant;

use tourboard::Point;

use super::breach::{Breach, BreachKind};
use crate::results::SearchStep;

#[derive(Default)]
pub struct RunObservations {
    /// The first breach of each kind, in the order in which they were recorded.
    pub breaches: Vec<Breach>,
    /// The steps that this run tested, each with a place in the source that carried out the step.
    pub tested: Vec<(SearchStep, Option<usize>)>,
    /// The total number of breaches, including repeats. It is used to compare layouts of the board.
    pub breach_count: usize,
    pub knights_moves: usize,
    pub other_moves: usize,
    /// The number of moves that were made inside a recursive call.
    pub moves_in_calls: usize,
    pub longest_path: usize,
    /// Whether the search made another move after it had backtracked.
    pub backtracks: bool,
    /// The knight's moves in order, for the replay page. Each has the square moved to (`None` for
    /// backtracking) and the place in the source.
    pub history: Vec<(Option<Point>, Option<usize>)>,
    /// The directions, such as (1, 2), of all the knight's moves that were made.
    pub offsets: HashSet<Point>,
}

impl RunObservations {
    /// Counts a breach, and stores it if it is the first of its kind.
    pub fn add(&mut self, breach: Breach) {
        self.breach_count += 1;
        let is_alike = |known: &Breach| discriminant(&known.kind) == discriminant(&breach.kind);
        if !self.breaches.iter().any(is_alike) {
            self.breaches.push(breach);
        }
    }

    pub fn note_tested(&mut self, step: SearchStep, site: Option<usize>) {
        if !self.has_tested(step) {
            self.tested.push((step, site));
        }
    }

    /// Returns whether the knight has made a move that is not a knight's move, leaves the board, or
    /// revisits a square.
    pub fn has_illegal_move(&self) -> bool {
        let mut kinds = self.breaches.iter().map(|breach| &breach.kind);
        self.other_moves > 0
            || kinds.any(|kind| {
                matches!(
                    kind,
                    BreachKind::MovesOffTheBoard { .. } | BreachKind::Revisits { .. }
                )
            })
    }

    pub fn has_tested(&self, step: SearchStep) -> bool {
        self.tested.iter().any(|(tested, _)| *tested == step)
    }

    pub fn breaks(&self, step: SearchStep) -> bool {
        self.breaches
            .iter()
            .any(|breach| breach.kind.step() == step)
    }
}
