//! Defines the errors that say why a size, a square or a move was rejected.

use std::error::Error;
use std::fmt;

use crate::{MAX_SIDE, Move, Point, Size};

/// Text that is not a [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePointError;

/// A size with a side of 0 or above [`MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeError(pub Size);

/// Why the knight cannot start on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceError {
    /// This square is not on the board.
    OffBoard(Point),
    /// The knight is on the board already, at this square.
    AlreadyPlaced(Point),
}

/// The rule that a move breaks, and the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    /// The knight has not been placed yet.
    NoKnight(Move),
    /// The move is not one of the eight [`MOVES`](crate::MOVES).
    NotAKnightsMove(Move),
    /// The move leaves the board.
    OffBoard(Move),
    /// The move lands on a visited square.
    Visited(Move),
}

impl fmt::Display for ParsePointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a point is two whole numbers, such as (2, 3) or 2 3")
    }
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a board cannot be {}: each side must be from 1 to {MAX_SIDE}",
            self.0
        )
    }
}

impl fmt::Display for PlaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard(square) => write!(f, "{square} is not on the board"),
            Self::AlreadyPlaced(square) => {
                write!(f, "the knight is already on the board, at {square}")
            }
        }
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKnight(step) => write!(f, "place the knight before making the move {step}"),
            Self::NotAKnightsMove(step) => write!(
                f,
                "{step} is not a knight's move: go 2 one way and 1 the other"
            ),
            Self::OffBoard(step) => write!(f, "the move {step} leaves the board"),
            Self::Visited(step) => write!(f, "the move {step} lands on a visited square"),
        }
    }
}

impl Error for ParsePointError {}
impl Error for SizeError {}
impl Error for PlaceError {}
impl Error for MoveError {}
