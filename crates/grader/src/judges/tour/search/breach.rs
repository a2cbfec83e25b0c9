//! Each way in which a search can be seen to break a step, with what the student is told about it.

use tourboard::Point;

use crate::judges::tour::naming::Naming;
use crate::results::Step;

#[derive(Clone, Debug)]
pub struct Breach {
    pub kind: BreachKind,
    /// The site whose line is named, if one is known.
    pub site: Option<usize>,
    /// How many moves and returns the knight had made by then.
    pub moment: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BreachKind {
    StartElsewhere {
        marked: Point,
    },
    StartNotMarked {
        start: Point,
    },
    StartRejected {
        start: Point,
    },
    NeverSet {
        square: Point,
    },
    NotEmpty {
        square: Point,
    },
    FirstNumbers {
        start: i64,
        next: i64,
    },
    FirstMoveFromElsewhere {
        from: Point,
        to: Point,
    },
    NotAKnightsMove {
        from: Point,
        to: Point,
    },
    OutsideTheTable {
        index: i32,
    },
    ReadsOffTheBoard {
        from: Point,
        square: Point,
    },
    MovesOffTheBoard {
        from: Point,
        to: Point,
    },
    Revisits {
        from: Point,
        to: Point,
    },
    /// `tried` is how many moves from this square had failed before.
    SkipsAMove {
        from: Point,
        to: Point,
        tried: usize,
        /// Whether every move that had failed by then had been undone.
        is_all_undone: bool,
    },
    LeftMarked {
        square: Point,
    },
    ClearsThePath {
        square: Point,
    },
    WrongNumber {
        square: Point,
        number: i64,
        expected: i64,
    },
    StopsEarly {
        visited: usize,
        area: usize,
    },
    NotACircuit,
    GoesOnWhenFull,
    ReturnsFalseWhenFull,
    MissingReturn,
    /// `seen` is what the judge says of the output.
    TourNotPrinted {
        seen: String,
    },
    NoTourNotSaid,
}

impl BreachKind {
    pub fn step(&self) -> Step {
        match self {
            Self::StartElsewhere { .. }
            | Self::StartNotMarked { .. }
            | Self::StartRejected { .. }
            | Self::NeverSet { .. }
            | Self::NotEmpty { .. }
            | Self::FirstNumbers { .. }
            | Self::FirstMoveFromElsewhere { .. } => Step::Start,
            Self::NotAKnightsMove { .. } | Self::OutsideTheTable { .. } => Step::KnightMoves,
            Self::ReadsOffTheBoard { .. } | Self::MovesOffTheBoard { .. } => Step::Edges,
            Self::Revisits { .. } => Step::FreeSquares,
            Self::SkipsAMove { .. } => Step::EveryMove,
            Self::LeftMarked { .. } | Self::ClearsThePath { .. } | Self::WrongNumber { .. } => {
                Step::Undo
            }
            Self::StopsEarly { .. }
            | Self::NotACircuit
            | Self::GoesOnWhenFull
            | Self::ReturnsFalseWhenFull
            | Self::MissingReturn => Step::Finish,
            Self::TourNotPrinted { .. } | Self::NoTourNotSaid => Step::Output,
        }
    }

    /// The square to point at in a replay.
    pub fn square(&self) -> Option<Point> {
        match *self {
            Self::StartElsewhere { marked: square }
            | Self::StartNotMarked { start: square }
            | Self::StartRejected { start: square }
            | Self::NeverSet { square }
            | Self::NotEmpty { square }
            | Self::FirstMoveFromElsewhere { to: square, .. }
            | Self::NotAKnightsMove { to: square, .. }
            | Self::ReadsOffTheBoard { square, .. }
            | Self::MovesOffTheBoard { to: square, .. }
            | Self::Revisits { to: square, .. }
            | Self::SkipsAMove { to: square, .. }
            | Self::LeftMarked { square }
            | Self::ClearsThePath { square }
            | Self::WrongNumber { square, .. } => Some(square),
            _ => None,
        }
    }

    /// What happened, to follow "On 5x5 from (0, 0), ", and then a hint.
    pub fn describe(&self, naming: Naming) -> (String, &'static str) {
        let name = |square: &Point| naming.name(*square);
        match self {
            Self::StartElsewhere { marked } => (
                format!(
                    "your program put its first number on {}, and not on the start.",
                    name(marked)
                ),
                "Print the start that you read, and check that the same square is marked first.",
            ),
            Self::StartNotMarked { start } => (
                format!(
                    "the start {} still counted as free after your knight had left it.",
                    name(start)
                ),
                "Mark the start as visited before the first move, with a number that does not mean \"free\".",
            ),
            Self::StartRejected { start } => (
                format!(
                    "your search found the start {} already marked, and gave up without a move.",
                    name(start)
                ),
                "Mark the start in one place only: either before the search or inside it.",
            ),
            Self::NeverSet { square } => (
                format!(
                    "your search looked at {}, which had never been given a value.",
                    name(square)
                ),
                "Set every square of the board to empty before the search begins.",
            ),
            Self::NotEmpty { square } => (
                format!(
                    "{} was not empty, though your knight had never been there.",
                    name(square)
                ),
                "Check that the loops that empty the board cover every row and every column.",
            ),
            Self::FirstNumbers { start, next } => (
                format!(
                    "the start got the number {start}, and the first move got the number {next}."
                ),
                "The first move needs the number after the start's.",
            ),
            Self::FirstMoveFromElsewhere { from, to } => (
                format!(
                    "{} was marked as the start, but the first move went to {}, which a knight cannot reach from it.",
                    name(from),
                    name(to)
                ),
                "Give the search the same square that you marked, with its coordinates in the same order.",
            ),
            Self::NotAKnightsMove { from, to } => (
                format!(
                    "your knight went from {} to {}, which is not a knight's move.",
                    name(from),
                    name(to)
                ),
                "Each new square must be the current square plus one of the eight offsets. Print those offsets, and the square that you add them to.",
            ),
            Self::OutsideTheTable { index } => (
                format!(
                    "your search read entry {index} of its list of moves, which has no such entry."
                ),
                "A list of eight moves has the entries 0 to 7.",
            ),
            Self::ReadsOffTheBoard { from, square } => (
                format!(
                    "your knight was on {}, and the search looked at {}, which is off the board.",
                    name(from),
                    name(square)
                ),
                "Check that a square is on the board before you look at it. The last row is one less than the number of rows, and likewise for the columns.",
            ),
            Self::MovesOffTheBoard { from, to } => (
                format!(
                    "your knight went from {} to {}, which is off the board.",
                    name(from),
                    name(to)
                ),
                "Check the row and the column separately, each against both of its own limits.",
            ),
            Self::Revisits { from, to } => (
                format!(
                    "your knight went from {} to {}, where it had already been.",
                    name(from),
                    name(to)
                ),
                "Move to a square only if it is still free.",
            ),
            Self::SkipsAMove {
                from, to, tried, ..
            } => (
                format!(
                    "your search gave up at {} without trying the move to {}, which was free.",
                    name(from),
                    name(to)
                ),
                match tried {
                    0 => {
                        "Work out by hand why your program did not take that move as legal, and whether it is among your eight."
                    }
                    _ => {
                        "When a move fails, go on to the next. Give up only after all eight have been tried."
                    }
                },
            ),
            Self::LeftMarked { square } => (
                format!(
                    "your knight found no tour through {0} and went back. The search went on while {0} was still marked as visited.",
                    name(square)
                ),
                "When the recursive call fails, make that square free again.",
            ),
            Self::ClearsThePath { square } => (
                format!(
                    "{} was made free again while it was still part of your knight's path.",
                    name(square)
                ),
                "When a move fails, clear the square that you moved to, and only that square.",
            ),
            Self::WrongNumber {
                square,
                number,
                expected,
            } => (
                format!(
                    "your knight went back and then moved to {}. That square got the number {number}, where {expected} was next.",
                    name(square)
                ),
                "When you take a move back, take it off your count or list of moves too.",
            ),
            Self::StopsEarly { visited, area } => (
                format!(
                    "your search stopped as if it had finished, with {visited} of the {area} squares visited."
                ),
                "Succeed only when the number of visited squares is rows × columns.",
            ),
            Self::NotACircuit => (
                "your search stopped on a square that is not a knight's move from the start."
                    .into(),
                "Succeed only if the last square is a knight's move from the first.",
            ),
            Self::GoesOnWhenFull => (
                "your knight visited every square, but the search went on as if it had failed."
                    .into(),
                "Test for a full board, and pass that success back through every call without undoing any move.",
            ),
            Self::ReturnsFalseWhenFull => (
                "your knight visited every square, but the search then reported a failure.".into(),
                "Return true when the board is full, and whenever the recursive call returns true.",
            ),
            Self::MissingReturn => (
                "your search reached the end of its function without a `return`.".into(),
                "Return false when no move has led to a tour.",
            ),
            Self::TourNotPrinted { seen } => (
                format!("your search succeeded, but the output does not show its board: {seen}."),
                "Print every square of the board that the search filled, one row to a line.",
            ),
            Self::NoTourNotSaid => (
                "your search found no tour, but your program did not say so.".into(),
                "Test the result of the search, and print a line such as \"No tour is possible.\" when it fails.",
            ),
        }
    }
}
