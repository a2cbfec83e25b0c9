//! A path that may end before the board is full.

use super::blanks::free_move;
use super::flaw::Flaw;
use super::question::Question;
use super::view::OrientedBoard;
use crate::judges::tour::reply::Reply;
use crate::judges::tour::warnsdorff;
use crate::results::{Bug, Fault};
use crate::text::counted;

/// Whether a partial board is what the program answers, whatever it says beside it.
pub fn is_an_answer(view: &OrientedBoard, question: &Question, reply: &Reply) -> bool {
    let is_a_dead_end = view.visits.len() > 1 && view.is_path() && free_move(view).is_none();
    if question.is_a_walk {
        is_a_dead_end || (reply.finished() && !view.visits.is_empty())
    } else {
        is_a_dead_end && question.by_the_rule
    }
}

/// What is wrong with where a sound path ends.
pub fn bad_end(view: &OrientedBoard, question: &Question) -> Option<Flaw> {
    let last = view
        .visits
        .last()
        .filter(|_| view.visits.len() < view.size.area())?;
    if let Some(free) = free_move(view) {
        return Some(Flaw {
            fault: Fault::Unvisited,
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
        fault: Fault::Unvisited,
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
