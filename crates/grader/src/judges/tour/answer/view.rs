//! Converts a printed board to the test case's coordinates. A program may print row 0 at the top or
//! at the bottom, mirror the columns, or swap rows and columns. [`OrientedBoard`] picks an allowed
//! orientation in which the path begins on the requested square, so that the checks can ignore
//! these differences.

use std::collections::HashSet;

use tourboard::{Point, Size};

use super::question::{Facing, TourQuestion};
use crate::judges::tour::naming::{BoardOrigin, SquareNaming};
use crate::results::Drawing;
use crate::transcript::{Board, Visit, exchanged, is_knights_move};

/// A board with a side longer than this is not drawn in feedback.
const LARGEST_DRAWN: usize = 30;

/// One of the eight ways to rotate or reflect a board. `exchanged` swaps rows and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub row_zero_on_top: bool,
    pub mirrored: bool,
    pub exchanged: bool,
}

impl Orientation {
    /// Returns the orientations that the question allows for this board, the most likely first.
    fn allowed(board: &Board, question: &TourQuestion) -> Vec<Self> {
        if let Facing::Fixed {
            row_zero_on_top,
            mirrored,
        } = question.facing
        {
            return vec![Self {
                row_zero_on_top,
                mirrored,
                exchanged: false,
            }];
        }
        let mut all = Vec::new();
        for mirrored in [false, true] {
            for exchanged in [false, true] {
                let top = question.naming.origin == BoardOrigin::TopLeft;
                all.extend([top, !top].map(|row_zero_on_top| Self {
                    row_zero_on_top,
                    mirrored,
                    exchanged,
                }));
            }
        }
        all.retain(|orientation| orientation.size(board.size()) == question.puzzle.size);
        all
    }

    fn size(self, printed: Size) -> Size {
        if self.exchanged {
            exchanged(printed)
        } else {
            printed
        }
    }

    /// Converts a position on the printed board to the test case's coordinates.
    fn square(self, printed: Point, size: Size) -> Point {
        self.exchange(self.flip(printed, size))
    }

    fn printed_at(self, square: Point, size: Size) -> Point {
        self.flip(self.exchange(square), size)
    }

    /// Reflects a square from left to right, from top to bottom, or both, as this orientation says.
    /// Applying it twice returns the original square.
    pub fn flip(self, square: Point, size: Size) -> Point {
        let x = if self.mirrored {
            size.cols as i32 - 1 - square.x
        } else {
            square.x
        };
        let y = if self.row_zero_on_top {
            size.rows as i32 - 1 - square.y
        } else {
            square.y
        };
        Point::new(x, y)
    }

    fn exchange(self, square: Point) -> Point {
        if self.exchanged {
            Point::new(square.y, square.x)
        } else {
            square
        }
    }

    /// Returns the first of the `allowed` orientations in which the board's path begins on `start`,
    /// or `None` if there is no such orientation.
    fn fitting(allowed: &[Self], board: &Board, start: Point) -> Option<Self> {
        let first = board.visits().first()?.square;
        allowed
            .iter()
            .copied()
            .find(|orientation| orientation.square(first, board.size()) == start)
    }
}

/// A printed board, converted to the test case's coordinates.
pub struct OrientedBoard {
    pub size: Size,
    /// The visited squares, sorted by move number.
    pub visits: Vec<Visit>,
    pub is_list: bool,
    pub is_full: bool,
    pub is_cut_off: bool,
    pub orientation: Orientation,
    /// The squares on which the path could begin and still be right in some allowed orientation.
    pub possible_starts: Vec<Point>,
    naming: SquareNaming,
}

impl OrientedBoard {
    /// Converts the board, choosing an orientation in which its path begins on the requested
    /// square. A single 0 on a board can be a blank or the first move, so both readings are tried.
    /// If nothing fits, the most likely orientation is used.
    pub fn new(board: &Board, question: &TourQuestion) -> Self {
        let (mut allowed, start) = (Orientation::allowed(board, question), question.puzzle.start);
        if question.any_start {
            allowed.truncate(1);
        }
        let fitting = Orientation::fitting(&allowed, board, start);
        if fitting.is_none()
            && let Some(other) = board.other_reading().filter(|_| !question.any_start)
            && let Some(orientation) = Orientation::fitting(&allowed, &other, start)
        {
            return Self::with_orientation(&other, orientation, &allowed, question);
        }
        let orientation = fitting.or(allowed.first().copied()).unwrap_or_default();
        Self::with_orientation(board, orientation, &allowed, question)
    }

    fn with_orientation(
        board: &Board,
        orientation: Orientation,
        allowed: &[Orientation],
        question: &TourQuestion,
    ) -> Self {
        let start = question.puzzle.start;
        let printed = board.size();
        let visits = board.visits().iter().map(|visit| Visit {
            square: orientation.square(visit.square, printed),
            ..*visit
        });
        let starts = allowed
            .iter()
            .map(|other| orientation.square(other.printed_at(start, printed), printed));
        Self {
            size: orientation.size(printed),
            visits: visits.collect(),
            is_list: board.is_list(),
            is_full: board.is_full(),
            is_cut_off: board.is_cut_off(),
            orientation,
            possible_starts: starts.collect(),
            naming: question.naming,
        }
    }

    pub fn name(&self, square: Point) -> String {
        self.naming.name(square)
    }

    pub fn visited(&self) -> HashSet<Point> {
        self.visits.iter().map(|visit| visit.square).collect()
    }

    /// Returns each pair of consecutive visits.
    pub fn steps(&self) -> impl Iterator<Item = (Visit, Visit)> {
        self.visits.windows(2).map(|pair| (pair[0], pair[1]))
    }

    /// Returns the steps from a number `n` to `n + 1` that are not knight's moves.
    pub fn bad_steps(&self) -> impl Iterator<Item = (Visit, Visit)> {
        self.steps().filter(|(from, to)| {
            to.number - from.number == 1 && !is_knights_move(from.square, to.square)
        })
    }

    /// Whether the move numbers are consecutive, and every step is a knight's move.
    pub fn is_path(&self) -> bool {
        self.steps().all(|(from, to)| {
            to.number - from.number == 1 && is_knights_move(from.square, to.square)
        })
    }

    /// Returns a drawing of the board with the `marked` squares highlighted, or `None` if the board
    /// is too large to draw.
    pub fn drawing(&self, marked: &[Point]) -> Option<Drawing> {
        if self.size.rows.max(self.size.cols) > LARGEST_DRAWN {
            return None;
        }
        let mut rows = vec![vec![None; self.size.cols]; self.size.rows];
        // Write the visits in reverse, so that a square which is visited twice shows its first
        // number.
        for visit in self.visits.iter().rev() {
            rows[visit.square.y as usize][visit.square.x as usize] = Some(i64::from(visit.number));
        }
        let mut drawing = Drawing {
            rows,
            marked: Vec::new(),
            row_zero_on_top: self.orientation.row_zero_on_top,
            counts_from_one: self.naming.counts_from_one,
            lettered: self.naming.lettered,
        };
        marked.iter().for_each(|&square| drawing.mark(square));
        Some(drawing)
    }
}
