//! Judges one output by the rules of chess: a tour, a wrong board, or a claim that there is none.

mod doubt;
mod fault;
mod undo;
mod view;
mod wrap;

use knights_tour::{NoTour, circuit_exists, tour_exists};

use crate::assignment::tour::Puzzle;
use crate::results::Finding;
use crate::results::{Bug, Verdict};
use crate::transcript::Reading;
use view::View;

/// What was asked, and what the caller knows of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub puzzle: Puzzle,
    /// Whether the tour must end a knight's move from its start.
    pub circuit: bool,
    pub facing: Facing,
    /// Whether the wording claims that there is no tour.
    pub says_no: bool,
    /// Whether the program ended normally or waited for input. If not, a partial board is no answer.
    pub finished: bool,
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
    fn truth(&self) -> Result<(), NoTour> {
        tour_exists(self.puzzle.size, self.puzzle.start)?;
        if self.circuit {
            circuit_exists(self.puzzle.size)
        } else {
            Ok(())
        }
    }

    fn goal(&self) -> &'static str {
        if self.circuit { "circuit" } else { "tour" }
    }
}

/// Judges the answer in a reading, if it has one. A full board outranks a claim, and a claim a partial board.
pub fn judge(reading: &Reading, question: &Question) -> Option<Finding> {
    let view = reading
        .board
        .as_ref()
        .map(|board| View::new(board, question));
    match view {
        Some(view) if view.is_full => Some(fault::judge_board(&view, question)),
        _ if question.says_no => Some(judge_denial(question)),
        Some(view) if question.finished => {
            doubt::about(&view, question).or_else(|| Some(fault::judge_board(&view, question)))
        }
        _ => None,
    }
}

fn judge_denial(question: &Question) -> Finding {
    let goal = question.goal();
    if question.truth().is_err() {
        return Finding::new(
            Verdict::NoTour,
            format!("says that there is no {goal}, which is true"),
        );
    }
    let Puzzle { size, start } = question.puzzle;
    Finding::new(Verdict::FalseNoTour, format!("says that there is no {goal}, but there is one"))
        .with_detail(format!(
            "The {size} board has a {goal} from {start}. A search may say no only after it has tried every move \
             from every square that it reached."
        ))
        .with_bug(Bug::GivesUp)
}
