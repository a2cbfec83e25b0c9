//! Checks tours that are printed as a list of squares, and not as a board.

use super::*;

#[test]
fn a_circuit_may_repeat_its_start() {
    let puzzle = Puzzle::new(6, 5, 2, 1);
    let squares = knights_tour::solve_circuit(puzzle.size, puzzle.start)
        .unwrap()
        .squares()
        .collect();
    let mut circuit = Path {
        size: puzzle.size,
        squares,
    };
    circuit.squares.push(puzzle.start);
    for (layout, print) in printing::layouts::LISTS
        .iter()
        .filter(|(layout, _)| !layout.starts_with("unwinding"))
    {
        assert_eq!(
            name(finding(print(&circuit), puzzle, |question| question
                .circuit =
                true)),
            "tour",
            "{layout}"
        );
    }
    let (puzzle, mut open) = five();
    assert_eq!(
        name(finding(open.plain(), puzzle, |question| question.circuit = true)),
        "not-closed"
    );
    assert_eq!(
        name(finding("No circuit exists", puzzle, |question| question
            .circuit =
            true)),
        "no-tour"
    );
    open.squares.push(puzzle.start);
    assert_eq!(
        outcome(open.list(|_, x, y| format!("({x},{y})"), " "), puzzle),
        "duplicate"
    );
}

#[test]
fn a_list_can_visit_twice_or_leave_the_board() {
    let (puzzle, path) = five();
    let with_last = |square: Point| {
        let mut path = path.clone();
        path.squares[24] = square;
        outcome(path.list(|n, x, y| format!("{n}: ({x},{y})"), "\n"), puzzle)
    };
    assert_eq!(with_last(path.squares[22]), "duplicate");
    assert_eq!(with_last(Point::new(5, 2)), "wrong-size");
    assert_eq!(with_last(Point::new(-1, 2)), "wrong-size");
}

#[test]
fn a_list_has_its_first_number_as_x() {
    let path = Path::solving(Puzzle::new(5, 6, 1, 0));
    let output = path.list(|_, x, y| format!("({}, {})", y + 1, x + 1), " ");
    let board = read(output.as_bytes(), path.size).board.unwrap();
    assert!(board.is_list() && board.is_full());
    assert_eq!(
        (board.size(), board.first()),
        (Size { rows: 6, cols: 5 }, Some(Point::new(0, 1)))
    );
}

#[test]
fn moves_from_squares_far_off_the_board_are_no_tour() {
    let (puzzle, path) = five();
    for far in [
        [i32::MAX, i32::MIN],
        [i32::MAX, 0],
        [0, i32::MIN],
        [1000, -1000],
    ] {
        let mut output = String::new();
        for (index, pair) in path.squares.windows(2).enumerate() {
            let x = match index {
                7 => far[0],
                15 => far[1],
                _ => pair[0].x,
            };
            output += &format!("({x}, {}) -> {}\n", pair[0].y, pair[1]);
        }
        assert_ne!(outcome(&output, puzzle), "tour", "{output}");
        if let Some(board) = read(output.as_bytes(), puzzle.size).board {
            assert!(
                board
                    .visits()
                    .iter()
                    .all(|visit| board.size().contains(visit.square))
            );
        }
    }
}
