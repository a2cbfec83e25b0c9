//! Judges one output by the rules of chess: a tour, a wrong board, or a claim that there is none.

pub mod all;
mod blanks;
mod fault;
mod flaw;
mod misprint;
mod question;
mod undo;
mod view;
mod walk;
mod wrap;

use super::reply::Reply;
use crate::results::{Bug, Finding, Verdict};
use view::OrientedBoard;

pub use question::{Facing, Question};
pub use view::Orientation;

/// The bugs that one board can seem to show by chance. Each is named only if it is believed.
pub const UNCERTAIN_BUGS: [Bug; 5] = [
    Bug::EdgeWrap,
    Bug::NoUndo,
    Bug::StartNotMarked,
    Bug::RowsAndColumns,
    Bug::GivesUp,
];

/// Judges the answer in a reply, if it has one. A claim that there is no tour outranks a partial
/// board, which counts only if the program had finished. It outranks a full one only if it is true.
pub fn judge(
    reply: &Reply,
    says_no: bool,
    question: &Question,
    confirmed: &[Bug],
) -> Option<Finding> {
    // Every start has a walk, so "no tour" is only a remark beside one.
    let says_no = says_no && !question.is_a_walk;
    let is_true_claim = says_no && question.solution_exists().is_err();
    match reply
        .board()
        .map(|board| OrientedBoard::new(board, question))
    {
        Some(view)
            if !is_true_claim && (view.is_full || walk::is_an_answer(&view, question, reply)) =>
        {
            Some(fault::judge_board(&view, question, confirmed))
        }
        _ if says_no => Some(judge_denial(question)),
        Some(view) if reply.finished() => misprint::about(&view, question)
            .or_else(|| Some(fault::judge_board(&view, question, confirmed))),
        _ => None,
    }
}

fn judge_denial(question: &Question) -> Finding {
    let goal = question.goal();
    if question.solution_exists().is_err() {
        return Finding::new(
            Verdict::NoTour,
            format!("your program says that there is no {goal}, which is true"),
        );
    }
    let (size, start_phrase) = (question.puzzle.size, question.start_phrase());
    Finding::new(
        Verdict::FalseNoTour,
        format!("your program says that there is no {goal}, but there is one"),
    )
    .with_detail(format!("The {size} board has a {goal}{start_phrase}."))
    .with_bug(Bug::FalseNoTour)
}
