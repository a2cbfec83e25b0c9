//! Judges a path that may end before the board is full. Two kinds of handout allow this: one that
//! asks for a *walk*, in which the knight moves until it is stuck, and one that requires
//! Warnsdorff's rule, which can lead to a dead end.

use super::blanks::free_move;
use super::flaw::Flaw;
use super::question::TourQuestion;
use super::view::OrientedBoard;
use crate::judges::tour::reply::Reply;
use crate::judges::tour::warnsdorff;
use crate::results::{Bug, TourFault};
use crate::text::counted;

/// Whether a partly filled board should be judged as the program's answer, even if the program also
/// prints "no tour".
pub fn is_an_answer(view: &OrientedBoard, question: &TourQuestion, reply: &Reply) -> bool {
    let is_a_dead_end = view.visits.len() > 1 && view.is_path() && free_move(view).is_none();
    if question.is_a_walk {
        is_a_dead_end || (reply.finished() && !view.visits.is_empty())
    } else {
        is_a_dead_end && question.by_the_rule
    }
}

/// Checks the end of a legal path that does not fill the board. Returns a flaw if the knight could
/// still move, or if it got stuck after breaking Warnsdorff's rule where the handout requires it.
pub fn bad_end(view: &OrientedBoard, question: &TourQuestion) -> Option<Flaw> {
    let last = view
        .visits
        .last()
        .filter(|_| view.visits.len() < view.size.area())?;
    if let Some(free) = free_move(view) {
        return Some(Flaw {
            fault: TourFault::Unvisited,
            bug: Bug::StopsEarly,
            message: format!(
                "the knight stops at move {}, although it is not stuck",
                last.number
            ),
            detail: format!(
                "The knight is on {}, and could still move to {}.",
                view.name(last.square),
                view.name(free)
            ),
            marked: vec![last.square, free],
        });
    }
    let violation =
        warnsdorff::first_violation(&view.visits, view.size).filter(|_| question.by_the_rule)?;
    Some(Flaw {
        fault: TourFault::Unvisited,
        bug: Bug::BreaksTheRule,
        message: format!(
            "the knight is stuck at move {}, and move {} does not follow Warnsdorff's rule",
            last.number, violation.taken.number
        ),
        detail: format!(
            "The knight moves to {}, which has {}. The rule picks the square with the fewest \
             onward moves, and {} has only {}.",
            view.name(violation.taken.square),
            counted(violation.exits, "onward move"),
            view.name(violation.better),
            violation.fewest_exits
        ),
        marked: vec![violation.taken.square, violation.better],
    })
}
