//! Builds a tour of any board, in time that is linear in its area.
//!
//! First, a search finds a tour of a small rectangle around the start, called the *core*. The rest
//! of the board is cut into tiles. Each tile gets an *ear*: a path over all its squares that
//! replaces one move of the neighbouring tile. Ears are added to the left and right of the core,
//! and then above and below every tile in that row.

mod core;
mod ear;
mod search;
mod side;

use self::core::{Core, Span};
use self::side::Side;
use crate::tour::{Grid, Shape};
use crate::{NoTour, Point, Size, Tour, circuit_exists, tour_exists};

/// The most squares that a board to be solved may have.
pub const MAX_AREA: usize = 100_000_000;

/// Why [`solve`] or [`solve_circuit`] gave no tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The board has no tour from that start.
    #[error(transparent)]
    NoTour(#[from] NoTour),
    /// The board has more than [`MAX_AREA`] squares.
    #[error("{0} is too large: the limit is {limit} million squares", limit = MAX_AREA / 1_000_000)]
    TooLarge(Size),
}

/// A tour from `start`. The same arguments always give the same tour, which is a circuit if the
/// board has one.
pub fn solve(size: Size, start: Point) -> Result<Tour, SolveError> {
    if size.area() > MAX_AREA {
        return Err(SolveError::TooLarge(size));
    }
    tour_exists(size, start)?;
    Ok(grow(size, start, &Core::find(size, start)))
}

/// A circuit, numbered from `start`.
///
/// ```
/// use knights_tour::{Point, Size, solve_circuit};
///
/// let circuit = solve_circuit(Size { rows: 3, cols: 10 }, Point::new(0, 0))?;
/// let last = circuit.squares().last();
/// assert!(last == Some(Point::new(1, 2)) || last == Some(Point::new(2, 1)));
/// # Ok::<(), knights_tour::SolveError>(())
/// ```
pub fn solve_circuit(size: Size, start: Point) -> Result<Tour, SolveError> {
    if size.area() <= MAX_AREA {
        circuit_exists(size)?;
    }
    solve(size, start)
}

/// Everything that the path through a tile depends on.
#[derive(Clone, Copy, PartialEq)]
struct TileKind {
    size: Size,
    /// The direction in which this tile extends the tour, or `None` for the first tile.
    heading: Option<Side>,
    /// The sides of this tile to which further tiles are attached.
    ears: [Option<Side>; 4],
}

/// One column, or one row, of tiles.
#[derive(Clone, Copy)]
struct Band {
    thickness: usize,
    /// The side of the first tile (the core) on which this band is, or `None` if it contains that
    /// tile.
    heading: Option<Side>,
    /// The sides on which there is a band further from the core.
    beyond: [Option<Side>; 2],
}

fn grow(size: Size, start: Point, core: &Core) -> Tour {
    let grid = Grid {
        xs: core.across.lines(size.rows),
        ys: core.up.lines(size.cols),
    };
    let mut kinds = Vec::new();
    let mut layout = Vec::new();
    for row in bands(&grid.ys, core.up, [Side::Down, Side::Up]) {
        for column in bands(&grid.xs, core.across, [Side::Left, Side::Right]) {
            let [left, right] = if row.heading.is_none() {
                column.beyond
            } else {
                [None; 2]
            };
            let kind = TileKind {
                size: Size {
                    rows: row.thickness,
                    cols: column.thickness,
                },
                heading: row.heading.or(column.heading),
                ears: [left, right, row.beyond[0], row.beyond[1]],
            };
            // There are a few dozen kinds of tile at most, and the matching kind is nearly always a
            // recent one, so search from the end.
            let index = kinds
                .iter()
                .rposition(|&known| known == kind)
                .unwrap_or_else(|| {
                    kinds.push(kind);
                    kinds.len() - 1
                });
            layout.push(index as u32);
        }
    }
    let shapes = kinds.iter().map(|kind| kind.shape(core)).collect();
    Tour::from_tiles(size, start, grid, shapes, &layout)
}

fn bands(lines: &[i32], core: Span, [low, high]: [Side; 2]) -> impl Iterator<Item = Band> {
    lines.windows(2).map(move |pair| {
        let (from, to) = (pair[0] as usize, pair[1] as usize);
        let heading = (from != core.before).then_some(if from < core.before { low } else { high });
        let more_below = from > 0 && heading != Some(high);
        let more_above = to < core.total() && heading != Some(low);
        Band {
            thickness: to - from,
            heading,
            beyond: [more_below.then_some(low), more_above.then_some(high)],
        }
    })
}

impl TileKind {
    fn shape(&self, core: &Core) -> Shape {
        let mut path = match self.heading {
            Some(heading) => ear::path(self.size, heading),
            None => core.path.clone(),
        };
        for side in self.ears.into_iter().flatten() {
            for joint in ear::joints(self.size, side) {
                ear::splice(&mut path, &joint);
            }
        }
        Shape::new(self.size, &path)
    }
}
