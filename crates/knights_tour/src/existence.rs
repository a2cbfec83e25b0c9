//! Decides whether a board has a tour or a circuit, using known theorems and no search. When there
//! is none, the error explains why in words that a student can follow.

use std::fmt;

use crate::{Point, Size};

/// The reason why there is no tour, or no circuit. `Display` gives whole sentences, and suggests a
/// start that works if the board has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct NoTour {
    size: Size,
    /// `None` when the question was about a circuit.
    start: Option<Point>,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    OffBoard,
    NoMoves,
    TwoWide,
    UnreachableCentre,
    SixPieces,
    /// No short proof covers these few small boards. Only trying every path shows that they have no
    /// tour.
    Searched,
    WrongColour,
    InnerLine,
    OddArea,
    FourWide,
}

/// Whether a tour of the board starts at `start`. A start off the board has none.
///
/// ```
/// use knights_tour::{Point, Size, tour_exists};
///
/// let size = Size { rows: 5, cols: 5 };
/// assert!(tour_exists(size, Point::new(0, 0)).is_ok());
/// let why = tour_exists(size, Point::new(1, 0)).unwrap_err();
/// assert!(why.to_string().contains("colour"));
/// ```
pub fn tour_exists(size: Size, start: Point) -> Result<(), NoTour> {
    match obstacle_to_tour(size, start) {
        Some(reason) => Err(NoTour {
            size,
            start: Some(start),
            reason,
        }),
        None => Ok(()),
    }
}

/// Whether the board has a circuit (Schwenk, 1991). One passes through every square, so the start
/// does not matter.
///
/// ```
/// use knights_tour::{Size, circuit_exists};
///
/// assert!(circuit_exists(Size { rows: 5, cols: 6 }).is_ok());
/// assert!(circuit_exists(Size { rows: 5, cols: 5 }).is_err());
/// ```
pub fn circuit_exists(size: Size) -> Result<(), NoTour> {
    let reason = match short_and_long(size) {
        (0 | 1, _) => Reason::NoMoves,
        (2, _) => Reason::TwoWide,
        _ if has_odd_area(size) => Reason::OddArea,
        (4, _) | (3, 4) => Reason::FourWide,
        (3, 6 | 8) => Reason::Searched,
        _ => return Ok(()),
    };
    Err(NoTour {
        size,
        start: None,
        reason,
    })
}

fn obstacle_to_tour(size: Size, start: Point) -> Option<Reason> {
    if !size.contains(start) {
        return Some(Reason::OffBoard);
    }
    let (across, along) = if size.rows <= size.cols {
        (start.y, start.x)
    } else {
        (start.x, start.y)
    };
    match short_and_long(size) {
        (1, 1) => None,
        (1, _) => Some(Reason::NoMoves),
        (2, _) => Some(Reason::TwoWide),
        (3, 3) => Some(Reason::UnreachableCentre),
        (3, 5 | 6) => Some(Reason::Searched),
        (4, 4) => Some(Reason::SixPieces),
        _ if has_odd_area(size) && across % 2 != along % 2 => Some(Reason::WrongColour),
        (3, 4) if matches!(along, 1 | 2) => Some(Reason::InnerLine),
        (4, _) if matches!(across, 1 | 2) => Some(Reason::InnerLine),
        (3, 7) if (across, along) == (1, 3) => Some(Reason::Searched),
        (3, 8) if matches!((across, along), (1, 2 | 5)) => Some(Reason::Searched),
        _ => None,
    }
}

fn short_and_long(size: Size) -> (usize, usize) {
    (size.rows.min(size.cols), size.rows.max(size.cols))
}

fn has_odd_area(size: Size) -> bool {
    size.rows % 2 == 1 && size.cols % 2 == 1
}

impl NoTour {
    fn explain(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = if self.size.rows == 4 {
            "rows"
        } else {
            "columns"
        };
        match self.reason {
            Reason::OffBoard => write!(f, "that square is not on the board"),
            Reason::NoMoves => write!(f, "the board is too narrow for the knight to move at all"),
            Reason::TwoWide => write!(
                f,
                "on a board 2 squares wide every move goes 2 squares along the board, so the \
                 knight never reaches the squares in between"
            ),
            Reason::UnreachableCentre => {
                write!(f, "no knight's move leads to or from the centre square")
            }
            Reason::SixPieces => write!(
                f,
                "taking the four centre squares out of a tour would cut it into at most five \
                 pieces, but without them the board falls into six parts that no move joins: each \
                 corner alone, and two rings of four edge squares"
            ),
            Reason::Searched => write!(
                f,
                "a search of every possible path on this small board finds none"
            ),
            Reason::WrongColour => write!(
                f,
                "each move goes between a light square and a dark one, and on this board the \
                 corners' colour has one more square than the other colour, so a tour must start \
                 on the corners' colour"
            ),
            Reason::InnerLine => write!(
                f,
                "from the two outer {lines} a knight can only reach the two inner ones, so a \
                 path that starts on an inner one must alternate between inner and outer, and \
                 then reaches outer squares of only one colour"
            ),
            Reason::OddArea => write!(
                f,
                "each move goes between a light square and a dark one, so a circuit needs an even \
                 number of squares, and this board has an odd number"
            ),
            Reason::FourWide => write!(
                f,
                "from the two outer {lines} a knight can only reach the two inner ones, so a \
                 circuit must alternate between inner and outer, and then reaches outer squares \
                 of only one colour"
            ),
        }
    }
}

impl fmt::Display for NoTour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size;
        // On every board that has a tour at all, one starts in the corner.
        let corner = Point::new(0, 0);
        let corner_works = obstacle_to_tour(size, corner).is_none();
        match self.start {
            None => write!(f, "No circuit is possible on the {size} board: ")?,
            Some(start) if corner_works || self.reason == Reason::OffBoard => {
                write!(f, "No tour is possible on the {size} board from {start}: ")?;
            }
            Some(_) => write!(
                f,
                "No tour is possible on the {size} board, from any square: "
            )?,
        }
        self.explain(f)?;
        match self.start {
            _ if !corner_works => write!(f, "."),
            Some(_) => write!(f, ". Try starting at {corner}."),
            None => write!(
                f,
                ". Try a tour from {corner} that does not have to return to its start."
            ),
        }
    }
}
