//! Whole outputs, with the verdicts that they must get.

use std::fs;

use grader::judges::tour::{Facing, Puzzle};
use grader::results::Bug;
use grader::transcript::read;
use tourboard::{Point, Size};

use crate::printing::{self, Path, finding, name, outcome};

const STRICT: Facing = Facing::Fixed {
    row_zero_on_top: false,
    mirrored: false,
};

fn five() -> (Puzzle, Path) {
    (
        Puzzle::new(5, 5, 0, 0),
        Path::solving(Puzzle::new(5, 5, 0, 0)),
    )
}

fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace("\r\n", "\n").replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn every_fixture_gets_its_verdict_however_it_is_saved() {
    let table = fs::read_to_string(crate::support::repo("fixtures/transcripts/cases.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 80);
    for line in table.lines().skip(1) {
        let [file, size, start, verdicts, fault, _] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line:?} does not have six fields");
        };
        let puzzle = Puzzle {
            size: knights_tour::parse_size(size).unwrap(),
            start: start.parse().unwrap(),
        };
        let wanted = if fault == "-" { verdicts } else { fault };
        let text =
            fs::read_to_string(crate::support::repo("fixtures/transcripts").join(file)).unwrap();
        for (form, bytes) in as_saved(&text).iter().enumerate() {
            let found = outcome(bytes, puzzle);
            assert!(
                wanted.split('|').any(|name| name == found),
                "{file} in form {form} is {found}, not {wanted}"
            );
        }
    }
}

#[test]
fn the_last_full_board_is_the_answer() {
    let (puzzle, good) = five();
    let (bad, part) = (good.swapping(6, 11).plain(), good.first(9).plain());
    let good = good.plain();
    for between in ["", "\n", "Next:\n"] {
        assert_eq!(
            outcome([&*good, &bad].join(between), puzzle),
            "illegal-jump"
        );
        assert_eq!(outcome([&*bad, &good].join(between), puzzle), "tour");
        assert_eq!(
            outcome([&*part, &good, &part].join(between), puzzle),
            "tour"
        );
        assert_eq!(
            outcome([&*good, "No tour.\n"].join(between), puzzle),
            "tour"
        );
    }
    let beside = |left: &str, right: &str| -> String {
        left.lines()
            .zip(right.lines())
            .map(|(left, right)| format!("{left} | {right}\n"))
            .collect()
    };
    assert_eq!(outcome(beside(&good, &bad), puzzle), "illegal-jump");
    assert_eq!(outcome(beside(&bad, &good), puzzle), "tour");
}

#[test]
fn a_flood_of_tours_may_be_cut_anywhere() {
    let (puzzle, path) = (
        Puzzle::new(5, 5, 2, 2),
        Path::solving(Puzzle::new(5, 5, 2, 2)),
    );
    let list = path.list(|_, x, y| format!("({x},{y})"), " ");
    for tour in [
        path.plain() + "\n",
        path.cells(|n| n.to_string(), " "),
        list,
    ] {
        let flood = tour.repeat(3);
        for cut in 2 * tour.len()..flood.len() {
            assert_eq!(outcome(&flood[..cut], puzzle), "tour", "{}", &flood[..cut]);
        }
    }
}

#[test]
fn a_cut_answer_is_truncated() {
    let (puzzle, path) = five();
    let numbered = path.list(|n, x, y| format!("Move {n}: ({x}, {y})"), "\n");
    let arrows = path.list(|_, x, y| format!("({x}, {y})"), " -> ");
    for cut in [
        &path.plain()[..60],
        &path.plain()[..70],
        &numbered[..200],
        &arrows[..100],
        &arrows[..103],
    ] {
        assert_eq!(outcome(cut, puzzle), "truncated", "{cut}");
    }
}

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
fn blanks_may_be_only_spaces() {
    let (puzzle, path) = five();
    let output = path.first(20).cells(
        |n| {
            if n == 0 {
                "   ".into()
            } else {
                format!("{n:3}")
            }
        },
        "",
    );
    assert_eq!(outcome(output + "Done\n", puzzle), "unvisited");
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
fn a_trace_does_not_outrank_the_answer() {
    let (_, path) = five();
    let trace = path
        .first(20)
        .list(|_, x, y| format!("Trying ({x}, {y})"), "\n")
        .repeat(3);
    assert_eq!(
        outcome(trace + "No tour\n", Puzzle::new(5, 5, 1, 0)),
        "no-tour"
    );
}

#[test]
fn a_line_of_other_numbers_may_touch_the_board() {
    let puzzle = Puzzle::new(3, 4, 0, 0);
    let board = Path::solving(puzzle).plain();
    for line in [
        "3 4 0 0\n",
        "1200 3400 560 78\n",
        "Calls by depth: 1 2 4 7\n",
    ] {
        assert_eq!(outcome(format!("{line}{board}"), puzzle), "tour", "{line}");
        assert_eq!(outcome(format!("{board}{line}"), puzzle), "tour", "{line}");
    }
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
fn the_smallest_boards_are_read() {
    assert_eq!(
        outcome("Rows: Columns: Start: 1\n", Puzzle::new(1, 1, 0, 0)),
        "tour"
    );
    assert_eq!(
        outcome("Sizes go from 1\n", Puzzle::new(1, 1, 0, 0)),
        "unreadable"
    );
    assert_eq!(outcome("1 0\n0 0\n", Puzzle::new(2, 2, 0, 1)), "unvisited");
    assert_eq!(
        outcome("1 0 0 0\nNo tour\n", Puzzle::new(1, 4, 0, 0)),
        "no-tour"
    );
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
fn numbers_after_the_first_row_are_not_part_of_it() {
    let (corner, tour) = five();
    let verdict = |path: &Path| {
        let output = format!("Start: {}", path.plain().replacen('\n', " 53 ms\n", 1));
        finding(&output, corner, |_| {})
            .unwrap()
            .verdict
            .to_string()
    };
    assert_eq!(
        [verdict(&tour), verdict(&tour.swapping(6, 11))],
        ["tour", "invalid"]
    );
}

#[test]
fn a_reply_to_a_size_with_no_squares_is_read() {
    let (_, tour) = five();
    for (rows, cols) in [(0, 0), (0, 5), (5, 0)] {
        let size = Size { rows, cols };
        for prompt in [
            "Rows (max 15): 1 2\n3 4\n",
            "Rows, from 1 to 15: 0 0 0\n",
            "(0, 0) (1, 1)\n",
        ] {
            assert_eq!(read(prompt.as_bytes(), size).board, None, "{prompt}");
        }
        let board = read(tour.plain().as_bytes(), size).board.unwrap();
        assert!(board.is_full() && board.size() == tour.size);
    }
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
