//! A chessboard that records a knight's tour: part 1 of the Knight's Tour coursework.
//!
//! `x` is the column, `y` is the row, and (0, 0) is at the bottom left.
//!
//! ```
//! use tourboard::{Move, Point, Size, TourBoard};
//!
//! let mut board = TourBoard::new(Size { rows: 3, cols: 4 })?;
//! board.place(Point::new(0, 0))?;
//! board.make_move(Move::new(2, 1))?;
//! assert_eq!(board.to_string(), " 0  0  0  0\n 0  0  2  0\n 1  0  0  0\n");
//!
//! // A move that breaks a rule is rejected, and the error says which rule.
//! let refusal = board.make_move(Move::new(2, 1)).unwrap_err();
//! assert_eq!(refusal.to_string(), "the move (2, 1) leaves the board");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod board;
mod error;
mod point;
mod size;

pub use board::{MAX_SIDE, TourBoard};
pub use error::{MoveError, ParsePointError, PlaceError, SizeError};
pub use point::{MOVES, Move, Point};
pub use size::Size;
