//! Explains a printed board that has unvisited squares. The likely cause is worked out from the
//! path: the start was not marked as visited, moves were not undone, or the search stopped at its
//! first dead end.

use std::collections::HashSet;

use tourboard::{MOVES, Point};

use super::flaw::Flaw;
use super::question::TourQuestion;
use super::undo;
use super::view::OrientedBoard;
use crate::results::{Bug, TourFault};
use crate::text::counted;
use crate::transcript::is_knights_move;

/// Describes the board's unvisited squares and their likely cause, or returns `None` if the board
/// has as many visits as squares.
pub fn unvisited(view: &OrientedBoard, question: &TourQuestion, confirmed: &[Bug]) -> Option<Flaw> {
    /// The most unvisited squares to highlight in the drawing. More would hide the path.
    const MOST_MARKED: usize = 12;
    let area = view.size.area();
    if view.visits.len() >= area {
        return None;
    }
    let visited = view.visited();
    let blanks = area - visited.len();
    let marked = view
        .size
        .squares()
        .filter(|square| !visited.contains(square));
    let (bug, detail) = why_unvisited(view, question, &visited, confirmed);
    Some(Flaw {
        fault: TourFault::Unvisited,
        bug,
        message: format!(
            "{blanks} of {} {} never visited",
            counted(area, "square"),
            if blanks == 1 { "is" } else { "are" }
        ),
        detail,
        marked: if blanks <= MOST_MARKED {
            marked.collect()
        } else {
            Vec::new()
        },
    })
}

fn why_unvisited(
    view: &OrientedBoard,
    question: &TourQuestion,
    visited: &HashSet<Point>,
    confirmed: &[Bug],
) -> (Bug, String) {
    let start = question.puzzle.start;
    let [first, .., last] = view.visits[..] else {
        let detail = "The printed board is empty, or shows only the starting square. Check \
             whether your program prints the board before the search, prints it after undoing \
             every move, or searches on a copy of the board.";
        return (Bug::UnfinishedBoard, detail.into());
    };
    if confirmed.contains(&Bug::StartNotMarked) && !question.any_start
        // If the start was not marked as visited, it is either still blank or the knight returned
        // to it later. In the second case the lowest number is 2.
        && (is_open(start, view, visited) || first.number == 2)
        && is_knights_move(start, first.square)
        && !view.possible_starts.contains(&first.square)
    {
        (
            Bug::StartNotMarked,
            format!(
                "The starting square, {}, should have the number 1, because the knight visits it \
                 first.",
                view.name(start)
            ),
        )
    } else if confirmed.contains(&Bug::NoUndo) && undo::has_leftover_branches(&view.visits) {
        (
            Bug::NoUndo,
            "Some numbers also appear twice. They are left over from moves that led to a dead end \
             and were not undone."
                .into(),
        )
    } else if question.solution_exists().is_err() {
        let (goal, start_phrase) = (question.goal(), question.start_phrase());
        (
            Bug::UnfinishedBoard,
            format!(
                "There is no {goal}{start_phrase}, so your program should say that there is no \
                 {goal}."
            ),
        )
    } else if confirmed.contains(&Bug::GivesUp) && view.is_path() && free_move(view).is_none() {
        let (square, number) = (view.name(last.square), last.number);
        let detail = format!(
            "The knight is stuck on {square} at move {number}. Your search must backtrack: undo \
             the last move and try a different one."
        );
        (Bug::GivesUp, detail)
    } else {
        (
            Bug::UnfinishedBoard,
            format!(
                "The highest move number is {}, on the square {}. A tour must visit every square.",
                last.number,
                view.name(last.square)
            ),
        )
    }
}

fn is_open(square: Point, view: &OrientedBoard, visited: &HashSet<Point>) -> bool {
    view.size.contains(square) && !visited.contains(&square)
}

/// Returns an unvisited square that the knight could move to from the end of its path, or `None` if
/// the knight is stuck.
pub fn free_move(view: &OrientedBoard) -> Option<Point> {
    let (visited, last) = (view.visited(), view.visits.last()?);
    let mut squares = MOVES.into_iter().map(|step| last.square + step);
    squares.find(|&square| is_open(square, view, &visited))
}
