//! Finds test cases on which a correct program may run out of time or get stuck, so that the
//! instructor can be warned.
//!
//! Students may try the eight moves in any order, so a test case is fair only if the slowest order
//! finishes in time. The estimates come from a table of the number of recursive calls on each small
//! board.

use std::collections::BTreeMap;

use tourboard::Size;

use super::puzzle::{Puzzle, TourTask};
use super::settings::{Prints, Start, TourJudge};
use crate::judges::cases::Case;
use crate::sandbox::Limits;

/// The assumed speed of a student's search: inefficient C++ on a slow machine. It is a quarter of
/// the lowest speed of straightforward C++.
const CALLS_PER_SECOND: f64 = 5e6;

/// The most recursive calls that a backtracking search makes on one board, from any starting
/// square.
struct CallBounds {
    /// The board's size, with the shorter side as its rows.
    size: Size,
    /// The most calls to find one tour, whatever the order of the moves.
    for_a_tour: u64,
    /// The most calls to try every path. This is also the limit for finding a circuit.
    whole_tree: u64,
}

const fn bounds(rows: usize, cols: usize, for_a_tour: u64, whole_tree: u64) -> CallBounds {
    CallBounds {
        size: Size { rows, cols },
        for_a_tour,
        whole_tree,
    }
}

/// The numbers of calls for the small boards. Any larger board needs far more.
const CALLS: [CallBounds; 16] = [
    bounds(3, 3, 15, 15),
    bounds(3, 4, 71, 71),
    bounds(3, 5, 407, 407),
    bounds(3, 6, 2_311, 2_311),
    bounds(3, 7, 14_731, 14_731),
    bounds(3, 8, 58_005, 87_777),
    bounds(3, 9, 516_359, 516_359),
    bounds(3, 10, 1_829_421, 3_031_101),
    bounds(3, 11, 17_767_903, 17_767_903),
    bounds(3, 12, 103_472_107, 103_472_107),
    bounds(4, 4, 2_223, 2_223),
    bounds(4, 5, 35_661, 35_661),
    bounds(4, 6, 607_733, 674_019),
    bounds(4, 7, 12_000_000, 13_882_995),
    bounds(5, 5, 1_829_421, 1_829_421),
    bounds(5, 6, 49_000_000, 102_528_871),
];
/// The side of a square board, and the most calls to find a tour from one of its corners. Starting
/// in a corner is much quicker on these boards.
const CALLS_FROM_A_CORNER: [(usize, u64); 2] = [(5, 100_538), (6, 85_000_000)];

/// Returns a warning for each board in one test group on which a correct program could run out of
/// time or get stuck.
pub fn warnings(cases: &[Case<TourTask>], judge: &TourJudge, limits: Limits) -> Vec<String> {
    if judge.never_backtracks() && judge.circuit && !judge.has_one_puzzle() {
        let case = cases
            .iter()
            .find(|case| case.task.required_puzzle().is_some());
        return Vec::from_iter(case.map(|case| {
            format!(
                "group `{}` may be unfair: a search for a circuit that backtracks can take \
                 minutes from some starts, even in Warnsdorff's order. In the handout, tell \
                 students to restart the search and break ties differently, or use a \
                 [group.goal].",
                case.group
            )
        }));
    }
    if judge.never_backtracks() {
        return Vec::from_iter(dead_ends(cases, judge));
    }
    // If there is only one possible test case, a student can see whether it finishes, and can
    // choose an order of moves that does.
    if judge.has_one_puzzle() && !judge.tries_every_path() {
        return Vec::new();
    }
    let limit = limits.cpu.min(limits.wall).as_secs_f64();
    let mut warnings = Vec::new();
    for SlowestCase { case, seconds } in slowest_of_each_board(cases, judge) {
        let advice = if seconds.is_infinite() {
            let other_way = if judge.tries_every_path() {
                ""
            } else {
                ", or move the test case to a [group.goal]. If the handout demands Warnsdorff's \
                 rule, set `search = \"warnsdorff\"`"
            };
            format!("may need minutes or more. Use a smaller board{other_way}")
        } else if seconds > limit {
            let enough = (seconds * 10.0).ceil() / 10.0;
            format!(
                "may need {enough} seconds, but [limits.run] allows {limit}. Raise that limit, or \
                 use a smaller board"
            )
        } else {
            continue;
        };
        warnings.push(format!(
            "the test case {} in group `{}` is unfair: if a student tries the moves in an unlucky \
             order, the handout's search {advice}.",
            case.name, case.group
        ));
    }
    warnings
}

/// Returns a warning about the first test case on which Warnsdorff's rule may get stuck, if any.
fn dead_ends(cases: &[Case<TourTask>], judge: &TourJudge) -> Option<String> {
    let case = cases.iter().find(|case| {
        case.task
            .required_puzzle()
            .is_some_and(|puzzle| may_get_stuck(judge, puzzle))
    })?;
    Some(format!(
        "the test case {} in group `{}` is unfair: with a common way of breaking ties, \
         Warnsdorff's rule gets stuck there. List the board under `boards`, which keeps only the \
         fair starting squares, or use another board.",
        case.name, case.group
    ))
}

/// Whether the handout requires Warnsdorff's rule, and the rule may fail to find a tour that exists
/// from this start.
pub fn may_get_stuck(judge: &TourJudge, puzzle: Puzzle) -> bool {
    judge.follows_the_rule()
        && judge.prints == Prints::Tour
        && judge.is_solvable(puzzle)
        && !knights_tour::warnsdorff_is_safe(puzzle.size, puzzle.start)
}

/// Estimates the number of steps that a correct program may take. Returns `None` if there are too
/// many for testing automatic fixes.
pub fn effort(puzzle: Puzzle, judge: &TourJudge) -> Option<u64> {
    const STEPS_FOR_A_MOVE: u64 = 64;
    let straight = puzzle.size.area() as u64 * STEPS_FOR_A_MOVE;
    match most_calls(puzzle, judge) {
        _ if judge.never_backtracks() => Some(straight),
        // With one fixed board, the student chooses how to search. Assume a quick search, so that
        // an automatic fix can still be tried.
        None if judge.has_one_puzzle() && !judge.tries_every_path() => Some(straight),
        calls => calls,
    }
}

struct SlowestCase<'a> {
    case: &'a Case<TourTask>,
    seconds: f64,
}

fn slowest_of_each_board<'a>(
    cases: &'a [Case<TourTask>],
    judge: &TourJudge,
) -> Vec<SlowestCase<'a>> {
    let mut by_size: BTreeMap<Size, SlowestCase> = BTreeMap::new();
    for case in cases {
        let Some(puzzle) = case.task.required_puzzle() else {
            continue;
        };
        let seconds = most_calls(puzzle, judge)
            .map_or(f64::INFINITY, |calls| calls as f64 / CALLS_PER_SECOND);
        if by_size
            .get(&puzzle.size)
            .is_none_or(|so_far| seconds > so_far.seconds)
        {
            by_size.insert(puzzle.size, SlowestCase { case, seconds });
        }
    }
    by_size.into_values().collect()
}

/// Returns the most recursive calls that a backtracking search may make, or `None` if there are too
/// many for any sensible time limit.
fn most_calls(Puzzle { size, start }: Puzzle, judge: &TourJudge) -> Option<u64> {
    let is_whole_tree = judge.circuit || judge.tries_every_path();
    let (short, long) = (size.rows.min(size.cols), size.rows.max(size.cols));
    if short < 3 {
        // On a board with one or two rows, the knight can only travel towards one end or the other.
        return Some(long as u64);
    }
    let ends = [0, long as i32 - 1];
    let from_a_corner =
        !is_whole_tree && short == long && ends.contains(&start.x) && ends.contains(&start.y);
    if from_a_corner
        && let Some(&(_, calls)) = CALLS_FROM_A_CORNER.iter().find(|(side, _)| *side == long)
    {
        return Some(calls);
    }
    let bounds = CALLS
        .iter()
        .find(|bounds| (bounds.size.rows, bounds.size.cols) == (short, long))?;
    Some(match judge.start {
        Start::Any if judge.tries_every_path() => bounds.whole_tree * size.area() as u64,
        _ if is_whole_tree => bounds.whole_tree,
        _ => bounds.for_a_tour,
    })
}

#[cfg(test)]
mod tests {
    use tourboard::{MOVES, TourBoard};

    use super::*;

    fn whole_tree(board: &mut TourBoard) -> u64 {
        let mut calls = 1;
        for step in MOVES {
            if board.is_legal(step) {
                board.make_move(step).unwrap();
                calls += whole_tree(board);
                board.undo();
            }
        }
        calls
    }

    #[test]
    fn the_table_agrees_with_a_search_of_the_small_boards() {
        for row in CALLS.into_iter().filter(|row| row.whole_tree < 100_000) {
            let (size, listed) = (row.size, row.whole_tree);
            let from = |start| {
                let mut board = TourBoard::new(size).unwrap();
                board.place(start).unwrap();
                whole_tree(&mut board)
            };
            assert_eq!(size.squares().map(from).max(), Some(listed), "{size}");
        }
    }

    #[test]
    fn corners_are_quick_only_for_open_tours() {
        fn calls(name: &str, circuit: bool) -> Option<u64> {
            let table = format!("inputs = ['{{rows}} {{cols}} {{x}} {{y}}']\ncircuit = {circuit}");
            most_calls(
                name.to_owned().try_into().unwrap(),
                &toml::from_str(&table).unwrap(),
            )
        }
        assert_eq!(calls("6x6@5,0", false), Some(85_000_000));
        assert_eq!(
            [
                calls("6x6@5,0", true),
                calls("6x6@1,0", false),
                calls("8x8@0,0", false)
            ],
            [None; 3]
        );
        assert_eq!(calls("6x5@0,0", false), calls("5x6@2,2", false));
    }
}
