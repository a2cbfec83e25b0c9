//! One run of the instrumented copy: its board, its events, and what it printed.

use crate::judges::tour::puzzle::Puzzle;
use crate::results::{Fault, Finding, Verdict};
use crate::trace::{Event, Trace};

pub struct TracedRun {
    pub puzzle: Puzzle,
    pub trace: Trace,
    /// Is `None` if the program crashed or was stopped.
    pub printed: Option<PrintedAnswer>,
}

/// What a run printed after it had read the puzzle.
pub struct PrintedAnswer {
    /// The answer, judged with the board held in any way.
    pub answer: Option<Finding>,
    pub has_board: bool,
    pub says_no: bool,
    /// Whether it says anything that might mean "no tour" in words that are not known.
    pub may_say_no: bool,
}

impl TracedRun {
    /// Whether its recursion goes deep, and makes more calls than it has levels, as a search does.
    pub fn has_a_branching_recursion(&self) -> bool {
        const DEPTH_OF_A_SEARCH: usize = 7;
        let calls = self
            .trace
            .events
            .iter()
            .filter(|event| matches!(event, Event::Call { .. }));
        let depth = self.trace.deepest_call();
        depth >= DEPTH_OF_A_SEARCH && calls.count() > depth + 2
    }

    /// Whether it prints a real tour, on a board of more than one square.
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
    /// Whether a board is printed, but not all of it or with other sides than it has.
    pub fn has_wrong_shape(&self) -> bool {
        let fault = self.answer.as_ref().and_then(|answer| answer.fault);
        matches!(fault, Some(Fault::Truncated | Fault::WrongSize))
    }

    pub fn is_right(&self) -> bool {
        self.answer
            .as_ref()
            .is_some_and(|answer| answer.verdict.is_right())
    }
}
