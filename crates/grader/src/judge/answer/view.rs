//! A printed board, turned so that its squares have the names that the question gives them.

use std::collections::HashSet;

use tourboard::{Point, Size};

use super::{Facing, Question};
use crate::results::Drawing;
use crate::transcript::{Board, Visit, exchanged, is_knights_move};

/// The longest side of a board that is still worth drawing.
const LARGEST_DRAWN: usize = 30;

/// One of the eight ways to hold a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub row_zero_on_top: bool,
    mirrored: bool,
    pub exchanged: bool,
}

impl Turn {
    /// The turns that a facing allows for this board, the plainest first.
    fn allowed(board: &Board, question: &Question) -> Vec<Self> {
        match question.facing {
            Facing::Fixed {
                row_zero_on_top,
                mirrored,
            } => vec![Self {
                row_zero_on_top,
                mirrored,
                exchanged: false,
            }],
            Facing::Any => (0..8)
                .map(|bits| Self {
                    row_zero_on_top: bits & 1 != 0,
                    exchanged: bits & 2 != 0,
                    mirrored: bits & 4 != 0,
                })
                .filter(|turn| turn.size(board.size()) == question.puzzle.size)
                .collect(),
        }
    }

    fn size(self, printed: Size) -> Size {
        if self.exchanged {
            exchanged(printed)
        } else {
            printed
        }
    }

    fn square(self, printed: Point, size: Size) -> Point {
        let x = if self.mirrored {
            size.cols as i32 - 1 - printed.x
        } else {
            printed.x
        };
        let y = if self.row_zero_on_top {
            size.rows as i32 - 1 - printed.y
        } else {
            printed.y
        };
        if self.exchanged {
            Point::new(y, x)
        } else {
            Point::new(x, y)
        }
    }
}

/// A board in the question's own coordinates.
pub struct View {
    pub size: Size,
    /// From the lowest number to the highest.
    pub visits: Vec<Visit>,
    pub is_list: bool,
    pub is_full: bool,
    pub is_cut_off: bool,
    pub turn: Turn,
    /// The squares that an allowed turn would call the start.
    pub possible_starts: Vec<Point>,
}

impl View {
    /// Takes the turn, and the reading of a lone 0, by which the board begins where it was asked to.
    pub fn new(board: &Board, question: &Question) -> Self {
        let turns = Turn::allowed(board, question);
        let fitting = |board: &Board| {
            let first = board.visits().first()?.square;
            turns
                .iter()
                .copied()
                .find(|turn| turn.square(first, board.size()) == question.puzzle.start)
        };
        let other = if fitting(board).is_none() {
            board.other_reading()
        } else {
            None
        };
        let board = other
            .as_ref()
            .filter(|other| fitting(other).is_some())
            .unwrap_or(board);
        let turn = fitting(board)
            .or(turns.first().copied())
            .unwrap_or_default();
        let turned = |visit: &Visit| Visit {
            square: turn.square(visit.square, board.size()),
            ..*visit
        };
        let start = question.puzzle.start;
        let printed_start = |other: &Turn| {
            let unexchanged = if other.exchanged {
                Point::new(start.y, start.x)
            } else {
                start
            };
            Turn {
                exchanged: false,
                ..*other
            }
            .square(unexchanged, board.size())
        };
        Self {
            size: turn.size(board.size()),
            visits: board.visits().iter().map(turned).collect(),
            is_list: board.is_list(),
            is_full: board.is_full(),
            is_cut_off: board.is_cut_off(),
            turn,
            possible_starts: turns
                .iter()
                .map(|other| turn.square(printed_start(other), board.size()))
                .collect(),
        }
    }

    pub fn visited(&self) -> HashSet<Point> {
        self.visits.iter().map(|visit| visit.square).collect()
    }

    /// Each visit with the next.
    pub fn steps(&self) -> impl Iterator<Item = (Visit, Visit)> {
        self.visits.windows(2).map(|pair| (pair[0], pair[1]))
    }

    /// The steps from a number to the one after it that are not knight's moves.
    pub fn bad_steps(&self) -> impl Iterator<Item = (Visit, Visit)> {
        self.steps().filter(|(from, to)| {
            to.number - from.number == 1 && !is_knights_move(from.square, to.square)
        })
    }

    /// Whether the numbers follow on, and every step is a knight's move.
    pub fn is_path(&self) -> bool {
        self.steps().all(|(from, to)| {
            to.number - from.number == 1 && is_knights_move(from.square, to.square)
        })
    }

    /// The board with these squares marked, unless it is too large to draw.
    pub fn drawing(&self, marked: &[Point]) -> Option<Drawing> {
        if self.size.rows.max(self.size.cols) > LARGEST_DRAWN {
            return None;
        }
        let mut rows = vec![vec![None; self.size.cols]; self.size.rows];
        // A square that a list names twice shows its first visit.
        for visit in self.visits.iter().rev() {
            rows[visit.square.y as usize][visit.square.x as usize] = Some(i64::from(visit.number));
        }
        let mut drawing = Drawing {
            rows,
            marked: Vec::new(),
            row_zero_on_top: self.turn.row_zero_on_top,
        };
        marked.iter().for_each(|&square| drawing.mark(square));
        Some(drawing)
    }
}
