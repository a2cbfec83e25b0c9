//! What the `tourboard` crate answers to each call.

use std::fmt::Display;

use tourboard::{Move, Point, Size, TourBoard};

use super::call::Call;

/// The harness's words for what each language returns in its own way.
pub const ACCEPTED: &str = "accepted";
pub const REFUSED: &str = "refused";
pub const NONE: &str = "none";
pub const DONE: &str = "done";
/// Ours, for a number that the class never set.
pub const NEVER_SET: &str = "?";

pub struct Step {
    pub call: Call,
    pub expected: Expected,
    /// The square that a move or an undo returns, in a language where it returns one. It is asked
    /// for only just before a `position`, so that getting it wrong does not cost every case.
    pub returns: Option<Point>,
}

#[derive(PartialEq)]
pub enum Expected {
    /// This answer, for this reason if it needs one.
    Answer(String, Option<String>),
    /// The eight moves, in any order.
    Moves,
    /// This board, square by square or printed.
    Board(Box<TourBoard>),
    /// For a size above the limit.
    RefusedOrCut,
    /// For the size of a board that was cut down.
    WithinLimit,
}

pub fn steps(calls: &[Call]) -> Vec<Step> {
    let mut board: Option<TourBoard> = None;
    let mut steps = Vec::new();
    for (index, &call) in calls.iter().enumerate() {
        let before = board.as_ref().and_then(TourBoard::position);
        let expected = expected(call, &mut board);
        let returns = match (call, calls.get(index + 1)) {
            (Call::Move(..), Some(Call::Position)) => board.as_ref().and_then(TourBoard::position),
            (Call::Undo, Some(Call::Position)) => before,
            _ => None,
        };
        steps.push(Step {
            call,
            expected,
            returns,
        });
    }
    steps
}

/// There is no `board` after a size above the limit.
fn expected(call: Call, board: &mut Option<TourBoard>) -> Expected {
    match (call, board) {
        (Call::Moves, _) => Expected::Moves,
        (Call::New(rows, cols), board) => {
            *board = TourBoard::new(Size { rows, cols }).ok();
            if board.is_some() {
                plain(ACCEPTED)
            } else {
                Expected::RefusedOrCut
            }
        }
        (_, Some(board)) => answer(call, board),
        (_, None) => Expected::WithinLimit,
    }
}

fn answer(call: Call, board: &mut TourBoard) -> Expected {
    match call {
        Call::Size => {
            let Size { rows, cols } = board.size();
            Expected::Answer(
                format!("({rows}, {cols})"),
                Some("the rows come first, and then the columns".into()),
            )
        }
        Call::Number(x, y) => match board.visit_number(Point::new(x, y)) {
            Some(number) => plain(number),
            None => Expected::Answer(NONE.into(), Some("that square is off the board".into())),
        },
        Call::Place(x, y) => either(board.place(Point::new(x, y)), ACCEPTED, REFUSED),
        Call::Position => board.position().map_or_else(|| plain(NONE), plain),
        Call::Legal(x, y) => landing(board.check_move(Move::new(x, y)), "true", "false"),
        Call::Move(x, y) => landing(board.make_move(Move::new(x, y)), ACCEPTED, REFUSED),
        Call::Undo => {
            board.undo();
            plain(DONE)
        }
        Call::Complete => {
            let reason = format!(
                "the knight has visited {} of the board's {} squares",
                board.visited(),
                board.size().area()
            );
            Expected::Answer(board.is_complete().to_string(), Some(reason))
        }
        Call::Moves | Call::New(..) | Call::Squares | Call::Print => {
            Expected::Board(Box::new(board.clone()))
        }
    }
}

fn plain(answer: impl Display) -> Expected {
    Expected::Answer(answer.to_string(), None)
}

fn either<T>(outcome: Result<T, impl Display>, yes: &str, no: &str) -> Expected {
    outcome.map_or_else(
        |refusal| Expected::Answer(no.into(), Some(refusal.to_string())),
        |_| plain(yes),
    )
}

fn landing(outcome: Result<Point, impl Display>, yes: &str, no: &str) -> Expected {
    match outcome {
        Ok(square) => Expected::Answer(
            yes.into(),
            Some(format!(
                "it lands on {square}, which is on the board and unvisited"
            )),
        ),
        refused => either(refused, yes, no),
    }
}
