//! Describes the knight's path through one kind of tile, in the tile's own coordinates. A *run* is
//! a stretch of that path which stays inside the tile.

use std::ops::Range;

use crate::squares::index_of;
use crate::{Point, Size};

/// The path that all tiles of one kind share.
#[derive(Clone)]
pub struct Shape {
    size: Size,
    /// The squares in order. Where the knight leaves or enters the tile, this includes the outside
    /// square that it jumps to or from.
    path: Vec<Point>,
    /// The indexes of each stretch of the path that stays inside the tile.
    runs: Vec<Range<usize>>,
    cells: Vec<Cell>,
}

/// The run that one square belongs to, and the square's position in the path.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    run: u32,
    place: i32,
}

impl Cell {
    /// Returns this square's visit number. `shifts` holds the constant to add for each run of its
    /// tile.
    #[inline]
    pub fn visit_number(self, shifts: &[i32]) -> u32 {
        (shifts[self.run as usize] + self.place).unsigned_abs()
    }
}

impl Shape {
    /// Splits `path` into runs. `path` must hold every square of the tile once, and next to each
    /// end of a run the outside square that the run connects to.
    pub fn new(size: Size, path: &[Point]) -> Self {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut cells = vec![Cell::default(); size.area()];
        for (place, &square) in path
            .iter()
            .enumerate()
            .filter(|&(_, &square)| size.contains(square))
        {
            match runs.last_mut() {
                Some(run) if run.end == place => run.end += 1,
                _ => runs.push(place..place + 1),
            }
            cells[index_of(size, square)] = Cell {
                run: runs.len() as u32 - 1,
                place: place as i32,
            };
        }
        Self {
            size,
            path: path.to_vec(),
            runs,
            cells,
        }
    }

    pub fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    pub fn squares(&self, run: usize) -> &[Point] {
        &self.path[self.runs[run].clone()]
    }

    pub fn cell(&self, square: Point) -> Cell {
        self.cells[index_of(self.size, square)]
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[Cell] {
        &self.cells[y * self.size.cols..][..self.size.cols]
    }

    /// Returns the move, as (from, to), with which the tour leaves this tile (a small part of the
    /// board) after the stretch of squares numbered `run`. If `backwards`, the tour is followed in
    /// reverse. Returns `None` if the tour ends with that stretch.
    pub fn way_out(&self, run: usize, backwards: bool) -> Option<(Point, Point)> {
        let Range { start, end } = self.runs[run];
        let (from, to) = if backwards {
            (start, start.checked_sub(1)?)
        } else {
            (end - 1, end)
        };
        Some((self.path[from], *self.path.get(to)?))
    }

    /// For a jump into the tile, returns the run that the knight enters, and whether it follows
    /// that run backwards.
    pub fn way_in(&self, from: Point, to: Point) -> (usize, bool) {
        let cell = self.cell(to);
        (
            cell.run as usize,
            self.path.get(cell.place as usize + 1) == Some(&from),
        )
    }
}
