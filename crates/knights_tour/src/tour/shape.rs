//! The knight's path through one kind of tile, in the tile's own coordinates.

use std::ops::Range;

use crate::squares::index_of;
use crate::{Point, Size};

/// What all tiles of one kind share.
#[derive(Clone)]
pub struct Shape {
    size: Size,
    /// Holds squares outside the tile wherever the knight leaves it or enters it.
    path: Vec<Point>,
    /// The indexes of each stretch of the path that stays inside the tile.
    runs: Vec<Range<usize>>,
    cells: Vec<Cell>,
}

/// Where one square comes in the path.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    run: u32,
    place: i32,
}

impl Cell {
    /// This square's visit number, in a tile whose runs have these shifts.
    #[inline]
    pub fn visit_number(self, shifts: &[i32]) -> u32 {
        (shifts[self.run as usize] + self.place).unsigned_abs()
    }
}

impl Shape {
    /// `path` holds every square of the tile once. Next to each end of a run is the outside square
    /// that it joins.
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

    /// The squares from which and to which the knight jumps after a run, or `None` if the tour ends
    /// there.
    pub fn way_out(&self, run: usize, backwards: bool) -> Option<(Point, Point)> {
        let Range { start, end } = self.runs[run];
        let (from, to) = if backwards {
            (start, start.checked_sub(1)?)
        } else {
            (end - 1, end)
        };
        Some((self.path[from], *self.path.get(to)?))
    }

    /// The run that a jump into the tile begins, and whether the knight then takes it backwards.
    pub fn way_in(&self, from: Point, to: Point) -> (usize, bool) {
        let cell = self.cell(to);
        (
            cell.run as usize,
            self.path.get(cell.place as usize + 1) == Some(&from),
        )
    }
}
