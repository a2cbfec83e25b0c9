//! What each role must do with one call.

use tourboard::{MAX_SIDE, MOVES, Point};

use super::role::Role;
use super::signature::ArgumentForm;
use super::states::ExpectedBoard;
use crate::transcript::is_knights_move;

/// A call's arguments, read in one form.
#[derive(Clone, Copy)]
pub struct CallArguments {
    pub form: ArgumentForm,
    /// Where a move begins.
    pub from: Option<Point>,
    pub to: Option<Point>,
    pub number: Option<i32>,
    /// The move at that number in the class's own table.
    pub listed: Option<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    Truth(bool),
    Number(i64),
    /// In any order.
    Numbers([i64; 2]),
    /// In any order.
    Points(Vec<Point>),
    /// A number that is the same for all squares of this kind, and for no others.
    Kind(Square),
    /// These squares get these numbers, and no other changes.
    Sets(Vec<(Point, i64)>),
    Picture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Square {
    Free,
    Visited,
    Off,
}

/// What is wrong with a call, where the handout lets a class leave the check to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bad {
    Off,
    Visited,
    NoMove,
    NoKnight,
}

pub enum Demand {
    Must(Want),
    /// A method that refuses one such call must refuse them all. One that does not check does this.
    IfChecked(Bad, Want),
}

impl ExpectedBoard {
    pub fn kind(&self, square: Point) -> Square {
        match self.board.visit_number(square) {
            None => Square::Off,
            Some(0) => Square::Free,
            Some(_) => Square::Visited,
        }
    }

    fn moves_from(&self, square: Point) -> impl Iterator<Item = Point> {
        MOVES
            .into_iter()
            .filter(move |&step| self.kind(square + step) == Square::Free)
    }
}

/// There is none where the role takes no such call, or where anything goes.
pub fn demand(
    role: Role,
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
) -> Option<Demand> {
    let is_told_more = call_arguments.to.is_some() && call_arguments.number.is_some();
    match (role, call_arguments.form) {
        (Role::Mark | Role::Start, _) => {
            of_marking(role, expected_board, call_arguments, call_arguments.to?)
        }
        (Role::Unmark | Role::Undo, _) => of_undoing(role, expected_board, call_arguments),
        _ if is_told_more => None,
        (_, ArgumentForm::Nothing) => of_board(role, expected_board)
            .or_else(|| of_moves_from(role, expected_board, expected_board.board.position()?))
            .map(Demand::Must),
        (_, ArgumentForm::Number) => {
            of_number(role, expected_board, call_arguments).map(Demand::Must)
        }
        (_, ArgumentForm::Square) => of_moves_from(role, expected_board, call_arguments.to?)
            .map(Demand::Must)
            .or_else(|| of_square(role, expected_board, call_arguments.to?)),
        _ => of_step(role, expected_board, call_arguments, call_arguments.to?),
    }
}

fn of_board(role: Role, expected_board: &ExpectedBoard) -> Option<Want> {
    let (board, size) = (&expected_board.board, expected_board.board.size());
    let [rows, cols, area, visited] =
        [size.rows, size.cols, size.area(), board.visited()].map(|count| count as i64);
    Some(match role {
        Role::Rows => Want::Number(rows),
        Role::Cols => Want::Number(cols),
        Role::Size => Want::Numbers([rows, cols]),
        Role::Area => Want::Number(area),
        Role::Limit => Want::Number(MAX_SIDE as i64),
        Role::IsUsable => Want::Truth(true),
        Role::Copy | Role::Destroy => Want::Sets(Vec::new()),
        Role::Clear if visited > 0 => Want::Sets(
            expected_board
                .path
                .iter()
                .map(|&square| (square, 0))
                .collect(),
        ),
        Role::Count => Want::Number(visited),
        Role::NextNumber => Want::Number(visited + 1),
        Role::MovesMade if visited > 0 => Want::Number(visited - 1),
        Role::Left => Want::Number(area - visited),
        Role::IsFull => Want::Truth(visited == area),
        Role::IsCircuit => Want::Truth(board.is_circuit()),
        Role::HasRoom => Want::Truth(visited < area),
        Role::IsEmpty => Want::Truth(visited == 0),
        Role::IsStarted => Want::Truth(visited > 0),
        Role::Knight => Want::Points(vec![board.position()?]),
        Role::KnightX => Want::Number(board.position()?.x.into()),
        Role::KnightY => Want::Number(board.position()?.y.into()),
        Role::Path => Want::Points(expected_board.path.clone()),
        Role::Eight => Want::Number(MOVES.len() as i64),
        Role::Moves => Want::Points(MOVES.into()),
        // Boards with few numbers are easy to misread, and show little.
        Role::Print if visited + 1 >= area => Want::Picture,
        _ => return None,
    })
}

fn of_moves_from(role: Role, expected_board: &ExpectedBoard, square: Point) -> Option<Want> {
    let mut moves = expected_board.moves_from(square);
    Some(match role {
        _ if expected_board.kind(square) == Square::Off => return None,
        Role::Degree => Want::Number(moves.count() as i64),
        Role::NextSquares => Want::Points(moves.map(|step| square + step).collect()),
        Role::NextMoves => Want::Points(moves.collect()),
        // Some would not call a knight stuck that has finished.
        Role::IsStuck if !expected_board.board.is_complete() => Want::Truth(moves.next().is_none()),
        Role::CanMove => Want::Truth(moves.next().is_some()),
        _ => return None,
    })
}

fn of_number(
    role: Role,
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
) -> Option<Want> {
    let number = usize::try_from(call_arguments.number?).ok()?;
    Some(match role {
        Role::MoveAt => Want::Points(vec![call_arguments.listed?]),
        Role::SquareOf => Want::Points(vec![*expected_board.path.get(number.checked_sub(1)?)?]),
        Role::IsFull if number == expected_board.path.len() => {
            Want::Truth(expected_board.board.is_complete())
        }
        _ => return None,
    })
}

fn of_square(role: Role, expected_board: &ExpectedBoard, square: Point) -> Option<Demand> {
    let kind = expected_board.kind(square);
    Some(Demand::Must(match (role, kind) {
        (Role::IsFree, Square::Off) => return Some(Demand::IfChecked(Bad::Off, Want::Truth(true))),
        (Role::IsVisited, Square::Off) => {
            return Some(Demand::IfChecked(Bad::Off, Want::Truth(false)));
        }
        (Role::Get, Square::Off) => return Some(Demand::IfChecked(Bad::Off, Want::Number(0))),
        (Role::IsOnBoard, _) => Want::Truth(kind != Square::Off),
        (Role::IsOffBoard, _) => Want::Truth(kind == Square::Off),
        (Role::IsLegal | Role::IsFree, _) => Want::Truth(kind == Square::Free),
        (Role::IsBlocked | Role::IsVisited, _) => Want::Truth(kind != Square::Free),
        (Role::Get, _) => Want::Number(expected_board.board.visit_number(square)?.into()),
        (Role::Status, _) => Want::Kind(kind),
        (Role::IsWithinLimit, _) if square.x.min(square.y) > 2 => {
            Want::Truth(square.x.max(square.y) <= MAX_SIDE as i32)
        }
        _ => return None,
    }))
}

/// A question about where a step leads.
fn of_step(
    role: Role,
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
    to: Point,
) -> Option<Demand> {
    let is_move = call_arguments
        .from
        .is_some_and(|from| is_knights_move(from, to));
    match role {
        // Some check that a move begins at the knight.
        _ if call_arguments.from != expected_board.board.position() => None,
        Role::Landing if is_move => Some(Demand::Must(Want::Points(vec![to]))),
        Role::IsMove if call_arguments.from.is_some() && expected_board.kind(to) != Square::Off => {
            Some(Demand::Must(Want::Truth(is_move)))
        }
        Role::IsLegal if !is_move => of_no_move(
            expected_board,
            call_arguments,
            to,
            Want::Truth(true),
            Want::Truth(false),
        ),
        // A square's own questions are asked of every square, in the form that takes any.
        _ if is_move
            && (role == Role::IsLegal || call_arguments.form != ArgumentForm::Next)
            && role != Role::IsWithinLimit =>
        {
            of_square(role, expected_board, to)
        }
        _ => None,
    }
}

/// Only a free square shows whether a method checks that the step is a knight's.
fn of_no_move(
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
    to: Point,
    unchecked: Want,
    refused: Want,
) -> Option<Demand> {
    Some(match (call_arguments.form, call_arguments.from) {
        _ if expected_board.kind(to) != Square::Free => return None,
        (_, None) => Demand::IfChecked(Bad::NoKnight, unchecked),
        (ArgumentForm::Next, _) => Demand::Must(refused),
        _ => Demand::IfChecked(Bad::NoMove, unchecked),
    })
}

fn of_marking(
    role: Role,
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
    to: Point,
) -> Option<Demand> {
    let next = expected_board.path.len() as i64 + 1;
    let is_for_another =
        role == Role::Start && (next > 1 || call_arguments.form != ArgumentForm::Square);
    let is_from_elsewhere = call_arguments.form != ArgumentForm::Square
        && call_arguments.from != expected_board.board.position();
    if is_for_another
        || is_from_elsewhere
        || call_arguments
            .number
            .is_some_and(|number| i64::from(number) != next)
    {
        return None;
    }
    let marks = Want::Sets(vec![(to, next)]);
    if call_arguments.form != ArgumentForm::Square
        && !call_arguments
            .from
            .is_some_and(|from| is_knights_move(from, to))
    {
        return of_no_move(
            expected_board,
            call_arguments,
            to,
            marks,
            Want::Sets(Vec::new()),
        );
    }
    Some(match expected_board.kind(to) {
        Square::Free => Demand::Must(marks),
        Square::Visited => Demand::IfChecked(Bad::Visited, marks),
        Square::Off => Demand::IfChecked(Bad::Off, marks),
    })
}

/// A search takes back only its last move, so nothing is asked about earlier ones.
fn of_undoing(
    role: Role,
    expected_board: &ExpectedBoard,
    call_arguments: &CallArguments,
) -> Option<Demand> {
    let last = expected_board.board.position();
    let before = expected_board.path.iter().rev().nth(1).copied();
    let is_last_move = match (role, call_arguments.form) {
        (Role::Unmark, ArgumentForm::Square)
            if expected_board.kind(call_arguments.to?) == Square::Off =>
        {
            return Some(Demand::IfChecked(Bad::Off, Want::Sets(Vec::new())));
        }
        (Role::Unmark, ArgumentForm::Square) => call_arguments.to == last && before.is_some(),
        (Role::Unmark, _) | (_, ArgumentForm::Number | ArgumentForm::Next) => false,
        (_, ArgumentForm::Nothing) => before.is_some(),
        (_, ArgumentForm::Square) => call_arguments.to == Some(before?),
        // From the square before, or else from the knight's own by the move that led to it.
        _ => {
            (call_arguments.from == Some(before?) && call_arguments.to == last)
                || (call_arguments.from == last
                    && call_arguments.to? - last? == last? - before?
                    && call_arguments.form != ArgumentForm::FromTo)
        }
    };
    let is_told_right = call_arguments
        .number
        .is_none_or(|number| number as usize == expected_board.path.len());
    (is_last_move && is_told_right).then_some(Demand::Must(Want::Sets(vec![(last?, 0)])))
}
