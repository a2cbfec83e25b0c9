//! Works out which puzzles a handout allows, and what their correct answers are. The `knights_tour`
//! crate decides whether a tour exists and counts the tours. This module also gives each test case
//! its name and label.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use knights_tour::{count_circuits, count_tours};
use tourboard::{Point, Size};

use super::puzzle::{Puzzle, TourTask};
use super::settings::{Prints, SizeInput, Start, TourJudge};
use crate::judges::cases::Case;

/// The most squares on a board whose tours are counted. A larger board takes `knights_tour` more
/// than a few seconds.
pub const MOST_COUNTED_SQUARES: usize = 36;

/// The board size, the start (or `None` for all starts), and whether only circuits are counted.
type TourCountKey = (Size, Option<Point>, bool);

/// A cache of the numbers of tours. Every student's answers are compared with the same few counts.
static COUNTS: Mutex<BTreeMap<TourCountKey, u64>> = Mutex::new(BTreeMap::new());

impl TourJudge {
    /// Returns every puzzle that the handout allows on a board of this size. If the program chooses
    /// its own start, a corner represents it, because a corner has a tour if any square has.
    pub fn puzzles_on(&self, size: Size) -> Vec<Puzzle> {
        let starts = match self.start {
            Start::Given => size.squares().collect(),
            Start::Fixed(start) => vec![start],
            Start::Any => vec![Point::new(0, 0)],
        };
        starts
            .into_iter()
            .map(|start| Puzzle { size, start })
            .collect()
    }

    /// Explains why the handout's input cannot describe this puzzle, or returns `None` if it can.
    pub fn cannot_set(&self, puzzle: Puzzle) -> Option<String> {
        let size = puzzle.size;
        match self.sides {
            SizeInput::One if size.rows != size.cols => Some(format!(
                "the program's input has only one number for the board size, so the board must be \
                 square, not {size}"
            )),
            SizeInput::Fixed(board) if board != size => Some(format!(
                "`board` is {board}, so a test case cannot use a {size} board"
            )),
            _ if self.start != Start::Given && self.puzzles_on(size) != [puzzle] => Some(format!(
                "the program's input has no starting square, so write `boards = [\"{size}\"]` \
                 instead of {puzzle}"
            )),
            _ => None,
        }
    }

    /// Whether the puzzle has a solution, so that "no tour" is the wrong answer. A walk always
    /// exists.
    pub fn is_solvable(&self, puzzle: Puzzle) -> bool {
        self.prints == Prints::Walk || puzzle.is_solvable(self.circuit)
    }

    /// Returns the true number of tours, or `None` if the board is too large to count. A tour and
    /// its reverse count as two, and so do the two directions of a circuit.
    pub fn count(&self, Puzzle { size, start }: Puzzle) -> Option<u64> {
        if size.area() > MOST_COUNTED_SQUARES {
            return None;
        }
        let start = Some(start).filter(|_| self.start != Start::Any);
        let mut known = COUNTS.lock().unwrap_or_else(PoisonError::into_inner);
        let count = match known.get(&(size, start, self.circuit)) {
            Some(&count) => count,
            None if self.circuit => 2 * count_circuits(size, |_, _| ()).ok()?,
            None => count_tours(size, start, |_, _| ()).ok()?,
        };
        known.insert((size, start, self.circuit), count);
        Some(count)
    }

    /// Returns the puzzle as it is written in messages, with the handout's names for squares: "5x6
    /// from (0, 2)".
    pub fn label(&self, puzzle: Puzzle) -> String {
        match self.start {
            Start::Any => puzzle.size.to_string(),
            _ => format!("{} from {}", puzzle.size, self.naming.name(puzzle.start)),
        }
    }

    pub fn case(&self, puzzle: Puzzle, task: TourTask) -> Case<TourTask> {
        let name = if self.start == Start::Any {
            puzzle.size.to_string()
        } else {
            puzzle.to_string()
        };
        Case {
            label: Some(self.label(puzzle)),
            ..Case::new(name, task)
        }
    }
}
