//! Every tour that the library builds is checked by the rules of chess.

use crate::common::{assert_tour, is_knights_move, path_of};
use knights_tour::{
    MAX_AREA, Point, Size, SolveError, Tour, circuit_exists, solve, solve_circuit, tour_exists,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Checks the answer for one start, and returns the tour if there is one.
fn check(size: Size, start: Point) -> Option<Tour> {
    let answer = solve(size, start);
    assert_eq!(
        answer.as_ref().err().copied(),
        tour_exists(size, start).err().map(SolveError::NoTour)
    );
    let tour = answer.ok()?;
    let path: Vec<_> = tour.squares().map(|square| (square.x, square.y)).collect();
    assert_tour(size.rows, size.cols, &path);
    assert_eq!(path[0], (start.x, start.y));
    assert_eq!(
        path_of(&tour.rows().map(Iterator::collect).collect::<Vec<_>>()),
        path,
        "{size} from {start}"
    );
    assert_eq!(
        is_knights_move(path[0], path[path.len() - 1]),
        circuit_exists(size).is_ok(),
        "{size} from {start}"
    );
    Some(tour)
}

fn check_every_start(size: Size) {
    for start in size.squares() {
        check(size, start);
    }
}

#[test]
fn every_start_on_every_board_up_to_15x15() {
    check_every_board(15);
}

#[test]
#[ignore = "checks 90,000 starts; CI runs it"]
fn every_start_on_every_board_up_to_24x24() {
    check_every_board(24);
}

fn check_every_board(longest_side: usize) {
    for rows in 1..=longest_side {
        for cols in 1..=longest_side {
            check_every_start(Size { rows, cols });
        }
    }
}

#[test]
fn every_start_on_strips_either_way_round() {
    for short in 3..=5 {
        for long in (25..=36).chain(60..=63) {
            check_every_start(Size {
                rows: short,
                cols: long,
            });
            check_every_start(Size {
                rows: long,
                cols: short,
            });
        }
    }
}

#[test]
fn a_circuit_is_built_exactly_where_one_exists() {
    for (rows, cols) in (1..=14).flat_map(|rows| (1..=14).map(move |cols| (rows, cols))) {
        let size = Size { rows, cols };
        let start = Point::new(cols as i32 / 2, rows as i32 - 1);
        let last = solve_circuit(size, start)
            .ok()
            .and_then(|circuit| circuit.squares().last());
        let closes = last.map(|last| is_knights_move((last.x, last.y), (start.x, start.y)));
        assert_eq!(closes, circuit_exists(size).ok().map(|()| true), "{size}");
    }
}

#[test]
fn absurd_sizes_and_starts_are_refused() {
    for (rows, cols) in [
        (10_001, 10_000),
        (3, MAX_AREA),
        (usize::MAX, usize::MAX),
        (1 << 31, 1 << 31),
    ] {
        let size = Size { rows, cols };
        assert_eq!(
            solve(size, Point::new(0, 0)).err(),
            Some(SolveError::TooLarge(size))
        );
        assert_eq!(
            solve_circuit(size, Point::new(0, 0)).err(),
            Some(SolveError::TooLarge(size))
        );
    }
    for start in [
        Point::new(8, 0),
        Point::new(0, -1),
        Point::new(i32::MAX, i32::MIN),
    ] {
        let error = solve_circuit(Size { rows: 8, cols: 8 }, start).unwrap_err();
        assert!(error.to_string().contains("not on the board"), "{error}");
    }
    assert!(solve(Size { rows: 0, cols: 8 }, Point::new(0, 0)).is_err());
}

#[test]
fn a_list_of_squares_becomes_a_tour_only_if_it_is_one() {
    let size = Size { rows: 5, cols: 6 };
    let squares: Vec<_> = solve(size, Point::new(1, 1)).unwrap().squares().collect();
    assert!(
        Tour::from_squares(size, &squares)
            .unwrap()
            .squares()
            .eq(squares.iter().copied())
    );
    assert!(Tour::from_squares(Size { rows: 6, cols: 5 }, &squares).is_none());
    assert!(Tour::from_squares(size, &squares[1..]).is_none());
    let (mut jumps, mut repeats) = (squares.clone(), squares.clone());
    jumps.swap(3, 4);
    repeats[29] = repeats[27];
    assert!(Tour::from_squares(size, &jumps).is_none());
    assert!(Tour::from_squares(size, &repeats).is_none());
}

fn large_or_thin() -> impl Strategy<Value = (Size, Point)> {
    let sides = prop_oneof![
        (25..250usize, 25..250usize),
        (3..8usize, 25..5000usize),
        (25..5000usize, 3..8usize)
    ];
    sides.prop_flat_map(|(rows, cols)| {
        (0..cols as i32, 0..rows as i32)
            .prop_map(move |(x, y)| (Size { rows, cols }, Point::new(x, y)))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn large_and_thin_boards_have_valid_tours_that_never_vary((size, start) in large_or_thin()) {
        if let Some(tour) = check(size, start) {
            prop_assert!((1..).zip(tour.squares()).all(|(number, square)| tour.visit_number(square) == Some(number)));
            prop_assert_eq!(tour.visit_number(Point::new(size.cols as i32, 0)), None);
            prop_assert!(solve(size, start).unwrap().squares().eq(tour.squares()));
        }
    }
}
