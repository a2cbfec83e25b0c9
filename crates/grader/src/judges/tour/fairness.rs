//! Cases on which the handout's search may run out of time or get stuck, though it is written
//! correctly.
//!
//! Students may try the eight moves in any order, so a case is fair only if the worst order
//! finishes.

use std::collections::BTreeMap;

use tourboard::Size;

use super::puzzle::{Puzzle, Task};
use super::settings::{Prints, Start, TourJudge};
use crate::judges::cases::Case;
use crate::sandbox::Limits;

/// What unpolished C++ manages on a slow machine: a quarter of the least that plain C++ does.
const CALLS_PER_SECOND: f64 = 5e6;

/// The most recursive calls from any start of one board.
struct CallBounds {
    /// With the short side as its rows.
    size: Size,
    /// For a tour, in every order of moves.
    for_a_tour: u64,
    /// It holds for a circuit too.
    whole_tree: u64,
}

const fn bounds(rows: usize, cols: usize, for_a_tour: u64, whole_tree: u64) -> CallBounds {
    CallBounds {
        size: Size { rows, cols },
        for_a_tour,
        whole_tree,
    }
}

/// Boards that are not here take far more.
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
/// For a tour from a corner, which is much quicker on these square boards.
const CALLS_FROM_A_CORNER: [(usize, u64); 2] = [(5, 100_538), (6, 85_000_000)];

/// A sentence for each board of one group on which a correct program could lose points to the
/// clock.
pub fn warnings(cases: &[Case<Task>], judge: &TourJudge, limits: Limits) -> Vec<String> {
    if judge.goes_straight() && judge.circuit && !judge.has_one_puzzle() {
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
    if judge.goes_straight() {
        return Vec::from_iter(dead_ends(cases, judge));
    }
    // With one case, a student has seen whether it finishes, and may choose an order that does.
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

fn dead_ends(cases: &[Case<Task>], judge: &TourJudge) -> Option<String> {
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

/// Whether there is a tour that the rule may miss.
pub fn may_get_stuck(judge: &TourJudge, puzzle: Puzzle) -> bool {
    judge.follows_the_rule()
        && judge.prints == Prints::Tour
        && judge.is_solvable(puzzle)
        && !knights_tour::warnsdorff_is_safe(puzzle.size, puzzle.start)
}

/// Roughly how many steps a right program may take. None where that is too many to try edits on.
pub fn effort(puzzle: Puzzle, judge: &TourJudge) -> Option<u64> {
    const STEPS_FOR_A_MOVE: u64 = 64;
    let straight = puzzle.size.area() as u64 * STEPS_FOR_A_MOVE;
    match most_calls(puzzle, judge) {
        _ if judge.goes_straight() => Some(straight),
        // The search is the student's choice, and a quick one can be repaired.
        None if judge.has_one_puzzle() && !judge.tries_every_path() => Some(straight),
        calls => calls,
    }
}

struct SlowestCase<'a> {
    case: &'a Case<Task>,
    seconds: f64,
}

fn slowest_of_each_board<'a>(cases: &'a [Case<Task>], judge: &TourJudge) -> Vec<SlowestCase<'a>> {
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

/// `None` where there are too many for any sensible limit.
fn most_calls(Puzzle { size, start }: Puzzle, judge: &TourJudge) -> Option<u64> {
    let is_whole_tree = judge.circuit || judge.tries_every_path();
    let (short, long) = (size.rows.min(size.cols), size.rows.max(size.cols));
    if short < 3 {
        // The knight can only go along the strip, one way or the other.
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
