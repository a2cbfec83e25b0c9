//! Works out the correct answer to each call in a sequence. It makes the same calls on the
//! `tourboard` crate's board, which is the model answer, and writes each result as the harness
//! would print it.

use std::fmt::Display;

use tourboard::{Move, Point, Size, TourBoard};

use super::call::BoardCall;

/// The harness prints this word and the next three in place of return values that differ between
/// languages. For example, `accepted` means `true` in C++ and `Ok` in Rust.
pub const ACCEPTED: &str = "accepted";
pub const REFUSED: &str = "refused";
pub const NONE: &str = "none";
pub const DONE: &str = "done";
/// The text that the grader shows in place of a value that the class never initialised.
pub const NEVER_SET: &str = "?";

/// One call in a sequence, with its correct answer.
pub struct CallStep {
    pub call: BoardCall,
    pub expected: ExpectedAnswer,
    /// The square that a move or an undo should return, in a language where those methods return a
    /// square. It is `Some` only just before a `Position` call, so that a wrong return value does
    /// not fail every test case.
    pub returns: Option<Point>,
}

#[derive(PartialEq)]
pub enum ExpectedAnswer {
    /// Exactly this answer. The second field is an optional explanation for the student.
    Answer(String, Option<String>),
    /// The eight moves, in any order.
    Moves,
    /// This board's numbers, either read square by square or printed.
    Board(Box<TourBoard>),
    /// The requested size is above the limit, so the class may reject it or reduce it.
    RefusedOrCut,
    /// Any size within the limit. This follows a request for a board that was too large.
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

/// Makes `call` on the model board, and returns the correct answer. `board` becomes `None` after a
/// request for a size above the limit.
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

/// Expects `yes` if `outcome` is `Ok`. Otherwise expects `no`, with the error as the explanation.
fn either<T>(outcome: Result<T, impl Display>, yes: &str, no: &str) -> ExpectedAnswer {
    outcome.map_or_else(
        |refusal| ExpectedAnswer::Answer(no.into(), Some(refusal.to_string())),
        |_| plain(yes),
    )
}

/// Like [`either`], but also explains a legal move by naming the square that it lands on.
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
