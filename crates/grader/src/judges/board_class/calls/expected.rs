//! What the `tourboard` crate answers to each call.

use std::fmt::Display;

use tourboard::{Move, Point, Size, TourBoard};

use super::call::BoardCall;

/// The harness's words for what each language returns in its own way.
pub const ACCEPTED: &str = "accepted";
pub const REFUSED: &str = "refused";
pub const NONE: &str = "none";
pub const DONE: &str = "done";
/// Ours, for a number that the class never set.
pub const NEVER_SET: &str = "?";

pub struct CallStep {
    pub call: BoardCall,
    pub expected: ExpectedAnswer,
    /// The square that a move or an undo returns, in a language where it returns one. It is asked
    /// for only just before a `position`, so that getting it wrong does not cost every case.
    pub returns: Option<Point>,
}

#[derive(PartialEq)]
pub enum ExpectedAnswer {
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

pub fn steps(calls: &[BoardCall]) -> Vec<CallStep> {
    let mut board: Option<TourBoard> = None;
    let mut steps = Vec::new();
    for (index, &call) in calls.iter().enumerate() {
        let before = board.as_ref().and_then(TourBoard::position);
        let expected = expected(call, &mut board);
        let returns = match (call, calls.get(index + 1)) {
            (BoardCall::Move(..), Some(BoardCall::Position)) => {
                board.as_ref().and_then(TourBoard::position)
            }
            (BoardCall::Undo, Some(BoardCall::Position)) => before,
            _ => None,
        };
        steps.push(CallStep {
            call,
            expected,
            returns,
        });
    }
    steps
}

/// There is no `board` after a size above the limit.
fn expected(call: BoardCall, board: &mut Option<TourBoard>) -> ExpectedAnswer {
    match (call, board) {
        (BoardCall::Moves, _) => ExpectedAnswer::Moves,
        (BoardCall::New(rows, cols), board) => {
            *board = TourBoard::new(Size { rows, cols }).ok();
            if board.is_some() {
                plain(ACCEPTED)
            } else {
                ExpectedAnswer::RefusedOrCut
            }
        }
        (_, Some(board)) => answer(call, board),
        (_, None) => ExpectedAnswer::WithinLimit,
    }
}

fn answer(call: BoardCall, board: &mut TourBoard) -> ExpectedAnswer {
    match call {
        BoardCall::Size => {
            let Size { rows, cols } = board.size();
            ExpectedAnswer::Answer(
                format!("({rows}, {cols})"),
                Some("the number of rows comes first, then the number of columns".into()),
            )
        }
        BoardCall::Number(x, y) => match board.visit_number(Point::new(x, y)) {
            Some(number) => plain(number),
            None => {
                ExpectedAnswer::Answer(NONE.into(), Some("that square is off the board".into()))
            }
        },
        BoardCall::Place(x, y) => either(board.place(Point::new(x, y)), ACCEPTED, REFUSED),
        BoardCall::Position => board.position().map_or_else(|| plain(NONE), plain),
        BoardCall::Legal(x, y) => landing(board.check_move(Move::new(x, y)), "true", "false"),
        BoardCall::Move(x, y) => landing(board.make_move(Move::new(x, y)), ACCEPTED, REFUSED),
        BoardCall::Undo => {
            board.undo();
            plain(DONE)
        }
        BoardCall::Complete => {
            let reason = format!(
                "the knight has visited {} of the board's {} squares",
                board.visited(),
                board.size().area()
            );
            ExpectedAnswer::Answer(board.is_complete().to_string(), Some(reason))
        }
        BoardCall::Moves | BoardCall::New(..) | BoardCall::Squares | BoardCall::Print => {
            ExpectedAnswer::Board(Box::new(board.clone()))
        }
    }
}

fn plain(answer: impl Display) -> ExpectedAnswer {
    ExpectedAnswer::Answer(answer.to_string(), None)
}

fn either<T>(outcome: Result<T, impl Display>, yes: &str, no: &str) -> ExpectedAnswer {
    outcome.map_or_else(
        |refusal| ExpectedAnswer::Answer(no.into(), Some(refusal.to_string())),
        |_| plain(yes),
    )
}

fn landing(outcome: Result<Point, impl Display>, yes: &str, no: &str) -> ExpectedAnswer {
    match outcome {
        Ok(square) => ExpectedAnswer::Answer(
            yes.into(),
            Some(format!(
                "this move lands on {square}, which is on the board and not yet visited"
            )),
        ),
        refused => either(refused, yes, no),
    }
}
