//! The question that one output must answer. A [`TourQuestion`] has the board size and the starting
//! square, and the handout's rules on what counts as a correct answer. The judge makes one for each
//! test case, and `grader verify` makes one from its arguments.

use knights_tour::{NoTour, circuit_exists, tour_exists};

use crate::judges::tour::naming::SquareNaming;
use crate::judges::tour::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TourQuestion {
    pub puzzle: Puzzle,
    /// Whether the tour must end one knight's move from its start.
    pub circuit: bool,
    pub facing: Facing,
    /// Whether the path may begin on any square, instead of on `puzzle.start`.
    pub any_start: bool,
    /// Whether the answer is a walk: a path that may end as soon as the knight has no legal move.
    pub is_a_walk: bool,
    /// Whether the handout requires Warnsdorff's rule. If so, a path may end at a dead end if, and
    /// only if, all its moves follow the rule. This applies to both tours and walks.
    pub by_the_rule: bool,
    pub naming: SquareNaming,
}

/// The corner of a printed board in which square (0, 0) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// Square (0, 0) may be in any corner, and rows and columns may be swapped.
    Any,
    /// Square (0, 0) is at the bottom left if both flags are false. `row_zero_on_top` moves it to
    /// the top, and `mirrored` moves it to the right.
    Fixed {
        row_zero_on_top: bool,
        mirrored: bool,
    },
}

impl TourQuestion {
    /// Makes a question that asks for an ordinary tour, and accepts a board in any orientation.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle,
            circuit: false,
            facing: Facing::Any,
            any_start: false,
            is_a_walk: false,
            by_the_rule: false,
            naming: SquareNaming::default(),
        }
    }

    /// Returns words to follow "a tour" in a message, such as " from (0, 2)". They are empty if the
    /// tour may start anywhere.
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
