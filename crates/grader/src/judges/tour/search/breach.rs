//! Lists the mistakes that the grader can see while it follows a student's search. A *breach* is
//! one event that breaks a step of the handout's algorithm, such as a move off the board. Each kind
//! of breach belongs to one step, and has a message and a hint for the student.

use tourboard::Point;

use crate::judges::tour::naming::SquareNaming;
use crate::results::SearchStep;

/// One mistake that was seen in a run of a student's search.
#[derive(Clone, Debug)]
pub struct Breach {
    pub kind: BreachKind,
    /// The place in the source to show the student, as an index into the run's sites, if it is
    /// known.
    pub site: Option<usize>,
    /// The length of the run's history of moves and backtracks at the breach. The replay stops
    /// there.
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
    /// The search gave up on `from` without trying `to`. It had tried `tried` other moves from
    /// there.
    SkipsAMove {
        from: Point,
        to: Point,
        tried: usize,
        /// Whether the program had undone every failed move up to that time.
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
    /// The search succeeded, but its board was not printed correctly. `seen` is the judge's message
    /// about the output.
    TourNotPrinted {
        seen: String,
    },
    NoTourNotSaid,
}

impl BreachKind {
    pub fn step(&self) -> SearchStep {
        match self {
            Self::StartElsewhere { .. }
            | Self::StartNotMarked { .. }
            | Self::StartRejected { .. }
            | Self::NeverSet { .. }
            | Self::NotEmpty { .. }
            | Self::FirstNumbers { .. }
            | Self::FirstMoveFromElsewhere { .. } => SearchStep::Start,
            Self::NotAKnightsMove { .. } | Self::OutsideTheTable { .. } => SearchStep::KnightMoves,
            Self::ReadsOffTheBoard { .. } | Self::MovesOffTheBoard { .. } => SearchStep::Edges,
            Self::Revisits { .. } => SearchStep::FreeSquares,
            Self::SkipsAMove { .. } => SearchStep::EveryMove,
            Self::LeftMarked { .. } | Self::ClearsThePath { .. } | Self::WrongNumber { .. } => {
                SearchStep::Undo
            }
            Self::StopsEarly { .. }
            | Self::NotACircuit
            | Self::GoesOnWhenFull
            | Self::ReturnsFalseWhenFull
            | Self::MissingReturn => SearchStep::Finish,
            Self::TourNotPrinted { .. } | Self::NoTourNotSaid => SearchStep::Output,
        }
    }

    /// Returns the square to highlight on the replay page, or `None` if the breach is not about a
    /// square.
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

    /// Returns a message and a hint for the student. The message starts in lower case, because it
    /// follows words such as "On 5x5 from (0, 0), ".
    pub fn describe(&self, naming: SquareNaming) -> (String, &'static str) {
        let name = |square: &Point| naming.name(*square);
        match self {
            Self::StartElsewhere { marked } => (
                format!(
                    "the first square that your program marked as visited was {}, which is not \
                     the starting square.",
                    name(marked)
                ),
                "Print the starting square that your program reads, and check that it marks the \
                 same square as visited first.",
            ),
            Self::StartNotMarked { start } => (
                format!(
                    "the starting square {} was not marked as visited after your knight had left \
                     it.",
                    name(start)
                ),
                "Mark the starting square as visited before the first move. Use a value that is \
                 different from the value of a free square.",
            ),
            Self::StartRejected { start } => (
                format!(
                    "your search found that the starting square {} was already marked as \
                     visited, so it gave up without making a move.",
                    name(start)
                ),
                "Mark the starting square as visited in one place only: either before you call \
                 the search, or inside the search.",
            ),
            Self::NeverSet { square } => (
                format!(
                    "your search read the square {}, but your program had never given that \
                     square a value.",
                    name(square)
                ),
                "Set every square of the board to empty before the search begins.",
            ),
            Self::NotEmpty { square } => (
                format!(
                    "the square {} was not empty, although your knight had never visited it.",
                    name(square)
                ),
                "Check that the loops that empty the board cover every row and every column.",
            ),
            Self::FirstNumbers { start, next } => (
                format!(
                    "your program gave the starting square the number {start}, and then gave the \
                     second square of the path the number {next}."
                ),
                "The second square's number must be one more than the starting square's number.",
            ),
            Self::FirstMoveFromElsewhere { from, to } => (
                format!(
                    "the starting square was {}, but your knight's first move went to {}, which \
                     is not a knight's move away.",
                    name(from),
                    name(to)
                ),
                "Begin the search from the same square that you marked as visited first, with \
                 the row and the column in the same order.",
            ),
            Self::NotAKnightsMove { from, to } => (
                format!(
                    "your knight went from {} to {}, which is not a knight's move.",
                    name(from),
                    name(to)
                ),
                "Each new square must be the current square plus one of the eight knight's \
                 moves, such as (+1, +2). Print your eight moves, and the square that you add \
                 them to.",
            ),
            Self::OutsideTheTable { index } => (
                format!(
                    "your search read index {index} of its list of moves, which is outside that \
                     list."
                ),
                "A list of eight moves has the indices 0 to 7. Check where your loop over the \
                 moves starts and stops.",
            ),
            Self::ReadsOffTheBoard { from, square } => (
                format!(
                    "your knight was on {}, and the search looked at {}, which is off the board.",
                    name(from),
                    name(square)
                ),
                "Check that a square is on the board before you read it. The last row index is \
                 the number of rows minus 1, and the last column index is the number of columns \
                 minus 1.",
            ),
            Self::MovesOffTheBoard { from, to } => (
                format!(
                    "your knight went from {} to {}, which is off the board.",
                    name(from),
                    name(to)
                ),
                "Before each move, check that the row is neither too small nor too large for the \
                 board. Then check the column in the same way.",
            ),
            Self::Revisits { from, to } => (
                format!(
                    "your knight went from {} to {}, where it had already been.",
                    name(from),
                    name(to)
                ),
                "Move to a square only if the knight has not visited it yet.",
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
                        "Check that this move is in your list of eight moves. Then work out by \
                         hand why your test for a legal move rejected it."
                    }
                    _ => {
                        "When a move leads to no tour, try the next move. Give up on a square \
                         only after you have tried all eight moves from it."
                    }
                },
            ),
            Self::LeftMarked { square } => (
                format!(
                    "your search found no tour through {0} and backtracked. It then continued \
                     while {0} was still marked as visited.",
                    name(square)
                ),
                "When the recursive call finds no tour, undo the move: mark the square that you \
                 moved to as free again.",
            ),
            Self::ClearsThePath { square } => (
                format!(
                    "your program marked {} as free again while that square was still part of \
                     your knight's path.",
                    name(square)
                ),
                "When you undo a move, clear the square that you moved to, and no other square.",
            ),
            Self::WrongNumber {
                square,
                number,
                expected,
            } => (
                format!(
                    "your search backtracked and then moved to {}. That square got the number \
                     {number}, but it should have got {expected}.",
                    name(square)
                ),
                "When you undo a move, also subtract 1 from your move counter, or remove the \
                 move from your list.",
            ),
            Self::StopsEarly { visited, area } => (
                format!(
                    "your search stopped as if it had finished, with {visited} of the {area} \
                     squares visited."
                ),
                "Report success only when the number of visited squares is rows × columns.",
            ),
            Self::NotACircuit => (
                "your search stopped with the board full, but the last square is not a knight's \
                 move from the starting square, so the tour is not a circuit."
                    .into(),
                "Report success only if the last square is a knight's move from the starting \
                 square.",
            ),
            Self::GoesOnWhenFull => (
                "your knight visited every square, but the search continued as if it had failed."
                    .into(),
                "Check whether the board is full. If it is, make every recursive call return \
                 success without undoing its move.",
            ),
            Self::ReturnsFalseWhenFull => (
                "your knight visited every square, but the search then reported a failure.".into(),
                "Return true when the board is full, and whenever the recursive call returns true.",
            ),
            Self::MissingReturn => (
                "your search function reached its end without a `return` statement.".into(),
                "Return false when no move has led to a tour.",
            ),
            Self::TourNotPrinted { seen } => (
                format!(
                    "your search succeeded, but your program did not print the board \
                     correctly: {seen}."
                ),
                "Print every square of the board that the search filled, with each row on its \
                 own line.",
            ),
            Self::NoTourNotSaid => (
                "your search found no tour, but your program did not say so.".into(),
                "Test the result of the search, and print a line such as \"No tour is \
                 possible.\" when it fails.",
            ),
        }
    }
}
