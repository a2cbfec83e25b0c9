//! Searches one small tile for a path over all its squares. The search backtracks, tries moves in
//! the order of Warnsdorff's rule, and restarts with other tie-breaks if it takes too long.

use tourboard::MOVES;

use crate::squares::{index_of, neighbours};
use crate::{Point, Size};

const ATTEMPTS: u64 = 100;
/// The step limit of one attempt, for each square of the tile. Backtracking out of an early mistake
/// takes very long, so many short attempts are quicker than one long attempt.
const STEPS_FOR_EACH_SQUARE: usize = 6;

/// The requirements for a path over every square of a tile.
pub struct Puzzle<'a> {
    pub size: Size,
    pub start: Point,
    pub end: Option<Point>,
    /// Moves that the path must make, in either direction. No two of these moves share a square.
    pub required: &'a [[Point; 2]],
}

impl Puzzle<'_> {
    /// Returns a path that meets the requirements, or `None` if none was found within the step
    /// limits. The result is the same on every call.
    pub fn solve(&self) -> Option<Vec<Point>> {
        let index = |square| index_of(self.size, square);
        let mut search = Search {
            squares: self.squares(),
            path: Vec::new(),
            attempt: 0,
            steps_left: 0,
        };
        for attempt in 0..ATTEMPTS {
            search.attempt = attempt;
            search.steps_left = STEPS_FOR_EACH_SQUARE * self.size.area();
            if search.visit(index(self.start), self.end.map(index)) {
                return Some(
                    search
                        .path
                        .iter()
                        .map(|&square| search.squares[square].point)
                        .collect(),
                );
            }
            if search.steps_left > 0 {
                break;
            }
        }
        None
    }

    fn squares(&self) -> Vec<Square> {
        let size = self.size;
        let is_inner = |side, at| side == 4 && matches!(at, 1 | 2);
        let square = |point: Point| {
            let neighbours: Options = neighbours(size, point).collect();
            let is_inner = is_inner(size.rows, point.y) || is_inner(size.cols, point.x);
            Square {
                point,
                neighbours,
                access: neighbours.len,
                visited: false,
                partner: None,
                is_inner,
            }
        };
        let mut squares: Vec<_> = size.squares().map(square).collect();
        for pair in self.required {
            let [one, other] = pair.map(|point| index_of(size, point));
            squares[one].partner = Some(other);
            squares[other].partner = Some(one);
        }
        squares
    }
}

struct Square {
    point: Point,
    neighbours: Options,
    /// How many of the neighbours are unvisited.
    access: usize,
    visited: bool,
    /// The square that must come just before or just after this one.
    partner: Option<usize>,
    /// Whether the square is in one of the two middle lines of a tile that is 4 squares wide.
    is_inner: bool,
}

struct Search {
    squares: Vec<Square>,
    path: Vec<usize>,
    attempt: u64,
    steps_left: usize,
}

impl Search {
    /// Adds the square `at` to the path and tries to finish the path, on the square `end` if that
    /// is given. Returns `false` and restores the path if that fails.
    fn visit(&mut self, at: usize, end: Option<usize>) -> bool {
        if self.steps_left == 0 {
            return false;
        }
        self.steps_left -= 1;
        let required_next = self.squares[at]
            .partner
            .filter(|partner| self.path.last() != Some(partner));
        self.path.push(at);
        self.set_visited(at, true);
        let finished = if self.path.len() == self.squares.len() {
            required_next.is_none()
        } else {
            self.try_each_move(at, required_next, end)
        };
        if !finished {
            self.set_visited(at, false);
            self.path.pop();
        }
        finished
    }

    fn try_each_move(
        &mut self,
        at: usize,
        required_next: Option<usize>,
        end: Option<usize>,
    ) -> bool {
        let mut options: Options = self.squares[at]
            .neighbours
            .iter()
            .filter(|&to| !self.squares[to].visited)
            .collect();
        let is_last_move = self.path.len() + 1 == self.squares.len();
        if !is_last_move && options.iter().any(|to| self.squares[to].access == 0) {
            return false;
        }
        options.items[..options.len]
            .sort_unstable_by_key(|&to| (self.squares[to].access, self.tie_break(to)));
        for to in options.iter() {
            if required_next.is_some_and(|required_next| required_next != to)
                || (end == Some(to) && !is_last_move)
                || !self.alternates_correctly(at, to)
            {
                continue;
            }
            // A skipped square with only one free neighbour must become the last square of the
            // path. A path has only one last square, so two such squares rule out this move.
            let passed_over = options
                .iter()
                .filter(|&other| other != to && Some(other) != end);
            let mut ends = passed_over
                .filter(|&other| self.squares[other].access == 1)
                .chain(end);
            let (end, second_end) = (ends.next(), ends.next());
            if second_end.is_none() && self.visit(to, end) {
                return true;
            }
        }
        false
    }

    /// Returns whether a move is possible in a tour of a tile that is 4 squares wide. Such a tour
    /// alternates between outer and inner lines, except for one inner-to-inner move half way
    /// through.
    fn alternates_correctly(&self, from: usize, to: usize) -> bool {
        !(self.squares[from].is_inner && self.squares[to].is_inner)
            || self.path.len() * 2 == self.squares.len()
    }

    /// Returns a pseudo-random key for breaking ties. The key differs between attempts, and is the
    /// same on every machine.
    fn tie_break(&self, square: usize) -> u64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.attempt << 16 | square as u64).wrapping_mul(GOLDEN_RATIO);
        (mixed ^ mixed >> 32).wrapping_mul(GOLDEN_RATIO)
    }

    fn set_visited(&mut self, at: usize, visited: bool) {
        self.squares[at].visited = visited;
        for neighbour in self.squares[at].neighbours.iter() {
            let access = &mut self.squares[neighbour].access;
            *access = if visited { *access - 1 } else { *access + 1 };
        }
    }
}

/// A list of up to eight squares that needs no allocation.
#[derive(Clone, Copy, Default)]
struct Options {
    items: [usize; MOVES.len()],
    len: usize,
}

impl Options {
    fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.len).map(move |index| self.items[index])
    }
}

impl FromIterator<usize> for Options {
    fn from_iter<I: IntoIterator<Item = usize>>(squares: I) -> Self {
        let mut options = Self::default();
        for square in squares {
            options.items[options.len] = square;
            options.len += 1;
        }
        options
    }
}
