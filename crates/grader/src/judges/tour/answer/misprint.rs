//! Recognises outputs that may contain a correct tour which is printed badly. The two kinds are a
//! list of squares without the start, and a tour inside a larger array. They are reported as
//! unreadable and not as wrong, so that a marker decides what they are worth.

use tourboard::{MAX_SIDE, Size};

use super::question::TourQuestion;
use super::view::OrientedBoard;
use crate::results::{Bug, Finding, Verdict};
use crate::transcript::{Rectangle, exchanged, is_knights_move};

/// Returns an `Unreadable` finding if the board may be a correct tour that is printed badly, or
/// `None` otherwise.
pub fn about(view: &OrientedBoard, question: &TourQuestion) -> Option<Finding> {
    let size = question.puzzle.size;
    let (bug, message, detail) = if view.is_cut_off || !view.is_path() {
        return None;
    } else if omits_only_the_start(view, size) {
        let detail = "All the other squares are in the list, so this may be a correct tour. \
             Print the starting square first.";
        (
            Bug::StartNotMarked,
            "the list of squares leaves out the starting square".into(),
            detail,
        )
    } else if is_padded_tour(view, size) {
        let message = format!("a {size} tour is printed inside a {} array", view.size);
        (
            Bug::NoAnswer,
            message,
            "Print only the rows and columns that belong to the board, not the whole array.",
        )
    } else {
        return None;
    };
    let finding = Finding::new(Verdict::Unreadable, message)
        .with_detail(detail)
        .with_bug(bug);
    Some(Finding {
        drawing: view.drawing(&[]),
        ..finding
    })
}

/// Whether the output lists every square except the start, beginning one move from the start. The
/// program may print only its moves, or its search may have forgotten to record the start.
fn omits_only_the_start(view: &OrientedBoard, size: Size) -> bool {
    if !view.is_list || view.size != size || view.visits.len() + 1 != size.area() {
        return false;
    }
    let (visited, first) = (view.visited(), view.visits[0].square);
    visited.len() == view.visits.len()
        && !view.possible_starts.contains(&first)
        && view
            .possible_starts
            .iter()
            .any(|start| !visited.contains(start) && is_knights_move(*start, first))
}

/// Whether the path fills a rectangle of the requested size inside a larger board. The larger board
/// must be the whole maximum-size array, or the rectangle with an even border around it.
fn is_padded_tour(view: &OrientedBoard, size: Size) -> bool {
    let Some(around) = Rectangle::around(view.visits.iter().map(|visit| visit.square)) else {
        return false;
    };
    let (corner, filled) = (around.corner, around.size);
    let is_whole_array = view.size.rows == MAX_SIDE && view.size.cols == MAX_SIDE;
    let border = corner.x as usize;
    let with_border = Size {
        rows: filled.rows + 2 * border,
        cols: filled.cols + 2 * border,
    };
    let has_border = border > 0 && corner.x == corner.y && view.size == with_border;
    view.visits.len() == size.area()
        && [size, exchanged(size)].contains(&filled)
        && (is_whole_array || has_border)
}
