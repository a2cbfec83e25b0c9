//! What an output is supposed to answer.

use knights_tour::{NoTour, circuit_exists, tour_exists};

use crate::judges::tour::naming::Naming;
use crate::judges::tour::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub puzzle: Puzzle,
    /// Whether the tour must end a knight's move from its start.
    pub circuit: bool,
    pub facing: Facing,
    /// Whether the path may begin on another square than the puzzle's.
    pub any_start: bool,
    /// Whether the path may end whenever the knight has no move.
    pub is_a_walk: bool,
    /// Whether it may end there only if Warnsdorff's rule led to it, in a walk or not.
    pub by_the_rule: bool,
    pub naming: Naming,
}

/// Where (0, 0) is on a printed board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// In any corner, and rows and columns may be exchanged.
    Any,
    /// At the bottom left, unless it is at the top, or mirrored to the right.
    Fixed {
        row_zero_on_top: bool,
        mirrored: bool,
    },
}

impl Question {
    /// For a tour, on a board that is held in any way.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle,
            circuit: false,
            facing: Facing::Any,
            any_start: false,
            is_a_walk: false,
            by_the_rule: false,
            naming: Naming::default(),
        }
    }

    /// Such as " from (0, 2)", to follow "a tour".
    pub(super) fn start_phrase(&self) -> String {
        if self.any_start {
            String::new()
        } else {
            format!(" from {}", self.naming.name(self.puzzle.start))
        }
    }
    pub(super) fn solution_exists(&self) -> Result<(), NoTour> {
        tour_exists(self.puzzle.size, self.puzzle.start)?;
        if self.circuit {
            circuit_exists(self.puzzle.size)
        } else {
            Ok(())
        }
    }

    pub(super) fn goal(&self) -> &'static str {
        if self.circuit { "circuit" } else { "tour" }
    }
}
