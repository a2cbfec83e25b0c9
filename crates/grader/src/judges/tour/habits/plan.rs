//! Chooses the *probes* for a handout: the unscored trial runs that show a program's input format
//! and its numbering of squares (its *convention*). A good probe is quick to solve, and gives a
//! different board in each convention. The usual handout has a fixed list, and other handouts get a
//! list that is computed.

use std::collections::HashSet;
use std::time::Duration;

use tourboard::{Point, Size};

use super::convention::{SolverConvention, TypedPuzzle};
use super::dialogue::SolverDialogue;
use crate::judges::probe;
use crate::judges::runner::Conditions;
use crate::judges::tour::puzzle::Puzzle;
use crate::judges::tour::reply::Reply;
use crate::judges::tour::settings::{Prints, SizeInput, Start, TourJudge};
use crate::sandbox::Limits;
use crate::transcript::{Board, exchanged};

const fn probe(sides: [usize; 2], start: [i32; 2]) -> TypedPuzzle {
    TypedPuzzle { sides, start }
}

/// The trial runs for a backtracking search that is given both sides and a start. In every
/// numbering of squares, the first four are on the board and have a tour, and together they tell
/// all the numberings apart. The rest are for programs that fail some of the first four.
/// Backtracking solves all of them quickly.
const PROBES: [TypedPuzzle; 7] = [
    probe([3, 7], [1, 1]),
    probe([5, 5], [1, 3]),
    probe([7, 3], [2, 2]),
    probe([5, 5], [2, 4]),
    probe([5, 5], [3, 3]),
    probe([3, 7], [1, 3]),
    probe([7, 3], [2, 0]),
];

/// The quick trial runs that test whether an input format gets a board with the requested start.
/// Even a buggy search usually solves the first.
const OPENING_PROBES: [TypedPuzzle; 2] = [probe([5, 5], [1, 1]), probe([5, 5], [1, 3])];

/// Trial runs on larger boards, for a search that never backtracks and got stuck on the small ones.
const LARGE_PROBES: [TypedPuzzle; 2] = [probe([6, 9], [1, 3]), probe([8, 7], [3, 2])];

/// The number of answers that must fit a numbering of squares to rule out chance.
const ENOUGH: usize = 3;

/// In a computed trial run, both coordinates of the start are below this.
const REACH: i32 = 6;

/// What an output shows about the board size and start that the program understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PuzzleClue {
    /// The size of the printed board, and the position in it at which the path begins.
    Start(Size, Point),
    Shape(Size),
    Count(u64),
}

#[derive(Debug)]
pub struct ProbePlan {
    pub judge: TourJudge,
    /// The input formats that the assignment lists, with the handout's first.
    pub dialogues: Vec<SolverDialogue>,
    /// The numberings of squares that could change an answer, with the handout's first and then
    /// those that differ from it least.
    pub conventions: Vec<SolverConvention>,
    pub probes: Vec<TypedPuzzle>,
    pub opening_probes: Vec<TypedPuzzle>,
    pub large_probes: Vec<TypedPuzzle>,
}

impl ProbePlan {
    pub fn new(judge: &TourJudge) -> Self {
        let mut plan = Self {
            judge: judge.clone(),
            dialogues: SolverDialogue::listed(judge),
            conventions: SolverConvention::all_for(judge),
            probes: PROBES.into(),
            opening_probes: OPENING_PROBES.into(),
            large_probes: LARGE_PROBES.into(),
        };
        let gets_everything = judge.sides == SizeInput::Both && judge.start == Start::Given;
        if !gets_everything || judge.circuit || judge.never_backtracks() || judge.tries_every_path()
        {
            plan.probes = plan.choose_probes();
            plan.opening_probes = plan.probes.iter().copied().take(2).collect();
            plan.large_probes.clear();
        }
        plan
    }

    pub fn handouts(&self) -> &SolverDialogue {
        &self.dialogues[0]
    }

    /// Whether the program is given both sides and a start, and must find one tour by backtracking.
    pub fn has_the_usual_probes(&self) -> bool {
        !self.large_probes.is_empty()
    }

    /// Returns the number of trial runs that must fit a numbering of squares to confirm it.
    pub fn enough(&self) -> usize {
        ENOUGH.min(self.probes.len()).max(1)
    }

    /// Returns the limits for a run that a correct program finishes at once. They are short because
    /// a program that gets input in the wrong format often repeats its prompt for ever.
    pub fn brief_limits(&self, conditions: &Conditions) -> Limits {
        self.cut_short(conditions, Duration::from_millis(250), 64 << 10)
    }

    pub fn thorough_limits(&self, conditions: &Conditions) -> Limits {
        self.cut_short(conditions, Duration::from_millis(500), 1 << 20)
    }

    fn cut_short(&self, conditions: &Conditions, cpu: Duration, output_bytes: u64) -> Limits {
        let scale = if self.judge.tries_every_path() || self.judge.circuit {
            8
        } else {
            1
        };
        probe::short_limits(conditions, cpu * scale, output_bytes * u64::from(scale))
    }

    /// Returns what a correct program with this numbering would print for `typed`, or `None` if the
    /// start is off the board or the tours cannot be counted.
    pub fn expected(&self, convention: SolverConvention, typed: TypedPuzzle) -> Option<PuzzleClue> {
        let puzzle = convention.understood(typed);
        match self.judge.prints {
            _ if !puzzle.size.contains(puzzle.start) => None,
            Prints::Count => self.judge.count(puzzle).map(PuzzleClue::Count),
            _ if self.judge.start != Start::Given => {
                Some(PuzzleClue::Shape(puzzle.size.min(exchanged(puzzle.size))))
            }
            _ => Some(PuzzleClue::Start(
                puzzle.size,
                convention.printed_start(puzzle),
            )),
        }
    }

    /// Returns what an output shows about how the program read its input. A count of zero is
    /// ignored, because any misreading of the input can produce it.
    pub fn clues(&self, reply: &Reply) -> Vec<PuzzleClue> {
        let board = reply
            .board()
            .filter(|board| board.is_full() || (reply.finished() && has_no_gap(board)));
        match board {
            _ if self.judge.prints == Prints::Count => {
                let counts = reply
                    .counts
                    .values
                    .iter()
                    .filter(|&&count| count > 0 && reply.finished());
                counts
                    .map(|&count| PuzzleClue::Count(count as u64))
                    .collect()
            }
            Some(board) if self.judge.start != Start::Given => {
                vec![PuzzleClue::Shape(board.size().min(exchanged(board.size())))]
            }
            Some(board) => Vec::from_iter(
                board
                    .first()
                    .map(|first| PuzzleClue::Start(board.size(), first)),
            ),
            None => Vec::new(),
        }
    }

    /// Chooses the trial runs one at a time. Each is solvable in as many numberings of squares as
    /// possible and, among those, tells the most numberings apart.
    fn choose_probes(&self) -> Vec<TypedPuzzle> {
        let most = if self.judge.tries_every_path() {
            ENOUGH + 1
        } else {
            PROBES.len()
        };
        let puzzles = self
            .quick_sizes()
            .into_iter()
            .flat_map(|size| self.judge.puzzles_on(size));
        let near = puzzles.filter(|puzzle| {
            self.judge.start != Start::Given || puzzle.start.x.max(puzzle.start.y) < REACH
        });
        let mut left = Vec::from_iter(
            near.filter(|&puzzle| self.has_an_answer(puzzle))
                .map(|puzzle| self.conventions[0].typed(puzzle)),
        );
        let mut chosen: Vec<TypedPuzzle> = Vec::new();
        while chosen.len() < most
            && let Some(best) = left
                .iter()
                .rev()
                .copied()
                .max_by_key(|&typed| self.worth(typed, &chosen))
        {
            left.retain(|&typed| typed != best);
            chosen.push(best);
        }
        chosen
    }

    /// Scores a possible trial run: by the numberings in which it has an answer, then by the
    /// numberings that it and the `chosen` runs tell apart, and then by whether its start is new.
    fn worth(&self, typed: TypedPuzzle, chosen: &[TypedPuzzle]) -> (usize, usize, bool) {
        let conventions = self.conventions.iter();
        let answered = conventions
            .clone()
            .filter(|each| self.has_an_answer(each.understood(typed)));
        let probes = [chosen, &[typed]].concat();
        let outcomes: HashSet<Vec<Option<PuzzleClue>>> = conventions
            .map(|&each| {
                probes
                    .iter()
                    .map(|&probe| self.expected(each, probe))
                    .collect()
            })
            .collect();
        let is_new = chosen.iter().all(|other| other.start != typed.start);
        (answered.count(), outcomes.len(), is_new)
    }

    fn has_an_answer(&self, puzzle: Puzzle) -> bool {
        puzzle.size.contains(puzzle.start) && self.judge.is_solvable(puzzle)
    }

    /// Returns board sizes on which the handout's search finishes quickly.
    fn quick_sizes(&self) -> Vec<Size> {
        let judge = &self.judge;
        let sides: &[[usize; 2]] = match judge.sides {
            SizeInput::Fixed(_) if judge.has_one_puzzle() => &[],
            SizeInput::Fixed(size) => &[[size.rows, size.cols]],
            SizeInput::One if judge.never_backtracks() => &[[8, 8], [6, 6]],
            SizeInput::Both if judge.never_backtracks() => &[[6, 8], [8, 6], [5, 6], [6, 5]],
            SizeInput::One if judge.circuit => &[[6, 6]],
            SizeInput::Both if judge.circuit => &[[3, 10], [10, 3]],
            SizeInput::One => &[[5, 5]],
            SizeInput::Both if judge.start == Start::Given => &[[3, 7], [7, 3], [4, 5], [5, 4]],
            SizeInput::Both => &[[3, 4], [3, 7], [5, 4]],
        };
        let allowed = sides
            .iter()
            .filter(|[rows, cols]| *rows.max(cols) <= judge.max_side);
        allowed.map(|&[rows, cols]| Size { rows, cols }).collect()
    }
}

/// Whether the board's move numbers have no gaps. A board that is printed with its rows and columns
/// swapped loses some numbers, so it cannot show how the program numbers its squares.
fn has_no_gap(board: &Board) -> bool {
    let mut pairs = board.visits().windows(2);
    pairs.all(|pair| pair[1].number.abs_diff(pair[0].number) <= 1)
}
