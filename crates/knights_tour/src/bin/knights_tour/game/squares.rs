//! Converts between the game's `row col`, counted from the top left, and the board's points.

use knights_tour::{Point, Size, parse_square};
use tourboard::Move;

/// What a player may type for a start or a move.
#[derive(Clone, Copy)]
pub enum Entry {
    /// Two numbers: a square at the start of the game, and offsets after that.
    Numbers {
        row: i32,
        col: i32,
    },
    ChessName(Point),
}

impl Entry {
    pub fn parse(text: &str) -> Option<Self> {
        match text.parse() {
            Ok(Point { x: row, y: col }) => Some(Self::Numbers { row, col }),
            Err(_) => parse_square(text).ok().map(Self::ChessName),
        }
    }

    pub fn as_square(self, size: Size) -> Point {
        match self {
            Self::Numbers { row, col } => Point::new(col, flip(size, row)),
            Self::ChessName(square) => square,
        }
    }

    pub fn as_move(self, position: Point) -> Move {
        match self {
            Self::Numbers { row, col } => Move::new(col, row.saturating_neg()),
            Self::ChessName(square) => square - position,
        }
    }
}

/// Turns a row counted from the top into a `y` counted from the bottom, or back.
pub fn flip(size: Size, row: i32) -> i32 {
    (size.rows as i32 - 1).saturating_sub(row)
}

/// Formats a move as the player would type it, such as `2 -1`.
pub fn offsets(step: Move) -> String {
    format!("{} {}", -step.y, step.x)
}

/// Describes a square by its chess name and by its row and column, such as `b3 (row 5, column 1)`.
pub fn describe(size: Size, square: Point) -> String {
    format!(
        "{}{} (row {}, column {})",
        file(square.x),
        square.y + 1,
        flip(size, square.y),
        square.x
    )
}

/// The chess letter of a column.
pub fn file(x: i32) -> char {
    char::from(b'a' + x as u8)
}
