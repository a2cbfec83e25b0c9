//! The searches that are run through a class.
//!
//! Each is the handout's backtracking search, recorded as a list of steps. A class that answers every
//! step rightly leads the search along exactly these steps, so its answers can be collected in one
//! run and compared afterwards. A known tour decides which move is tried first. The search then goes
//! on past that tour, so that it takes moves back and tries others.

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
    /// The square that the move leaves. The start has none.
    pub from: Option<Point>,
    /// The square that is tested, marked or cleared.
    pub to: Point,
    /// The visit number that `to` gets, would get or loses.
    pub number: i32,
    /// What `to` holds after the step, or `None` if it is off the board.
    pub holds: Option<u32>,
    /// How many squares are visited after the step.
    pub visited: usize,
    /// Whether the knight then has no legal move.
    pub is_stuck: bool,
    /// Whether the knight is then a knight's move from the start.
    pub is_beside_start: bool,
}

pub struct RecordedSearch {
    pub size: Size,
    pub start: Point,
    pub steps: Vec<RecordedStep>,
}

/// A few moves and undos, which show what a method is for.
pub static SHORT: LazyLock<RecordedSearch> = LazyLock::new(|| {
    let mut recorder = Recorder::new(5, 6, Point::new(1, 0), 8);
    (recorder.tour, recorder.most_depth) = (Vec::new(), 4);
    recorder.record()
});

/// Whole tours, which show whether a method is right. The first two boards are rectangular.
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

/// The short search, and then the long ones.
pub fn all() -> impl Iterator<Item = &'static RecordedSearch> {
    [&*SHORT].into_iter().chain(&*LONG)
}

impl RecordedSearch {
    /// The true board after these steps.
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
        // One tour is a circuit, so that a test for a circuit is not taken for one that is never true.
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
