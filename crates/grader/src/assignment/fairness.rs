//! Cases on which the handout's search may run out of time, though it is written correctly.
//!
//! Students may try the eight moves in any order, so a case is fair only if the worst order finishes.

use std::collections::BTreeMap;

use tourboard::Size;

use super::tour::{self, Puzzle};
use super::{Assignment, Group, GroupKind, Judge, Task};

/// What unpolished C++ manages on a slow machine: a quarter of the least that plain C++ does.
const CALLS_PER_SECOND: f64 = 5e6;

/// Short side, long side, and two bounds on the recursive calls from any start. The first holds for a tour in
/// every order of moves. The second is the whole search tree, so it holds for a circuit too. Boards that are not
/// here take far more.
const CALLS: [(usize, usize, u64, u64); 16] = [
    (3, 3, 15, 15),
    (3, 4, 71, 71),
    (3, 5, 407, 407),
    (3, 6, 2_311, 2_311),
    (3, 7, 14_731, 14_731),
    (3, 8, 58_005, 87_777),
    (3, 9, 516_359, 516_359),
    (3, 10, 1_829_421, 3_031_101),
    (3, 11, 17_767_903, 17_767_903),
    (3, 12, 103_472_107, 103_472_107),
    (4, 4, 2_223, 2_223),
    (4, 5, 35_661, 35_661),
    (4, 6, 607_733, 674_019),
    (4, 7, 12_000_000, 13_882_995),
    (5, 5, 1_829_421, 1_829_421),
    (5, 6, 49_000_000, 102_528_871),
];
/// For a tour from a corner, which is much quicker on these square boards.
const CALLS_FROM_A_CORNER: [(usize, u64); 2] = [(5, 100_538), (6, 85_000_000)];

/// A sentence for each board of each group on which a correct program could lose points to the clock.
pub fn warnings(assignment: &Assignment) -> Vec<String> {
    let Judge::Tour(settings) = &assignment.judge else {
        return Vec::new();
    };
    let limit = assignment
        .run_limits
        .cpu
        .min(assignment.run_limits.wall)
        .as_secs_f64();
    let costs_points =
        |group: &&Group| group.points > 0.0 || matches!(group.kind, GroupKind::Penalty(0.001..));
    let mut warnings = Vec::new();
    for group in assignment.groups.iter().filter(costs_points) {
        for (puzzle, seconds) in slowest_of_each_board(group, settings.circuit) {
            let advice = if seconds.is_infinite() {
                "may need minutes or more. Use a smaller board, or move the case to a [group.goal]"
                    .to_owned()
            } else if seconds > limit {
                let enough = (seconds * 10.0).ceil() / 10.0;
                format!(
                    "may need {enough} seconds, and [limits.run] gives {limit}. Raise that, or use a smaller board"
                )
            } else {
                continue;
            };
            warnings.push(format!(
                "{puzzle} in group `{}` is unfair: in an unlucky order of moves, the handout's search {advice}.",
                group.name
            ));
        }
    }
    warnings
}

/// With the seconds that it may take.
fn slowest_of_each_board(group: &Group, circuit: bool) -> Vec<(Puzzle, f64)> {
    let mut slowest = BTreeMap::new();
    let drawn = group.pools.iter().filter(|pool| pool.draw != Some(0));
    for (_, task) in drawn.flat_map(|pool| &pool.tasks) {
        let Task::Tour(tour::Task::Solve(puzzle)) = *task else {
            continue;
        };
        let seconds = most_calls(puzzle, circuit)
            .map_or(f64::INFINITY, |calls| calls as f64 / CALLS_PER_SECOND);
        let so_far = slowest
            .entry((puzzle.size.rows, puzzle.size.cols))
            .or_insert((puzzle, seconds));
        if seconds > so_far.1 {
            *so_far = (puzzle, seconds);
        }
    }
    slowest.into_values().collect()
}

/// `None` where there are too many for any sensible limit.
fn most_calls(
    Puzzle {
        size: Size { rows, cols },
        start,
    }: Puzzle,
    circuit: bool,
) -> Option<u64> {
    let (short, long) = (rows.min(cols), rows.max(cols));
    if short < 3 {
        // The knight can only go along the strip, one way or the other.
        return Some(long as u64);
    }
    let is_at_an_end = |at: i32| at == 0 || usize::try_from(at) == Ok(long - 1);
    let from_a_corner = !circuit && short == long && is_at_an_end(start.x) && is_at_an_end(start.y);
    if let Some(&(_, calls)) = CALLS_FROM_A_CORNER
        .iter()
        .find(|(side, _)| from_a_corner && *side == long)
    {
        return Some(calls);
    }
    let &(_, _, for_a_tour, whole_tree) =
        CALLS.iter().find(|row| (row.0, row.1) == (short, long))?;
    Some(if circuit { whole_tree } else { for_a_tour })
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
        for (rows, cols, _, listed) in CALLS.into_iter().filter(|row| row.3 < 100_000) {
            let size = Size { rows, cols };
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
        let calls = |name: &str, circuit| most_calls(name.to_owned().try_into().unwrap(), circuit);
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
