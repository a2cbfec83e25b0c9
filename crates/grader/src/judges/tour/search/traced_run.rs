//! Defines [`TracedRun`], the record of one run of the instrumented copy of a student's program. It
//! has the puzzle, the events that the copy reported, and a summary of what it printed. `runs`
//! creates these records, and the later stages of following a search read them.

use crate::judges::tour::puzzle::Puzzle;
use crate::results::{Finding, TourFault, Verdict};
use crate::trace::{Trace, TraceEvent};

pub struct TracedRun {
    pub puzzle: Puzzle,
    pub trace: Trace,
    /// A summary of the output, or `None` if the program crashed or was stopped early.
    pub printed: Option<PrintedAnswer>,
}

/// A summary of what a program printed after it had read the puzzle.
pub struct PrintedAnswer {
    /// The judge's finding on the printed answer. Any orientation of the board is accepted.
    pub answer: Option<Finding>,
    pub has_board: bool,
    pub says_no: bool,
    /// Whether the output has anything that might mean "no tour" in words that the grader does not
    /// know.
    pub may_say_no: bool,
}

impl TracedRun {
    /// Returns whether the recursion is deep and has more calls than levels. That is true of a
    /// backtracking search, but not of a recursive function that only prints a list.
    pub fn has_a_branching_recursion(&self) -> bool {
        const DEPTH_OF_A_SEARCH: usize = 7;
        let calls = self
            .trace
            .events
            .iter()
            .filter(|event| matches!(event, TraceEvent::Call { .. }));
        let depth = self.trace.deepest_call();
        depth >= DEPTH_OF_A_SEARCH && calls.count() > depth + 2
    }

    /// Returns whether the run printed a valid tour of a board with more than one square.
    pub fn prints_a_tour(&self) -> bool {
        let printed = self
            .printed
            .as_ref()
            .filter(|_| self.puzzle.size.area() > 1);
        let answer = printed.and_then(|printed| printed.answer.as_ref());
        answer.is_some_and(|answer| answer.verdict == Verdict::Tour)
    }
}

impl PrintedAnswer {
    /// Returns whether the program printed a board that is incomplete or has the wrong size.
    pub fn has_wrong_shape(&self) -> bool {
        let fault = self.answer.as_ref().and_then(|answer| answer.fault);
        matches!(fault, Some(TourFault::Truncated | TourFault::WrongSize))
    }

    pub fn is_right(&self) -> bool {
        self.answer
            .as_ref()
            .is_some_and(|answer| answer.verdict.is_right())
    }
}
