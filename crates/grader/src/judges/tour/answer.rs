//! Judges one output by the rules of chess: a tour, a wrong board, or a claim that there is none.

mod fault;
mod misprint;
mod question;
mod undo;
mod view;
mod wrap;

use super::puzzle::Puzzle;
use super::reply::Reply;
use crate::results::{Bug, Finding, Verdict};
use view::View;

pub use question::{Facing, Question};
pub use view::Orientation;

/// Judges the answer in a reply, if it has one. A full board outranks a claim that there is no
/// tour, and a claim outranks a partial board, which counts only if the program had finished.
pub fn judge(reply: &Reply, says_no: bool, question: &Question) -> Option<Finding> {
    let view = reply
        .reading
        .board
        .as_ref()
        .map(|board| View::new(board, question));
    match view {
        Some(view) if view.is_full => Some(fault::judge_board(&view, question)),
        _ if says_no => Some(judge_denial(question)),
        Some(view) if reply.finished() => {
            misprint::about(&view, question).or_else(|| Some(fault::judge_board(&view, question)))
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
    Finding::new(
        Verdict::FalseNoTour,
        format!("says that there is no {goal}, but there is one"),
    )
    .with_detail(format!(
        "The {size} board has a {goal} from {start}. A search may say no \
             only after it has tried every move from every square that it reached."
    ))
    .with_bug(Bug::GivesUp)
}
