//! Tests the board class on the examples in the handout.

use tourboard::{MOVES, Move, MoveError, PlaceError, Point, Size, SizeError, TourBoard};

const HANDOUT_TOUR: &str = "\
21 16 11  4 23
10  5 22 17 12
15 20  7 24  3
 6  9  2 13 18
 1 14 19  8 25
";

const CIRCUIT: &str = "\
 3 30  5 14 27 12  9 20 25 22
 6 15  2 29  8 17 26 23 10 19
 1  4  7 16 13 28 11 18 21 24
";

fn empty(rows: usize, cols: usize) -> TourBoard {
    TourBoard::new(Size { rows, cols }).unwrap()
}

/// Makes the moves that a printed board shows.
fn replay(printed: &str) -> TourBoard {
    let mut visits = Vec::new();
    for (y, line) in (0..).zip(printed.lines().rev()) {
        for (x, number) in (0..).zip(line.split_whitespace()) {
            visits.push((number.parse::<u32>().unwrap(), Point::new(x, y)));
        }
    }
    visits.sort();
    let rows = printed.lines().count();
    let mut board = empty(rows, visits.len() / rows);
    board.place(visits[0].1).unwrap();
    for pair in visits.windows(2) {
        assert!(!board.is_stuck() && !board.is_complete() && !board.is_circuit());
        assert_eq!(board.make_move(pair[1].1 - pair[0].1), Ok(pair[1].1));
    }
    board
}

#[test]
fn points_add_subtract_print_and_parse() {
    assert_eq!(Point::new(2, 3) + Move::new(-1, 2), Point::new(1, 5));
    assert_eq!((Point::new(2, 3) - Point::new(4, 2)).to_string(), "(-2, 1)");
    for text in ["(-2, 1)", "-2,1", "-2 1", " ( -2\t1 ) ", "-2 , +1"] {
        assert_eq!(text.parse(), Ok(Point::new(-2, 1)), "{text:?}");
    }
    for text in ["", "1", "(1, 2", "1 2 3", "1,,2", "1.5 2", "1 99999999999"] {
        assert!(text.parse::<Point>().is_err(), "{text:?}");
    }
}

#[test]
fn the_moves_are_the_knights_eight() {
    for (index, step) in MOVES.iter().enumerate() {
        assert_eq!((step.x * step.y).abs(), 2);
        assert!(!MOVES[..index].contains(step));
    }
}

#[test]
fn sides_go_from_1_to_15() {
    for (rows, cols) in [(0, 5), (5, 0), (16, 5), (5, 16), (usize::MAX, usize::MAX)] {
        assert_eq!(
            TourBoard::new(Size { rows, cols }),
            Err(SizeError(Size { rows, cols }))
        );
    }
    assert_eq!(empty(15, 1).visit_number(Point::new(0, 14)), Some(0));
    assert_eq!(empty(1, 15).visit_number(Point::new(0, 14)), None);
}

#[test]
fn the_handouts_tour_is_complete_but_no_circuit() {
    let board = replay(HANDOUT_TOUR);
    assert_eq!(board.to_string(), HANDOUT_TOUR);
    assert_eq!(board.position(), Some(Point::new(4, 0)));
    assert!(board.is_complete() && board.is_stuck() && !board.is_circuit());
}

#[test]
fn a_circuit_ends_a_move_from_its_start() {
    assert!(replay(CIRCUIT).is_circuit());
    let single = replay("1");
    assert!(single.is_complete() && !single.is_circuit());
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let mut board = empty(3, 4);
    assert_eq!(
        board.make_move(MOVES[0]),
        Err(MoveError::NoKnight(MOVES[0]))
    );
    board.place(Point::new(0, 0)).unwrap();
    board.make_move(Move::new(2, 1)).unwrap();
    let before = board.clone();
    for step in [
        Move::new(0, 0),
        Move::new(1, 1),
        Move::new(i32::MAX, i32::MIN),
    ] {
        assert_eq!(board.make_move(step), Err(MoveError::NotAKnightsMove(step)));
    }
    assert_eq!(
        board.make_move(Move::new(2, 1)),
        Err(MoveError::OffBoard(Move::new(2, 1)))
    );
    assert_eq!(
        board.make_move(Move::new(-2, -1)),
        Err(MoveError::Visited(Move::new(-2, -1)))
    );
    assert_eq!(
        board.place(Point::new(1, 1)),
        Err(PlaceError::AlreadyPlaced(Point::new(2, 1)))
    );
    assert_eq!(board, before);
    assert_eq!(
        MOVES
            .map(|step| board.is_legal(step))
            .iter()
            .filter(|&&legal| legal)
            .count(),
        1
    );
}

#[test]
fn squares_off_the_board_never_panic() {
    let mut board = empty(3, 4);
    for square in [
        Point::new(-1, 0),
        Point::new(4, 0),
        Point::new(0, 3),
        Point::new(i32::MAX, i32::MIN),
    ] {
        assert_eq!(board.place(square), Err(PlaceError::OffBoard(square)));
        assert_eq!(
            (board.visit_number(square), board.access_number(square)),
            (None, None)
        );
    }
}

#[test]
fn undoing_everything_empties_the_board() {
    let mut board = replay(HANDOUT_TOUR);
    assert_eq!(board.undo(), Some(Point::new(4, 0)));
    assert_eq!(
        (board.position(), board.visited()),
        (Some(Point::new(3, 2)), 24)
    );
    while board.undo().is_some() {}
    assert_eq!(board, empty(5, 5));
    assert!(!board.is_stuck());
}

#[test]
fn access_numbers_match_the_handout_and_fall_with_each_visit() {
    let mut board = empty(8, 8);
    let row = |board: &TourBoard, y| -> Vec<_> {
        (0..8)
            .filter_map(|x| board.access_number(Point::new(x, y)))
            .collect()
    };
    assert_eq!(row(&board, 0), [2, 3, 4, 4, 4, 4, 3, 2]);
    assert_eq!(row(&board, 1), [3, 4, 6, 6, 6, 6, 4, 3]);
    assert_eq!(row(&board, 4), [4, 6, 8, 8, 8, 8, 6, 4]);
    board.place(Point::new(2, 1)).unwrap();
    assert_eq!(row(&board, 0), [1, 3, 4, 4, 3, 4, 3, 2]);
}
