//! Finds the first thing that is wrong with a printed board, and explains it to a first-year
//! student. The checks run in a fixed order, from an incomplete board to a tour that is not closed.
//! Each returns a [`Flaw`], or `None` if the board passes that check.

use std::collections::{HashMap, HashSet};

use tourboard::{MOVES, Point, Size};

use super::flaw::Flaw;
use super::question::TourQuestion;
use super::view::OrientedBoard;
use super::{blanks, undo, walk, wrap};
use crate::results::{Bug, Finding, TourFault, Verdict};
use crate::text::counted;
use crate::transcript::{Visit, exchanged, is_knights_move};

/// Judges one printed board, and returns a finding with a drawing of it. A bug that one board can
/// seem to show by chance is reported only if it is in `confirmed`.
pub fn judge_board(view: &OrientedBoard, question: &TourQuestion, confirmed: &[Bug]) -> Finding {
    let Some(flaw) = first_flaw(view, question, confirmed) else {
        let finding = match view.visits.len() {
            squares if squares == view.size.area() => {
                Finding::new(Verdict::Tour, format!("a valid {}", question.goal()))
            }
            squares if question.is_a_walk => Finding::new(
                Verdict::Correct,
                format!(
                    "a valid walk: the knight is stuck after visiting {}",
                    counted(squares, "square")
                ),
            ),
            _ => Finding::new(
                Verdict::Correct,
                "the knight is stuck, but your program followed Warnsdorff's rule, so this answer \
                 is accepted",
            ),
        };
        return Finding {
            drawing: view.drawing(&[]),
            ..finding
        };
    };
    let is_about_the_path = flaw.fault > TourFault::WrongSize && !confirmed.contains(&flaw.bug);
    let bug = if is_about_the_path && is_no_knights_path(view) {
        Bug::NotATour
    } else {
        flaw.bug
    };
    let mut finding = Finding {
        fault: Some(flaw.fault),
        drawing: view.drawing(&flaw.marked),
        ..Finding::wrong(bug, flaw.message).with_detail(flaw.detail)
    };
    if !question.is_a_walk && question.solution_exists().is_err() {
        let (size, goal, start_phrase) = (
            question.puzzle.size,
            question.goal(),
            question.start_phrase(),
        );
        finding.add_detail(&format!(
            "The {size} board has no {goal}{start_phrase}, so your program should say that, and \
             not print a board."
        ));
    }
    finding
}

/// Returns the first mistake in the board, in the order of [`TourFault`], or `None` if the board is
/// valid. Each check may assume that the earlier checks passed.
fn first_flaw(view: &OrientedBoard, question: &TourQuestion, confirmed: &[Bug]) -> Option<Flaw> {
    let may_have_blanks = (question.is_a_walk || question.by_the_rule) && !view.visits.is_empty();
    truncated(view)
        .or_else(|| wrong_size(view, question, confirmed))
        .or_else(|| blanks::unvisited(view, question, confirmed).filter(|_| !may_have_blanks))
        .or_else(|| duplicate(view, confirmed))
        .or_else(|| bad_step(view, confirmed))
        .or_else(|| skipped_number(view))
        .or_else(|| wrong_first_number(view))
        .or_else(|| wrong_start(view, question, confirmed))
        .or_else(|| walk::bad_end(view, question))
        .or_else(|| not_closed(view, question))
}

/// Whether fewer than a third of the steps are knight's moves. No single bug in a search explains
/// such a board.
fn is_no_knights_path(view: &OrientedBoard) -> bool {
    let legal = view
        .steps()
        .filter(|(from, to)| is_knights_move(from.square, to.square));
    view.visits.len() > 5 && legal.count() * 3 < view.visits.len()
}

fn truncated(view: &OrientedBoard) -> Option<Flaw> {
    let what = if view.is_list { "list" } else { "board" };
    view.is_cut_off.then(|| Flaw {
        fault: TourFault::Truncated,
        bug: Bug::CutOffBoard,
        message: format!("the output stops in the middle of the {what}"),
        detail: format!(
            "A {} board has {}, and not all of them were printed.",
            view.size,
            counted(view.size.area(), "square")
        ),
        marked: Vec::new(),
    })
}

fn wrong_size(view: &OrientedBoard, question: &TourQuestion, confirmed: &[Bug]) -> Option<Flaw> {
    let (asked, printed) = (question.puzzle.size, view.size);
    if printed == asked {
        return None;
    }
    // Detect a program that uses one side's length for both sides. An 8x8 board is excluded,
    // because it is more likely to be a hard-coded chessboard.
    let uses_one_side = printed.rows == printed.cols
        && printed.rows != 8
        && [asked.rows, asked.cols].contains(&printed.rows);
    let (bug, cause) = match printed {
        _ if !confirmed.contains(&Bug::RowsAndColumns) => (Bug::FixedSize, ""),
        _ if printed == exchanged(asked) => {
            (Bug::RowsAndColumns, " The rows and columns are swapped.")
        }
        _ if uses_one_side => (
            Bug::RowsAndColumns,
            " The same number is used for both the rows and the columns.",
        ),
        _ => (Bug::FixedSize, ""),
    };
    let subject = if view.is_list {
        "The squares in the printed list cover"
    } else {
        "The printed board has"
    };
    Some(Flaw {
        fault: TourFault::WrongSize,
        bug,
        message: format!("the printed board is {printed}, not {asked}"),
        detail: format!(
            "{subject} {}, but this test case needs {}.{cause}",
            shape(printed),
            shape(asked)
        ),
        marked: Vec::new(),
    })
}

fn shape(size: Size) -> String {
    format!(
        "{} and {}",
        counted(size.rows, "row"),
        counted(size.cols, "column")
    )
}

fn duplicate(view: &OrientedBoard, confirmed: &[Bug]) -> Option<Flaw> {
    if view.is_list {
        let mut seen = HashMap::new();
        let (earlier, again) = view
            .visits
            .iter()
            .find_map(|v| Some((seen.insert(v.square, v.number)?, v)))?;
        return Some(Flaw {
            fault: TourFault::Duplicate,
            bug: if confirmed.contains(&Bug::StartNotMarked) && earlier == view.visits[0].number {
                Bug::StartNotMarked
            } else {
                Bug::RepeatedNumber
            },
            message: format!("{} is visited twice", view.name(again.square)),
            detail: format!(
                "The knight is on this square at move {earlier} and again at move {}. A tour must \
                 visit each square exactly once.",
                again.number
            ),
            marked: vec![again.square],
        });
    }
    let (a, b) = view.steps().find(|(a, b)| a.number == b.number)?;
    Some(Flaw {
        fault: TourFault::Duplicate,
        bug: if confirmed.contains(&Bug::NoUndo) && undo::has_leftover_branches(&view.visits) {
            Bug::NoUndo
        } else {
            Bug::RepeatedNumber
        },
        message: format!("the number {} appears twice", a.number),
        detail: format!(
            "The number is on both {} and {}. Each number must be on exactly one square.",
            view.name(a.square.min(b.square)),
            view.name(a.square.max(b.square))
        ),
        marked: vec![a.square, b.square],
    })
}

fn bad_step(view: &OrientedBoard, confirmed: &[Bug]) -> Option<Flaw> {
    let (from, to) = view.bad_steps().next()?;
    let all: Vec<_> = view
        .bad_steps()
        .map(|(from, to)| to.square - from.square)
        .collect();
    let wraps = wrap::explains(&all, view.size, view.is_list || view.orientation.exchanged);
    let is_in_reading_order =
        all.len() * 2 > view.visits.len() && all.iter().all(|&step| step == all[0]);
    // On a small board, an illegal jump can look like a wrap around the edge by chance. So can a
    // board whose squares are simply numbered 1, 2, 3, ... row by row.
    let may_be_wrap = wraps && !is_in_reading_order && confirmed.contains(&Bug::EdgeWrap);
    let may_be_undo = confirmed.contains(&Bug::NoUndo) && !(may_be_wrap && all.len() == 1);
    let (bug, reason) = if may_be_undo && undo::keeps_failed_moves(&view.visits) {
        let reason = "was a dead end. Your search went back to try another move, but left that \
                      square marked as visited.";
        (Bug::NoUndo, format!("{} {reason}", view.name(from.square)))
    } else if may_be_wrap {
        (
            Bug::EdgeWrap,
            "The knight leaves the board at one edge and comes back at the opposite edge.".into(),
        )
    } else {
        // A typo in the program's list of moves produces the same few wrong steps many times.
        let is_offset = all.iter().collect::<HashSet<_>>().len() <= MOVES.len() / 2;
        let bug = if is_offset {
            Bug::NotAKnightsMove
        } else {
            Bug::NotATour
        };
        (
            bug,
            "A knight must move 2 squares in one direction and 1 square in the other.".into(),
        )
    };
    let what = if bug == Bug::EdgeWrap {
        "wraps around the edge of the board"
    } else {
        "is not a knight's move"
    };
    Some(Flaw {
        fault: if wraps {
            TourFault::WrapAround
        } else {
            TourFault::IllegalJump
        },
        bug,
        message: format!("move {} → {} {what}", from.number, to.number),
        detail: format!(
            "The knight goes from {} to {}, which is {}. {reason}",
            view.name(from.square),
            view.name(to.square),
            distance(view, from, to)
        ),
        marked: vec![from.square, to.square],
    })
}

/// Describes the distance between two squares as the board is drawn, such as "2 across and 2 down".
fn distance(view: &OrientedBoard, from: Visit, to: Visit) -> String {
    let step = to.square - from.square;
    let way = if (step.y < 0) == view.orientation.row_zero_on_top || step.y == 0 {
        "up"
    } else {
        "down"
    };
    format!("{} across and {} {way}", step.x.abs(), step.y.abs())
}

fn skipped_number(view: &OrientedBoard) -> Option<Flaw> {
    let (from, to) = view
        .steps()
        .find(|(from, to)| to.number - from.number != 1)?;
    Some(Flaw {
        fault: TourFault::IllegalJump,
        // Every step is a knight's move, so the program cleared its squares when it backtracked,
        // but did not decrease its move counter.
        bug: Bug::WrongNumbering,
        message: format!(
            "no square has the move number {}",
            i64::from(from.number) + 1
        ),
        detail: format!(
            "The move numbers jump from {} on {} to {} on {}. After your program undoes a move, \
             the next move must reuse the same number.",
            from.number,
            view.name(from.square),
            to.number,
            view.name(to.square)
        ),
        marked: vec![from.square, to.square],
    })
}

fn wrong_first_number(view: &OrientedBoard) -> Option<Flaw> {
    let first = view.visits.first().filter(|first| first.number > 1)?;
    Some(Flaw {
        fault: TourFault::WrongStart,
        bug: Bug::WrongNumbering,
        message: format!("the move numbers begin at {}, not at 1", first.number),
        detail:
            "The knight visits the starting square first, so that square must have the number 1."
                .into(),
        marked: vec![first.square],
    })
}

fn wrong_start(view: &OrientedBoard, question: &TourQuestion, confirmed: &[Bug]) -> Option<Flaw> {
    let (start, first) = (question.puzzle.start, view.visits.first()?.square);
    let (bug, cause) = match first {
        _ if first == start || question.any_start => return None,
        _ if confirmed.contains(&Bug::RowsAndColumns) && first == Point::new(start.y, start.x) => (
            Bug::RowsAndColumns,
            " The row and the column seem to be swapped.",
        ),
        _ if confirmed.contains(&Bug::StartNotMarked)
            && view
                .possible_starts
                .iter()
                .any(|&start| is_knights_move(start, first)) =>
        {
            (
                Bug::StartNotMarked,
                " That square is one move from the start. Check that you mark the starting square \
                 as visited before the search begins.",
            )
        }
        _ => (Bug::WrongStart, ""),
    };
    let marked = vec![first, start];
    let (first, start) = (view.name(first), view.name(start));
    let what = if question.is_a_walk { "walk" } else { "tour" };
    Some(Flaw {
        fault: TourFault::WrongStart,
        bug,
        message: format!("the {what} begins on {first}, not on {start}"),
        detail: format!(
            "Every step is a knight's move, but the lowest move number is on {first}.{cause}"
        ),
        marked,
    })
}

fn not_closed(view: &OrientedBoard, question: &TourQuestion) -> Option<Flaw> {
    let (&first, &last) = (view.visits.first()?, view.visits.last()?);
    (question.circuit && !is_knights_move(last.square, first.square)).then(|| Flaw {
        fault: TourFault::NotClosed,
        bug: Bug::NotACircuit,
        message: "the knight cannot move from the last square back to the start, so the tour is \
                  not a circuit"
            .into(),
        detail: format!(
            "The tour ends on {}, and the start, {}, is {} from there. A circuit must end one \
             knight's move away from its starting square.",
            view.name(last.square),
            view.name(first.square),
            distance(view, last, first)
        ),
        marked: vec![last.square, first.square],
    })
}
