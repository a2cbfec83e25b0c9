//! Tells a search that follows a rule of thumb, and never takes a move back, from its tours.

use std::collections::HashSet;

use tourboard::{MOVES, Point, Size};

use super::puzzle::Puzzle;
use crate::transcript::{Board, Visit};

/// Above this, there are too many ways of breaking ties to try them all.
const LARGEST_EXPLORED: usize = 36;

/// How a greedy search chooses its next square.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Warnsdorff's.
    FewestFreeExits,
    FewestExitsOnAnEmptyBoard,
    FarthestFromTheCentre,
}

/// A move that Warnsdorff's rule would not have made.
pub struct Lapse {
    pub taken: Visit,
    pub exits: usize,
    pub better: Point,
    pub fewest_exits: usize,
}

impl Rule {
    pub const ALL: [Self; 3] = [
        Self::FewestFreeExits,
        Self::FewestExitsOnAnEmptyBoard,
        Self::FarthestFromTheCentre,
    ];

    /// Whether every step of a tour is one that the rule picks.
    pub fn made(self, tour: &Board) -> bool {
        let mut visited = HashSet::new();
        tour.visits().windows(2).all(|pair| {
            visited.insert(pair[0].square);
            self.picks(pair[0].square, tour.size(), &visited)
                .contains(&pair[1].square)
        })
    }

    /// Some programs leave a square with no way on until last, which is still the rule.
    pub fn first_lapse(path: &[Visit], size: Size) -> Option<Lapse> {
        let mut visited = HashSet::new();
        path.array_windows().find_map(|&[from, taken]| {
            visited.insert(from.square);
            let ways_on = |square| exits(square, size, &visited).count();
            let open = exits(from.square, size, &visited).filter(|&square| ways_on(square) > 0);
            let better = open.min_by_key(|&square| ways_on(square))?;
            let lapse = Lapse {
                taken,
                exits: ways_on(taken.square),
                better,
                fewest_exits: ways_on(better),
            };
            (lapse.exits > lapse.fewest_exits).then_some(lapse)
        })
    }

    /// Whether some way of breaking ties leads the rule into a dead end.
    pub fn can_fail(self, Puzzle { size, start }: Puzzle) -> bool {
        size.area() > LARGEST_EXPLORED || self.can_fail_from(start, size, &mut HashSet::new())
    }

    fn can_fail_from(self, square: Point, size: Size, visited: &mut HashSet<Point>) -> bool {
        visited.insert(square);
        let picks = self.picks(square, size, visited);
        let is_stuck = picks.is_empty() && visited.len() < size.area();
        let fails = is_stuck
            || picks
                .iter()
                .any(|&next| self.can_fail_from(next, size, visited));
        visited.remove(&square);
        fails
    }

    fn picks(self, from: Point, size: Size, visited: &HashSet<Point>) -> Vec<Point> {
        let mut squares: Vec<Point> = exits(from, size, visited).collect();
        let best = squares
            .iter()
            .map(|&square| self.cost(square, size, visited))
            .min();
        squares.retain(|&square| Some(self.cost(square, size, visited)) == best);
        squares
    }

    fn cost(self, square: Point, size: Size, visited: &HashSet<Point>) -> i64 {
        match self {
            Self::FewestFreeExits => exits(square, size, visited).count() as i64,
            Self::FewestExitsOnAnEmptyBoard => exits(square, size, &HashSet::new()).count() as i64,
            Self::FarthestFromTheCentre => {
                let across = 2 * i64::from(square.x) + 1 - size.cols as i64;
                let up = 2 * i64::from(square.y) + 1 - size.rows as i64;
                -(across * across + up * up)
            }
        }
    }
}

fn exits(from: Point, size: Size, visited: &HashSet<Point>) -> impl Iterator<Item = Point> {
    let squares = MOVES.into_iter().map(move |step| from + step);
    squares.filter(move |square| size.contains(*square) && !visited.contains(square))
}
