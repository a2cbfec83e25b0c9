//! Judges one output of a tour program by the rules of chess. The output may have a valid tour, a
//! board with a mistake (`fault`), or a *denial*, which is a message that says that there is no
//! tour. `all` judges programs that print every tour or count the tours. Most of the messages that
//! students read about their boards are written in these modules.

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

pub use question::{Facing, TourQuestion};
pub use view::Orientation;

/// The bugs that a single wrong board can seem to show by chance. Each is reported only if it is in
/// the caller's `confirmed` list, which comes from comparing all of the program's boards.
pub const UNCERTAIN_BUGS: [Bug; 5] = [
    Bug::EdgeWrap,
    Bug::NoUndo,
    Bug::StartNotMarked,
    Bug::RowsAndColumns,
    Bug::GivesUp,
];

/// Judges the answer in one output, or returns `None` if it has no answer. `says_no` is whether the
/// output says that there is no tour, and `confirmed` lists the [`UNCERTAIN_BUGS`] that may be
/// reported.
///
/// If "no tour" is true, it is taken as the answer, whatever board is printed. Otherwise a full
/// board, or a path that the handout allows to end early, is the answer. Any other partial board is
/// judged only if the program finished without saying "no tour".
pub fn judge(
    reply: &Reply,
    says_no: bool,
    question: &TourQuestion,
    confirmed: &[Bug],
) -> Option<Finding> {
    // A walk (a path that may end early) exists from every start, so "no tour" is never the answer
    // to a walk.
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

/// Judges a program's claim that there is no tour.
fn judge_denial(question: &TourQuestion) -> Finding {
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
