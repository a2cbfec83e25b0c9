//! What an output is supposed to answer.

use knights_tour::{NoTour, circuit_exists, tour_exists};

use crate::judges::tour::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub puzzle: Puzzle,
    /// Whether the tour must end a knight's move from its start.
    pub circuit: bool,
    pub facing: Facing,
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
    pub(super) fn truth(&self) -> Result<(), NoTour> {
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
