//! A board and a start, and what a case asks about them.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use tourboard::{Point, Size};

/// Boards are listed square by square and drawn in feedback, so they stay modest.
const LONGEST_SIDE: usize = 100;

/// A board and a start, written `5x6@0,2`.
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

    /// Whether there is a tour, or a circuit if that is what is asked for.
    pub fn is_solvable(self, circuit: bool) -> bool {
        if circuit {
            knights_tour::circuit_exists(self.size).is_ok()
        } else {
            knights_tour::tour_exists(self.size, self.start).is_ok()
        }
    }

    /// As it reads in a sentence: "5x6 from (0, 2)".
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

/// What a tour case asks of a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// The right answer, within the time limit.
    Solve(Puzzle),
    /// The same, from a search that takes moves back.
    Backtrack(Puzzle),
    /// No wrong answer within this much processor time.
    Attempt(Puzzle, Duration),
    /// To cope with a board that is too large or a start that is off it.
    Refuse(Puzzle),
    /// To name squares as the handout does.
    Convention,
}

impl Task {
    /// The puzzle, if it is one that a program must solve or call impossible.
    pub fn proper_puzzle(self) -> Option<Puzzle> {
        match self {
            Self::Attempt(puzzle, _) => Some(puzzle),
            _ => self.required_puzzle(),
        }
    }

    /// The puzzle, if the right answer is required in time.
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
