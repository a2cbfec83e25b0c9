//! Finds a knight's tour on any board, or says why there is none.
//!
//! A *tour* visits every square once. A *circuit* is a tour that ends a knight's move from its
//! start. In a [`Point`], `x` is the column, `y` is the row, and (0, 0) is at the bottom left.
//!
//! ```
//! use knights_tour::{Point, Size, solve};
//!
//! let tour = solve(Size { rows: 101, cols: 7 }, Point::new(3, 51))?;
//! assert_eq!(tour.visit_number(Point::new(3, 51)), Some(1));
//! assert_eq!(tour.squares().count(), 707);
//!
//! let why = solve(Size { rows: 3, cols: 3 }, Point::new(0, 0)).unwrap_err();
//! assert!(why.to_string().ends_with("no knight's move leads to or from the centre square."));
//! # Ok::<(), knights_tour::SolveError>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod construction;
mod count;
mod existence;
mod notation;
#[doc(hidden)]
pub mod replay_page;
mod squares;
mod tour;
mod warnsdorff;

pub use construction::{MAX_AREA, SolveError, solve, solve_circuit};
pub use count::{TooLargeToCount, count_circuits, count_tours};
pub use existence::{NoTour, circuit_exists, tour_exists};
pub use notation::{ParseError, parse_size, parse_square};
pub use tour::Tour;
pub use tourboard::{Point, Size};

pub use warnsdorff::{warnsdorff_is_safe, warnsdorff_walk};
