//! Counts tours and circuits by trying every path. The count never uses the rules in `existence`,
//! so the tests can use it to check those rules. A set of squares is stored as the bits of one
//! `u64`.

use std::collections::BTreeMap;
use std::iter;

use crate::squares::{index_of, neighbours};
use crate::{Point, Size};

/// The largest boards that may be counted. Each extra square about doubles the time, and these
/// limits keep the longest count, of 5x8, to half a minute.
const MOST_SQUARES_FOR_TOURS: usize = 40;
const MOST_SQUARES_FOR_CIRCUITS: usize = 42;
/// The work is split into one part for each way of making this many first moves. Progress is
/// reported after each part.
const OPENING_MOVES: usize = 3;

/// The error for a board that has too many paths to try them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{size} is too large to count by trying every path: choose a board of at most {limit} squares, \
     such as 6x6"
)]
pub struct TooLargeToCount {
    size: Size,
    limit: usize,
}

/// The number of tours from `start`, or from any square. A tour and its reverse count as two.
///
/// `progress` is called now and then with how many parts of the work are done, and how many there
/// are.
///
/// ```
/// use knights_tour::{Point, Size, count_tours};
///
/// let size = Size { rows: 5, cols: 5 };
/// assert_eq!(count_tours(size, Some(Point::new(0, 0)), |_, _| ()), Ok(304));
/// assert_eq!(count_tours(size, None, |_, _| ()), Ok(1728));
/// ```
pub fn count_tours(
    size: Size,
    start: Option<Point>,
    progress: impl FnMut(usize, usize),
) -> Result<u64, TooLargeToCount> {
    let board = Board::new(size, MOST_SQUARES_FOR_TOURS)?;
    // Two starts that are mirror images have the same number of tours, so only one of them is
    // searched.
    let mut images = BTreeMap::new();
    for square in size
        .squares()
        .filter(|&square| start.is_none_or(|start| start == square))
    {
        *images
            .entry(index_of(size, first_image(size, square)))
            .or_insert(0) += 1;
    }
    let paths = images.into_iter().map(|(at, weight)| {
        (
            Path {
                at,
                free: board.all & !(1 << at),
                ends: board.all,
            },
            weight,
        )
    });
    Ok(board.count(paths.collect(), progress))
}

/// The number of circuits. A circuit counts once, whichever way round and from whichever square it
/// is followed.
///
/// `progress` is as for [`count_tours`].
pub fn count_circuits(
    size: Size,
    progress: impl FnMut(usize, usize),
) -> Result<u64, TooLargeToCount> {
    let board = Board::new(size, MOST_SQUARES_FOR_CIRCUITS)?;
    // Every circuit uses both of the two moves at a corner. Counting only the paths that leave the
    // corner by the first move and return by the second counts each circuit once.
    let [first, last] = neighbours(size, Point::new(0, 0)).collect::<Vec<_>>()[..] else {
        return Ok(0);
    };
    let path = Path {
        at: first,
        free: board.all & !1 & !(1 << first),
        ends: 1 << last,
    };
    Ok(board.count(vec![(path, 1)], progress))
}

/// Returns one standard square for `square` and all of its reflections and rotations. For example,
/// all four corners give (0, 0).
fn first_image(size: Size, square: Point) -> Point {
    let x = square.x.min(size.cols as i32 - 1 - square.x);
    let y = square.y.min(size.rows as i32 - 1 - square.y);
    if size.rows == size.cols {
        Point::new(x.min(y), x.max(y))
    } else {
        Point::new(x, y)
    }
}

/// A set of squares, with one bit for each square.
type Squares = u64;

struct Board {
    all: Squares,
    neighbours: Vec<Squares>,
}

/// An unfinished path, reduced to what decides how it can continue.
#[derive(Clone, Copy)]
struct Path {
    at: usize,
    free: Squares,
    /// The squares on which the path may still end.
    ends: Squares,
}

impl Board {
    fn new(size: Size, limit: usize) -> Result<Self, TooLargeToCount> {
        if size.area().max(size.rows).max(size.cols) > limit {
            return Err(TooLargeToCount { size, limit });
        }
        let neighbours = size
            .squares()
            .map(|square| neighbours(size, square).map(|to| 1 << to).sum())
            .collect();
        Ok(Self {
            all: (1 << size.area()) - 1,
            neighbours,
        })
    }

    /// Counts the ways to finish each path, multiplies each count by the path's weight, and returns
    /// the sum.
    fn count(&self, mut paths: Vec<(Path, u64)>, mut progress: impl FnMut(usize, usize)) -> u64 {
        for _ in 0..OPENING_MOVES {
            if paths.iter().all(|(path, _)| path.free != 0) {
                let extend =
                    |(path, weight)| self.continuations(path).map(move |path| (path, weight));
                paths = paths.into_iter().flat_map(extend).collect();
            }
        }
        let mut total = 0;
        for (done, &(path, weight)) in (1..).zip(&paths) {
            total += weight * self.ways_to_finish(path);
            progress(done, paths.len());
        }
        total
    }

    fn ways_to_finish(&self, path: Path) -> u64 {
        if path.free == 0 {
            return 1;
        }
        self.continuations(path)
            .map(|path| self.ways_to_finish(path))
            .sum()
    }

    /// Returns the path after each legal next move. Skips a move that leaves no square on which the
    /// path could end.
    fn continuations(&self, path: Path) -> impl Iterator<Item = Path> {
        let options = self.neighbours[path.at] & path.free;
        let has_one_way_at_most = |&square: &usize| {
            let ways = self.neighbours[square] & path.free;
            ways & ways.wrapping_sub(1) == 0
        };
        let cornered: Squares = members(options)
            .filter(has_one_way_at_most)
            .map(|square| 1 << square)
            .sum();
        members(options).filter_map(move |at| {
            let free = path.free & !(1 << at);
            // A cornered square has at most one free neighbour. If this move skips it, the knight
            // can later enter it but not leave it, so the path must end there.
            let ends = match cornered & free {
                0 => path.ends,
                square if square.is_power_of_two() => path.ends & square,
                _ => 0,
            };
            let can_end = ends & if free == 0 { 1 << at } else { free } != 0;
            can_end.then_some(Path { at, free, ends })
        })
    }
}

fn members(mut squares: Squares) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (squares != 0).then(|| squares.trailing_zeros() as usize);
        squares &= squares.wrapping_sub(1);
        lowest
    })
}
