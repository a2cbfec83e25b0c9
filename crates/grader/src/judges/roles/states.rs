//! The boards on which every method is tried, and what it is given there.

use std::rc::Rc;

use tourboard::{MAX_SIDE, Point, Size, TourBoard};

use super::convention::Convention;
use super::harness::{Call, End, Seen};
use super::signature::Signature;
use super::sizing::SMALL;

const OBLONGS: [Size; 2] = [Size { rows: 5, cols: 6 }, Size { rows: 6, cols: 5 }];
const LARGEST: Size = Size {
    rows: MAX_SIDE,
    cols: MAX_SIDE,
};
/// How far along the small tour the board is from which detours are taken.
pub const BEFORE_DETOUR: usize = 3;

/// A board, and a walk on it. The walk's pairs are passed as they are, whatever they mean to the
/// class.
#[derive(Clone)]
pub struct SetupPlan {
    pub size: Size,
    pub walk: Vec<Point>,
}

pub struct State {
    pub plan: SetupPlan,
    pub base: Rc<[Call]>,
    pub seen: Seen,
    /// Whether its squares were numbered directly, so that a count or a position is out of step.
    pub is_forced: bool,
}

/// A state as the rules see it.
pub struct ExpectedBoard {
    pub board: TourBoard,
    pub path: Vec<Point>,
}

pub fn small_tour() -> Vec<Point> {
    tour(SMALL, Point::new(0, 0))
}

/// A circuit, where the board has one.
fn tour(size: Size, start: Point) -> Vec<Point> {
    let tour =
        knights_tour::solve_circuit(size, start).or_else(|_| knights_tour::solve(size, start));
    tour.expect("these boards have tours").squares().collect()
}

/// One move short of it, a loop that misses the last row or column takes the board for full.
fn tour_to_far_corner(size: Size) -> Vec<Point> {
    let corner = Point::new(size.cols as i32 - 1, size.rows as i32 - 1);
    tour(size, corner).into_iter().rev().collect()
}

/// The shortest first, so that a slip is shown by as few calls as will do.
pub fn plans() -> Vec<SetupPlan> {
    let mut plans = Vec::new();
    let mut add = |size: Size, walk: &[Point]| {
        plans.push(SetupPlan {
            size,
            walk: walk.to_vec(),
        })
    };
    let small = small_tour();
    for length in [0, 1, 2, BEFORE_DETOUR, 24, 25] {
        add(SMALL, &small[..length]);
    }
    add(SMALL, &Vec::from_iter(small.iter().copied().rev().take(24)));
    add(SMALL, &tour_to_far_corner(SMALL)[..24]);
    let into_a_corner = [(1, 2), (3, 3), (2, 1), (0, 0)];
    add(SMALL, &into_a_corner.map(|(x, y)| Point::new(x, y)));
    for size in OBLONGS {
        // From these two, some move goes just over each edge.
        for walk in [&[][..], &[Point::new(1, 1)], &[Point::new(4, 4)]] {
            add(size, walk);
        }
        // It is not yet known which of a pair is the row, so one of these will not fit.
        for walk in OBLONGS.map(tour_to_far_corner) {
            for length in [5, 29, 30] {
                add(size, &walk[..length]);
            }
        }
    }
    add(LARGEST, &[]);
    add(LARGEST, &[Point::new(14, 11), Point::new(13, 13)]);
    plans.sort_by_key(|plan| plan.walk.len());
    plans
}

impl SetupPlan {
    /// Every call of a method that is worth making here.
    pub fn calls(&self, method: usize, signature: Signature) -> Vec<Call> {
        let knight = self.walk.last().copied().unwrap_or(Point::new(2, 2));
        let (visits, area) = (self.walk.len() as i32, self.size.area() as i32);
        let mut all: Vec<([Point; 2], i32)> = Vec::new();
        if signature.pairs > 0 {
            all.extend(self.pairs().map(|pair| ([knight, pair], visits + 1)));
        }
        if signature.number_at.is_some() && signature.pairs < 2 {
            all.extend(
                (0..8)
                    .chain([visits, area - 1, area])
                    .map(|number| ([knight; 2], number)),
            );
        }
        if let ([.., before, _], 2) = (&self.walk[..], signature.pairs) {
            all.extend([knight, knight - *before].map(|second| ([*before, second], visits)));
        }
        if all.is_empty() {
            all.push(([knight; 2], 0));
        }
        all.into_iter()
            .map(|(pairs, number)| Call::new(method, &signature.arguments(pairs, number)))
            .collect()
    }

    /// Every square and every offset, and what lies just beyond them.
    fn pairs(&self) -> impl Iterator<Item = Point> {
        let numbers: &[i32] = if self.size == LARGEST {
            &[0, 1, 2, 11, 12, 13, 14, 15, 16, -1, -2]
        } else {
            &[0, 1, 2, 3, 4, 5, 6, -1, -2]
        };
        numbers
            .iter()
            .flat_map(|&y| numbers.iter().map(move |&x| Point::new(x, y)))
    }
}

impl State {
    /// There is none unless the board came out as it was meant to, under this convention.
    pub fn expected_board(&self, convention: Convention) -> Option<ExpectedBoard> {
        let SetupPlan { size, walk } = &self.plan;
        let is_made = self.seen.end == End::Returned
            && [self.seen.rows, self.seen.cols] == [size.rows as i64, size.cols as i64];
        // A class may keep a border of -1 around its squares.
        let cells = self
            .seen
            .cells
            .iter()
            .map(|cell| (cell.value, convention.square(cell.place, *size)));
        let mut visits =
            Vec::from_iter(cells.filter(|&(value, square)| value > 0 || size.contains(square)));
        visits.sort();
        let mut board = TourBoard::new(*size).ok().filter(|_| is_made)?;
        for &(number, square) in &visits {
            let is_legal = match board.position() {
                Some(knight) => board.make_move(square - knight).is_ok(),
                None => board.place(square).is_ok(),
            };
            if !is_legal || board.visited() as i64 != number {
                return None;
            }
        }
        let path: Vec<Point> = visits.into_iter().map(|(_, square)| square).collect();
        (path.len() == walk.len()).then_some(ExpectedBoard { board, path })
    }
}
