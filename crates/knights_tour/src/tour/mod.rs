//! Stores a finished tour as a grid of rectangular tiles, so that a huge board needs no list of its
//! squares. Tiles of the same kind share one path, called a shape.
//!
//! The knight may enter a tile several times, and each stay in a tile is called a *run*. Within a
//! run, a square's visit number is its position in the shape's path plus a constant. Storing that
//! one constant for each run describes the whole tour.

mod shape;

use std::{fmt, iter};

pub(crate) use shape::Shape;
use tourboard::MOVES;

use crate::squares::index_of;
use crate::{MAX_AREA, Point, Size};

/// A knight's tour of a board.
#[derive(Clone)]
pub struct Tour {
    size: Size,
    start: Point,
    grid: Grid,
    shapes: Vec<Shape>,
    /// The tiles, from left to right and from the bottom up.
    tiles: Vec<Tile>,
    /// For each run, the constant to add to a square's position in its tile's path to get its visit
    /// number. If the knight follows the run backwards, the sum is the negative of the visit
    /// number.
    shifts: Vec<i32>,
}

/// The lines that cut a board into tiles. Each list starts at 0 and ends at the board's edge.
#[derive(Clone)]
pub(crate) struct Grid {
    pub xs: Vec<i32>,
    pub ys: Vec<i32>,
}

#[derive(Clone, Copy)]
struct Tile {
    shape: u32,
    /// The index in `shifts` of this tile's first run.
    first_run: u32,
}

/// The position of a tile in the grid.
#[derive(Clone, Copy)]
struct Slot {
    column: usize,
    row: usize,
}

/// One run of one tile, with the direction in which the knight follows it.
#[derive(Clone, Copy)]
struct Leg {
    slot: Slot,
    run: usize,
    backwards: bool,
}

impl Tour {
    /// The tour that visits `squares` in order, or `None` if that is no tour of the board.
    ///
    /// ```
    /// use knights_tour::{Point, Size, Tour};
    ///
    /// let path = [Point::new(0, 0)];
    /// assert!(Tour::from_squares(Size { rows: 1, cols: 1 }, &path).is_some());
    /// assert!(Tour::from_squares(Size { rows: 3, cols: 4 }, &path).is_none());
    /// ```
    pub fn from_squares(size: Size, squares: &[Point]) -> Option<Self> {
        let &start = squares.first()?;
        if squares.len() != size.area() || squares.len() > MAX_AREA {
            return None;
        }
        let mut seen = vec![false; size.area()];
        let is_new = |&square: &Point| {
            size.contains(square) && !std::mem::replace(&mut seen[index_of(size, square)], true)
        };
        let is_tour = squares.iter().all(is_new)
            && squares
                .windows(2)
                .all(|pair| MOVES.contains(&(pair[1] - pair[0])));
        let grid = Grid {
            xs: vec![0, size.cols as i32],
            ys: vec![0, size.rows as i32],
        };
        is_tour.then(|| Self::from_tiles(size, start, grid, vec![Shape::new(size, squares)], &[0]))
    }

    /// Builds a tour from its tiles, by following the knight through them once to find each run's
    /// constant. `layout` gives each tile's index in `shapes`.
    pub(crate) fn from_tiles(
        size: Size,
        start: Point,
        grid: Grid,
        shapes: Vec<Shape>,
        layout: &[u32],
    ) -> Self {
        let mut runs = 0;
        let mut tiles = Vec::with_capacity(layout.len());
        for &shape in layout {
            tiles.push(Tile {
                shape,
                first_run: runs as u32,
            });
            runs += shapes[shape as usize].runs().len();
        }
        let mut tour = Self {
            size,
            start,
            grid,
            shapes,
            tiles,
            shifts: Vec::new(),
        };

        let mut shifts = vec![0; runs];
        let mut next_number = 1;
        for leg in tour.legs() {
            let places = &tour.shape(leg.slot).runs()[leg.run];
            let (first, last) = (places.start as i32, places.end as i32 - 1);
            let shift = if leg.backwards {
                -next_number - last
            } else {
                next_number - first
            };
            shifts[tour.tile(leg.slot).first_run as usize + leg.run] = shift;
            next_number += places.len() as i32;
        }
        tour.shifts = shifts;
        tour
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the number of the knight's visit to `square`, which is 1 for the start. Returns
    /// `None` for a square off the board.
    pub fn visit_number(&self, square: Point) -> Option<u32> {
        self.size.contains(square).then(|| {
            let slot = self.grid.slot_of(square);
            let cell = self.shape(slot).cell(square - self.grid.corner(slot));
            cell.visit_number(&self.shifts[self.tile(slot).first_run as usize..])
        })
    }

    /// Every square, in the order of the knight's visits.
    pub fn squares(&self) -> impl Iterator<Item = Point> {
        self.legs().flat_map(|leg| {
            let corner = self.grid.corner(leg.slot);
            let squares = self.shape(leg.slot).squares(leg.run);
            let last = squares.len() - 1;
            (0..squares.len())
                .map(move |step| corner + squares[if leg.backwards { last - step } else { step }])
        })
    }

    /// The visit numbers as a board is printed: the top row first, and each row from left to right.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        let bands = self
            .tiles
            .chunks(self.grid.xs.len() - 1)
            .zip(self.grid.ys.windows(2));
        bands.rev().flat_map(move |(tiles, edges)| {
            let height = (edges[1] - edges[0]) as usize;
            (0..height).rev().map(move |y| {
                tiles
                    .iter()
                    .flat_map(move |&tile| self.row_of_tile(tile, y))
            })
        })
    }

    #[inline]
    fn row_of_tile(&self, tile: Tile, y: usize) -> impl Iterator<Item = u32> {
        let shifts = &self.shifts[tile.first_run as usize..];
        self.shapes[tile.shape as usize]
            .row(y)
            .iter()
            .map(|cell| cell.visit_number(shifts))
    }

    fn legs(&self) -> impl Iterator<Item = Leg> {
        let first = Leg {
            slot: self.grid.slot_of(self.start),
            run: 0,
            backwards: false,
        };
        iter::successors(Some(first), |&leg| self.leg_after(leg))
    }

    fn leg_after(&self, leg: Leg) -> Option<Leg> {
        let (from, to) = self.shape(leg.slot).way_out(leg.run, leg.backwards)?;
        let (from, to) = (
            self.grid.corner(leg.slot) + from,
            self.grid.corner(leg.slot) + to,
        );
        let slot = self.grid.slot_beside(leg.slot, to);
        let corner = self.grid.corner(slot);
        let (run, backwards) = self.shape(slot).way_in(from - corner, to - corner);
        Some(Leg {
            slot,
            run,
            backwards,
        })
    }

    fn tile(&self, slot: Slot) -> Tile {
        self.tiles[slot.row * (self.grid.xs.len() - 1) + slot.column]
    }

    fn shape(&self, slot: Slot) -> &Shape {
        &self.shapes[self.tile(slot).shape as usize]
    }
}

impl fmt::Debug for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tour")
            .field("size", &self.size)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}

impl Grid {
    /// Returns the bottom left square of a tile.
    fn corner(&self, slot: Slot) -> Point {
        Point::new(self.xs[slot.column], self.ys[slot.row])
    }

    fn slot_of(&self, square: Point) -> Slot {
        let band = |lines: &[i32], at| lines.partition_point(|&line| line <= at) - 1;
        Slot {
            column: band(&self.xs, square.x),
            row: band(&self.ys, square.y),
        }
    }

    /// Finds the tile that contains `square` in constant time. The square must be in `slot` or in a
    /// tile next to it.
    fn slot_beside(&self, slot: Slot, square: Point) -> Slot {
        let band = |lines: &[i32], near: usize, at| {
            near + usize::from(at >= lines[near + 1]) - usize::from(at < lines[near])
        };
        Slot {
            column: band(&self.xs, slot.column, square.x),
            row: band(&self.ys, slot.row, square.y),
        }
    }
}
