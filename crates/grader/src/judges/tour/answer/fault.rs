//! Finds the first fault of a board, and says it in a first-year student's words.

use std::collections::{HashMap, HashSet};

use tourboard::{MOVES, Point, Size};

use super::question::Question;
use super::view::View;
use super::{undo, wrap};
use crate::results::{Bug, Fault, Finding, Verdict};
use crate::text::counted;
use crate::transcript::{Visit, exchanged, is_knights_move};

struct Flaw {
    fault: Fault,
    bug: Bug,
    message: String,
    detail: String,
    marked: Vec<Point>,
}

/// In the order of [`Fault`]. Each may take it that those before it found nothing.
const CHECKS: [fn(&View, &Question) -> Option<Flaw>; 9] = [
    truncated,
    wrong_size,
    unvisited,
    duplicate,
    bad_step,
    skipped_number,
    late_count,
    wrong_start,
    not_closed,
];

pub fn judge_board(view: &View, question: &Question) -> Finding {
    let Some(flaw) = CHECKS.iter().find_map(|check| check(view, question)) else {
        let finding = Finding::new(Verdict::Tour, format!("a valid {}", question.goal()));
        return Finding {
            drawing: view.drawing(&[]),
            ..finding
        };
    };
    Finding {
        verdict: Verdict::Invalid,
        fault: Some(flaw.fault),
        message: flaw.message,
        detail: Some(flaw.detail),
        bug: Some(flaw.bug),
        drawing: view.drawing(&flaw.marked),
    }
}

fn truncated(view: &View, _: &Question) -> Option<Flaw> {
    let what = if view.is_list { "list" } else { "board" };
    view.is_cut_off.then(|| Flaw {
        fault: Fault::Truncated,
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

fn wrong_size(view: &View, question: &Question) -> Option<Flaw> {
    let (asked, printed) = (question.puzzle.size, view.size);
    if printed == asked {
        return None;
    }
    // An 8x8 board is more likely the handout's own than one side used twice.
    let uses_one_side = printed.rows == printed.cols
        && printed.rows != 8
        && [asked.rows, asked.cols].contains(&printed.rows);
    let (bug, cause) = match printed {
        _ if printed == exchanged(asked) => (Bug::RowsAndColumns, " The two are exchanged."),
        _ if uses_one_side => (
            Bug::RowsAndColumns,
            " One of the two numbers is used for both.",
        ),
        _ => (Bug::FixedSize, ""),
    };
    let subject = if view.is_list {
        "The squares in the list spread over"
    } else {
        "It has"
    };
    Some(Flaw {
        fault: Fault::WrongSize,
        bug,
        message: format!("the board is {printed}, not {asked}"),
        detail: format!(
            "{subject} {}, but {} were asked for.{cause}",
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

fn unvisited(view: &View, question: &Question) -> Option<Flaw> {
    /// More marks than this would hide the path.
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
    let (bug, detail) = why_unvisited(view, question, &visited);
    Some(Flaw {
        fault: Fault::Unvisited,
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

fn why_unvisited(view: &View, question: &Question, visited: &HashSet<Point>) -> (Bug, String) {
    let start = question.puzzle.start;
    let [first, .., last] = view.visits[..] else {
        let detail = "The board is empty, or has only its start. It was printed before the search, or \
             after every move had been undone.";
        return (Bug::UnfinishedBoard, detail.into());
    };
    if is_open(start, view, visited)
        && is_knights_move(start, first.square)
        && !view.possible_starts.contains(&first.square)
    {
        (
            Bug::StartNotMarked,
            format!("The start, {start}, has no number. It counts as the first visit."),
        )
    } else if undo::has_leftover_branches(&view.visits) {
        (
            Bug::NoUndo,
            "Some numbers are there twice as well, left over from moves that led nowhere.".into(),
        )
    } else if question.truth().is_err() {
        let goal = question.goal();
        (
            Bug::UnfinishedBoard,
            format!("There is no {goal} from {start}, so the program should say that."),
        )
    } else if view.is_path()
        && !MOVES
            .iter()
            .any(|&step| is_open(last.square + step, view, visited))
    {
        let (square, number) = (last.square, last.number);
        let detail = format!(
            "The knight is stuck on {square} at move {number}. The search must go back and try \
             another move."
        );
        (Bug::GivesUp, detail)
    } else {
        (
            Bug::UnfinishedBoard,
            format!(
                "The numbers stop at {}, on {}. A tour visits every square.",
                last.number, last.square
            ),
        )
    }
}

fn is_open(square: Point, view: &View, visited: &HashSet<Point>) -> bool {
    view.size.contains(square) && !visited.contains(&square)
}

fn duplicate(view: &View, _: &Question) -> Option<Flaw> {
    if view.is_list {
        let mut seen = HashMap::new();
        let (earlier, again) = view
            .visits
            .iter()
            .find_map(|v| Some((seen.insert(v.square, v.number)?, v)))?;
        return Some(Flaw {
            fault: Fault::Duplicate,
            bug: if earlier == view.visits[0].number {
                Bug::StartNotMarked
            } else {
                Bug::RepeatedNumber
            },
            message: format!("{} is visited twice", again.square),
            detail: format!(
                "The knight is there at move {earlier} and again at move {}. A tour visits each \
                 square once.",
                again.number
            ),
            marked: vec![again.square],
        });
    }
    let (a, b) = view.steps().find(|(a, b)| a.number == b.number)?;
    Some(Flaw {
        fault: Fault::Duplicate,
        bug: if undo::has_leftover_branches(&view.visits) {
            Bug::NoUndo
        } else {
            Bug::RepeatedNumber
        },
        message: format!("the number {} appears twice", a.number),
        detail: format!(
            "It is on {} and on {}. Each number belongs on one square.",
            a.square.min(b.square),
            a.square.max(b.square)
        ),
        marked: vec![a.square, b.square],
    })
}

fn bad_step(view: &View, _: &Question) -> Option<Flaw> {
    let (from, to) = view.bad_steps().next()?;
    let all: Vec<_> = view
        .bad_steps()
        .map(|(from, to)| to.square - from.square)
        .collect();
    let wraps = wrap::explains(&all, view.size, view.is_list || view.orientation.exchanged);
    let is_counted_off =
        all.len() * 2 > view.visits.len() && all.iter().all(|&step| step == all[0]);
    // On a small board a jump can look like a wrap by chance, and so can counting off the squares.
    let (bug, reason) = if (!wraps || all.len() > 1) && undo::is_search_order(&view.visits) {
        (
            Bug::NoUndo,
            format!(
                "The knight was stuck on {}, and the search went back but left it marked.",
                from.square
            ),
        )
    } else if wraps && !is_counted_off {
        (
            Bug::EdgeWrap,
            "That is off one edge and back on at the opposite one.".into(),
        )
    } else {
        (
            Bug::NotAKnightsMove,
            "A knight goes 2 one way and 1 the other.".into(),
        )
    };
    let what = if bug == Bug::EdgeWrap {
        "wraps around the edge of the board"
    } else {
        "is not a knight's move"
    };
    Some(Flaw {
        fault: if wraps {
            Fault::WrapAround
        } else {
            Fault::IllegalJump
        },
        bug,
        message: format!("move {} → {} {what}", from.number, to.number),
        detail: format!(
            "It goes from {} to {}: {}. {reason}",
            from.square,
            to.square,
            distance(view, from, to)
        ),
        marked: vec![from.square, to.square],
    })
}

/// Such as "2 across and 2 down", as the board is drawn.
fn distance(view: &View, from: Visit, to: Visit) -> String {
    let step = to.square - from.square;
    let way = if (step.y < 0) == view.orientation.row_zero_on_top || step.y == 0 {
        "up"
    } else {
        "down"
    };
    format!("{} across and {} {way}", step.x.abs(), step.y.abs())
}

fn skipped_number(view: &View, _: &Question) -> Option<Flaw> {
    let (from, to) = view
        .steps()
        .find(|(from, to)| to.number - from.number != 1)?;
    Some(Flaw {
        fault: Fault::IllegalJump,
        bug: if undo::is_search_order(&view.visits) {
            Bug::NoUndo
        } else {
            Bug::WrongNumbering
        },
        message: format!("no square has the number {}", i64::from(from.number) + 1),
        detail: format!(
            "The count goes from {} on {} to {} on {}. When a move is undone, its number must be \
             used again.",
            from.number, from.square, to.number, to.square
        ),
        marked: vec![from.square, to.square],
    })
}

fn late_count(view: &View, _: &Question) -> Option<Flaw> {
    let first = view.visits.first().filter(|first| first.number > 1)?;
    Some(Flaw {
        fault: Fault::WrongStart,
        bug: Bug::WrongNumbering,
        message: format!("the numbers begin at {}, not at 1", first.number),
        detail: "The start is the first visit, so it holds the number 1.".into(),
        marked: vec![first.square],
    })
}

fn wrong_start(view: &View, question: &Question) -> Option<Flaw> {
    let (start, first) = (question.puzzle.start, view.visits.first()?.square);
    let (bug, cause) = match first {
        _ if first == start => return None,
        _ if first == Point::new(start.y, start.x) => (
            Bug::RowsAndColumns,
            " It looks as if x and y are exchanged.",
        ),
        _ if view
            .possible_starts
            .iter()
            .any(|&start| is_knights_move(start, first)) =>
        {
            (
                Bug::StartNotMarked,
                " That is one move later, as if the start was not marked before the search began.",
            )
        }
        _ => (Bug::WrongStart, ""),
    };
    Some(Flaw {
        fault: Fault::WrongStart,
        bug,
        message: format!("the tour begins on {first}, not on {start}"),
        detail: format!(
            "Every step is a knight's move, but the first number is on {first}.{cause}"
        ),
        marked: vec![first, start],
    })
}

fn not_closed(view: &View, question: &Question) -> Option<Flaw> {
    let (&first, &last) = (view.visits.first()?, view.visits.last()?);
    (question.circuit && !is_knights_move(last.square, first.square)).then(|| Flaw {
        fault: Fault::NotClosed,
        bug: Bug::NotACircuit,
        message: "the tour is not a circuit".into(),
        detail: format!(
            "It ends on {}, and the start, {}, is {} from there. A circuit ends a knight's move \
             from its start.",
            last.square,
            first.square,
            distance(view, last, first)
        ),
        marked: vec![last.square, first.square],
    })
}
