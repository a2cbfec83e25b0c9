//! Records the searches that are replayed on a student's class. Each is the handout's backtracking
//! search, run on a model board and stored as a list of steps.
//!
//! A correct class would lead the search through exactly these steps, so the judge can make all of
//! the calls in one run and check the answers afterwards. In the long searches, a known tour
//! decides which move is tried first. The search then continues past that tour, so that it also
//! undoes moves and tries others.

use std::sync::LazyLock;

use tourboard::{MOVES, Point, Size, TourBoard};

use crate::transcript::is_knights_move;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepAction {
    /// Asks whether the knight may go to a square.
    Test,
    Mark,
    Undo,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordedStep {
    pub action: StepAction,
    /// The square that the knight moves from, or `None` for the step that marks the starting
    /// square.
    pub from: Option<Point>,
    /// The square that is tested, marked or cleared.
    pub to: Point,
    /// The visit number that `to` gets (in a mark), would get (in a test) or loses (in an undo).
    pub number: i32,
    /// The number on `to` after the step (0 if it is unvisited), or `None` if `to` is off the
    /// board.
    pub holds: Option<u32>,
    /// The number of visited squares after the step.
    pub visited: usize,
    /// Whether the knight has no legal move after the step.
    pub is_stuck: bool,
    /// Whether the knight is one move away from the starting square after the step.
    pub is_beside_start: bool,
}

pub struct RecordedSearch {
    pub size: Size,
    pub start: Point,
    pub steps: Vec<RecordedStep>,
}

/// A search with only a few moves and undos. It is used to find out which role a method has.
pub static SHORT: LazyLock<RecordedSearch> = LazyLock::new(|| {
    let mut recorder = Recorder::new(5, 6, Point::new(1, 0), 8);
    (recorder.tour, recorder.most_depth) = (Vec::new(), 4);
    recorder.record()
});

/// Searches that each include a whole tour. They are used to check that a method is correct. Other
/// modules rely on the first two boards being rectangular.
pub static LONG: LazyLock<[RecordedSearch; 6]> = LazyLock::new(|| {
    [
        (5, 6, Point::new(2, 1), 50),
        (6, 5, Point::new(4, 5), 50),
        (5, 5, Point::new(0, 0), 40),
        (3, 4, Point::new(0, 0), 30),
        (4, 3, Point::new(2, 3), 30),
        (15, 15, Point::new(14, 14), 227),
    ]
    .map(|(rows, cols, start, marks)| Recorder::new(rows, cols, start, marks).record())
});

/// Returns the short search, followed by the long searches.
pub fn all() -> impl Iterator<Item = &'static RecordedSearch> {
    [&*SHORT].into_iter().chain(&*LONG)
}

impl RecordedSearch {
    /// Returns the correct board after these steps.
    pub fn board_after(&self, steps: &[RecordedStep]) -> TourBoard {
        let mut board = TourBoard::new(self.size).expect("the size is within the limit");
        for step in steps {
            match (step.action, step.from) {
                (StepAction::Test, _) => {}
                (StepAction::Undo, _) => drop(board.undo()),
                (StepAction::Mark, None) => {
                    board.place(step.to).expect("the start is on the board")
                }
                (StepAction::Mark, Some(from)) => drop(board.make_move(step.to - from)),
            }
        }
        board
    }
}

struct Recorder {
    board: TourBoard,
    search: RecordedSearch,
    /// The tour whose moves are tried first.
    tour: Vec<Point>,
    marks_left: usize,
    most_depth: usize,
}

impl Recorder {
    fn new(rows: usize, cols: usize, start: Point, marks: usize) -> Self {
        let size = Size { rows, cols };
        // Prefer a circuit, so that at least one tour is closed. Otherwise a method that tests for
        // a circuit would always return false, and would look like a broken method.
        let tour =
            knights_tour::solve_circuit(size, start).or_else(|_| knights_tour::solve(size, start));
        Self {
            board: TourBoard::new(size).expect("the size is within the limit"),
            search: RecordedSearch {
                size,
                start,
                steps: Vec::new(),
            },
            tour: tour.expect("each start has a tour").squares().collect(),
            marks_left: marks,
            most_depth: usize::MAX,
        }
    }

    fn record(mut self) -> RecordedSearch {
        let start = self.search.start;
        self.board.place(start).expect("the start is on the board");
        self.add(StepAction::Mark, None, start);
        self.explore(start);
        self.search
    }

    fn explore(&mut self, from: Point) {
        let depth = self.board.visited();
        for step in MOVES {
            self.add(StepAction::Test, Some(from), from + step);
        }
        let mut moves = MOVES;
        moves.sort_by_key(|&step| self.tour.get(depth) != Some(&(from + step)));
        for step in moves {
            if self.marks_left == 0
                || depth == self.most_depth
                || self.board.make_move(step).is_err()
            {
                continue;
            }
            self.marks_left -= 1;
            self.add(StepAction::Mark, Some(from), from + step);
            self.explore(from + step);
            if self.marks_left > 0 {
                self.board.undo();
                self.add(StepAction::Undo, Some(from), from + step);
            }
        }
    }

    fn add(&mut self, action: StepAction, from: Option<Point>, to: Point) {
        let (board, start) = (&self.board, self.search.start);
        self.search.steps.push(RecordedStep {
            action,
            from,
            to,
            number: board.visited() as i32 + i32::from(action != StepAction::Mark),
            holds: board.visit_number(to),
            visited: board.visited(),
            is_stuck: board.is_stuck(),
            is_beside_start: board
                .position()
                .is_some_and(|at| is_knights_move(at, start)),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_long_search_finds_a_tour_and_then_backtracks() {
        for search in &*LONG {
            let first_undo = search
                .steps
                .iter()
                .position(|step| step.action == StepAction::Undo);
            assert!(
                search
                    .board_after(&search.steps[..first_undo.unwrap()])
                    .is_complete()
            );
        }
    }
}
