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
    pub may_end: End,
    pub naming: Naming,
}

/// When a path may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// On a full board.
    Full,
    /// When the knight has no move.
    Stuck,
    /// When it has no move, if Warnsdorff's rule led it there.
    StuckByTheRule,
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
            may_end: End::Full,
            naming: Naming::default(),
        }
    }

    /// Such as " from (0, 2)", to follow "a tour".
    pub(super) fn whence(&self) -> String {
        if self.any_start {
            String::new()
        } else {
            format!(" from {}", self.naming.name(self.puzzle.start))
        }
    }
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
