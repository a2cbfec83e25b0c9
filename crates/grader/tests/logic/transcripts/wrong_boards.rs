//! Checks which fault and which bug are reported for a wrong board.

use super::*;

#[test]
fn a_tour_inside_a_larger_board_is_the_wrong_size() {
    let (puzzle, path) = five();
    for (rows, cols) in [(6, 5), (5, 6), (6, 6), (10, 5), (5, 10)] {
        let larger = Path {
            size: Size { rows, cols },
            ..path.clone()
        };
        assert_eq!(
            outcome(format!("Start: {}", larger.plain()), puzzle),
            "wrong-size",
            "{rows}x{cols}"
        );
    }
    for other in [
        Puzzle::new(6, 5, 0, 0),
        Puzzle::new(4, 5, 0, 0),
        Puzzle::new(8, 8, 0, 0),
    ] {
        let other = Path::solving(other);
        for output in [
            other.plain(),
            format!("{:?}", other.numbers()),
            other.list(|_, x, y| format!("({x},{y})"), " "),
        ] {
            assert_eq!(
                outcome(format!("Pick from 0 to 4 {output}"), puzzle),
                "wrong-size",
                "{output}"
            );
        }
    }
}

#[test]
fn rows_broken_at_the_wrong_width_are_no_tour() {
    let puzzle = Puzzle::new(5, 6, 0, 0);
    let flat = Path::solving(puzzle).numbers().concat();
    let output: String = flat.chunks(5).map(|row| format!("{row:?}\n")).collect();
    assert_eq!(outcome(output, puzzle), "illegal-jump");
}

#[test]
fn a_lone_zero_is_a_blank_or_the_start() {
    let stuck = "1 14 5 10\n8 11 2 13\n15 4 9 6\n0 7 12 3\n";
    assert_eq!(outcome(stuck, Puzzle::new(4, 4, 0, 3)), "unvisited");
    assert_eq!(
        outcome(format!("{stuck}No tour."), Puzzle::new(4, 4, 0, 3)),
        "no-tour"
    );

    // From the second square of a tour there is a path of 24, whose blank is a knight's move from
    // its start.
    let (corner, path) = five();
    let from_zero = path.cells(|n| (n - 1).to_string(), " ");
    let second = Puzzle {
        start: path.squares[1],
        ..corner
    };
    assert_eq!(outcome(&from_zero, corner), "tour");
    assert_eq!(outcome(&from_zero, second), "unvisited");
    assert_eq!(outcome(from_zero + "No tour.", second), "no-tour");
}

#[test]
fn numbers_must_count_from_the_start_without_a_gap() {
    let (puzzle, path) = five();
    assert_eq!(
        outcome(
            path.cells(|n| (n + usize::from(n > 9)).to_string(), " "),
            puzzle
        ),
        "illegal-jump"
    );
    assert_eq!(
        outcome(path.cells(|n| (n + 1).to_string(), " "), puzzle),
        "wrong-start"
    );
}

#[test]
fn a_tour_that_may_only_be_badly_printed_goes_to_a_person() {
    let (puzzle, path) = five();
    let whole_array = Path {
        size: Size { rows: 15, cols: 15 },
        ..path.clone()
    };
    assert_eq!(outcome(whole_array.plain(), puzzle), "unreadable");
    let border = "-1 ".repeat(7) + "\n";
    assert_eq!(
        outcome(
            format!(
                "{border}{}{border}",
                path.lines(|_, row| format!("-1 {row} -1\n"))
            ),
            puzzle
        ),
        "unreadable"
    );
    assert_eq!(
        outcome(path.moves(|n, _, to| format!("Move {n}: {to}")), puzzle),
        "unreadable"
    );
}

#[test]
fn what_only_looks_like_a_wrong_board_is_not_held_against_it() {
    let (corner, path) = five();
    assert_eq!(
        outcome(path.cells(|n| format!("-{n:02}-"), " "), corner),
        "tour"
    );
    assert_eq!(
        outcome(format!("{} 1234\n", path.plain().trim_end()), corner),
        "tour"
    );
    let key = "Squares are numbered:\n1 2 3 4\n5 6 7 8\n9 10 11 12\nStart? No tour.\n";
    assert_eq!(outcome(key, Puzzle::new(3, 4, 1, 0)), "no-tour");
}

#[test]
fn a_fixed_facing_names_the_bug() {
    let oblong = Puzzle::new(5, 6, 1, 0);
    let bug = |printed: Path, puzzle| {
        finding(printed.plain(), puzzle, |q| q.facing = STRICT)
            .unwrap()
            .bug
    };
    let path = Path::solving(oblong);
    assert_eq!(bug(path.clone(), oblong), None);
    assert_eq!(
        bug(Path::solving(Puzzle::new(6, 5, 0, 1)), oblong),
        Some(Bug::RowsAndColumns)
    );
    assert_eq!(
        bug(Path::solving(Puzzle::new(8, 8, 1, 0)), oblong),
        Some(Bug::FixedSize)
    );
    assert_eq!(
        bug(
            Path::solving(Puzzle {
                start: path.squares[1],
                ..oblong
            }),
            oblong
        ),
        Some(Bug::StartNotMarked)
    );
    assert_eq!(
        bug(Path::solving(Puzzle::new(5, 6, 5, 4)), oblong),
        Some(Bug::WrongStart)
    );

    let turned = Facing::Fixed {
        row_zero_on_top: true,
        mirrored: true,
    };
    assert_eq!(
        name(finding(path.plain(), Puzzle::new(5, 6, 4, 4), |question| {
            question.facing = turned
        })),
        "tour"
    );
}

#[test]
fn a_classic_bug_is_named_only_on_evidence() {
    fn search(path: &mut Path, square: Point) {
        if path.size.contains(square) && !path.squares.contains(&square) {
            path.squares.push(square);
            tourboard::MOVES
                .iter()
                .for_each(|&step| search(path, square + step));
        }
    }
    let bug = |output: &str, puzzle| finding(output, puzzle, |_| {}).unwrap().bug.unwrap();
    let (corner, tour) = five();
    let mut never_undone = tour.first(0);
    search(&mut never_undone, corner.start);
    assert_eq!(bug(&never_undone.plain(), corner), Bug::NoUndo);
    assert_eq!(
        bug(&tour.swapping(6, 11).plain(), corner),
        Bug::NotAKnightsMove
    );
    assert_eq!(
        bug("1 2 3\n4 5 6\n7 8 9\n10 11 12\n", Puzzle::new(4, 3, 0, 3)),
        Bug::NotATour
    );
    assert_eq!(
        bug(
            "1 14 7 12\n8 11 4 15\n13 2 9 6\n10 5 16 3\n",
            Puzzle::new(4, 4, 0, 3)
        ),
        Bug::EdgeWrap
    );
}
