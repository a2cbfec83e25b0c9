//! The contents of a tour test case. A [`Puzzle`] is a board size with a starting square, and a
//! [`TourTask`] says what a program must do with it. Puzzles are parsed from `assignment.toml`, and
//! from the names of test cases that students type.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use tourboard::{Point, Size};

/// The longest side that a test case's board may have. The grader lists every square of a board and
/// draws boards in feedback, so they must not be huge.
const LONGEST_SIDE: usize = 100;

/// A board size and a starting square. `5x6@0,2` is 5 rows and 6 columns, starting at x = 0, y = 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Puzzle {
    pub size: Size,
    pub start: Point,
}

impl Puzzle {
    pub const fn new(rows: usize, cols: usize, x: i32, y: i32) -> Self {
        Self {
            size: Size { rows, cols },
            start: Point::new(x, y),
        }
    }

    /// Whether a tour exists from the start or, if `circuit` is true, whether the board has a
    /// circuit.
    pub fn is_solvable(self, circuit: bool) -> bool {
        if circuit {
            knights_tour::circuit_exists(self.size).is_ok()
        } else {
            knights_tour::tour_exists(self.size, self.start).is_ok()
        }
    }

    /// Returns the puzzle as it is written in messages: "5x6 from (0, 2)".
    pub fn label(self) -> String {
        format!("{} from {}", self.size, self.start)
    }
}

impl TryFrom<String> for Puzzle {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (size, start) = text
            .split_once('@')
            .ok_or(r#"write a test case as SIZE@X,Y, such as "5x6@0,2""#)?;
        Ok(Self {
            size: CaseSize::try_from(size.to_owned())?.0,
            start: knights_tour::parse_square(start).map_err(|error| error.to_string())?,
        })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}@{},{}", self.size, self.start.x, self.start.y)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct CaseSize(pub Size);

impl TryFrom<String> for CaseSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let size = knights_tour::parse_size(&text).map_err(|error| error.to_string())?;
        if size.rows.max(size.cols) > LONGEST_SIDE {
            return Err(format!(
                "a test case's board can have at most {LONGEST_SIDE} rows and {LONGEST_SIDE} \
                 columns"
            ));
        }
        Ok(Self(size))
    }
}

/// What a program must do to pass one tour test case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TourTask {
    /// Print the correct answer within the time limit.
    Solve(Puzzle),
    /// Print the correct answer within the time limit, using a search that backtracks.
    Backtrack(Puzzle),
    /// Print no wrong answer within this much processor time. Running out of time is allowed. Such
    /// a test case is called a *goal*.
    Attempt(Puzzle, Duration),
    /// Handle bad input: a board that is too large, or a start that is off the board.
    Refuse(Puzzle),
    /// Read input and number squares as the handout does.
    Convention,
}

impl TourTask {
    /// Returns the puzzle if it is valid input, which the program should solve or say has no tour.
    /// Returns `None` for the test cases about bad input and numbering.
    pub fn valid_puzzle(self) -> Option<Puzzle> {
        match self {
            Self::Attempt(puzzle, _) => Some(puzzle),
            _ => self.required_puzzle(),
        }
    }

    /// Returns the puzzle if the program must print the correct answer within the time limit.
    pub fn required_puzzle(self) -> Option<Puzzle> {
        match self {
            Self::Solve(puzzle) | Self::Backtrack(puzzle) => Some(puzzle),
            Self::Attempt(..) | Self::Refuse(_) | Self::Convention => None,
        }
    }

    pub fn needs_backtracking(self) -> bool {
        matches!(self, Self::Backtrack(_))
    }
}
