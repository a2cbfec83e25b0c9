//! The `tour` judge under other courses' handouts, on scripted programs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use grader::assignment::{Assignment, example_names};
use grader::judges::AnyJudge;
use grader::judges::{Input, Scripted};
use grader::results::{Bug, Doubt, Graded};
use grader::sandbox::Ending;
use knights_tour::{Point, Size, warnsdorff_is_safe, warnsdorff_walk};
use tourboard::MOVES;

use crate::scripts::{graded, printing};
use crate::support::{assert_contains, edited};

const CHESSBOARD: Size = Size { rows: 8, cols: 8 };

type Layout = dyn Fn(Size, &[Point]) -> String;
type Program = dyn Fn(&[i32]) -> String;

/// `program` is given the numbers among its arguments and its input.
fn mark(assignment: &Assignment, program: impl Fn(&[i32]) -> String) -> Graded {
    let mut program = Scripted::new(|input: &Input, _| {
        let text = [input.args.join(" "), input.lines.join(" ")].join(" ");
        let numbers = text
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|word| word.parse().ok());
        let numbers = Vec::from_iter(numbers.chain([0; 3]));
        printing(program(&numbers), Ending::Exited(0))
    });
    graded(assignment, &assignment.all_cases(), &mut program)
}

fn example(name: &str) -> Assignment {
    Assignment::built_in(name).unwrap()
}

#[track_caller]
fn assert_right(graded: &Graded) {
    let examination = &graded.examination;
    assert_eq!(
        (graded.score, &examination.doubts[..]),
        (Some(100.0), &[][..]),
        "{:#?}",
        examination.failures().next()
    );
}

#[track_caller]
fn assert_wrong(graded: &Graded, bug: Bug, message: &str) {
    assert_eq!(graded.examination.main_bug(), Some(bug));
    let first = graded.examination.failures().next().unwrap();
    assert_contains(&first.finding.message, message);
}

/// With row 0 at the top.
fn board(size: Size, path: &[Point]) -> String {
    let mut text = String::new();
    for square in size.squares() {
        let number = path
            .iter()
            .position(|&at| at == square)
            .map_or(0, |at| at + 1);
        text += &format!(
            "{number:3}{}",
            if square.x as usize + 1 == size.cols {
                "\n"
            } else {
                ""
            }
        );
    }
    text
}

/// Given `n row col`. Tours are remembered, since each test asks for the same few.
fn every_tour(numbers: &[i32]) -> (Size, Vec<Vec<Point>>) {
    static KNOWN: Mutex<BTreeMap<[i32; 3], Vec<Vec<Point>>>> = Mutex::new(BTreeMap::new());
    let key @ [side, row, col] = [numbers[0].min(5), numbers[1], numbers[2]];
    let (size, start) = (
        Size {
            rows: side as usize,
            cols: side as usize,
        },
        Point::new(col, row),
    );
    let mut known = KNOWN.lock().unwrap();
    let tours = known.entry(key).or_insert_with(|| {
        let mut tours = Vec::new();
        if size.contains(start) && knights_tour::tour_exists(size, start).is_ok() {
            extend(size, &mut vec![start], 1 << (row * side + col), &mut tours);
        }
        tours
    });
    (size, tours.clone())
}

fn extend(size: Size, path: &mut Vec<Point>, visited: u32, tours: &mut Vec<Vec<Point>>) {
    if path.len() == size.area() {
        tours.push(path.clone());
    }
    for step in MOVES {
        let next = path[path.len() - 1] + step;
        let bit = 1u32.wrapping_shl((next.y * size.cols as i32 + next.x) as u32);
        if size.contains(next) && visited & bit == 0 {
            path.push(next);
            extend(size, path, visited | bit, tours);
            path.pop();
        }
    }
}

fn by_the_rule(start: Point) -> Vec<Point> {
    warnsdorff_walk(CHESSBOARD, start, MOVES).collect()
}

fn by_first_moves(start: Point) -> Vec<Point> {
    let mut path = Vec::from_iter(CHESSBOARD.contains(start).then_some(start));
    while let Some(&last) = path.last()
        && let Some(next) = MOVES
            .map(|step| last + step)
            .into_iter()
            .find(|next| CHESSBOARD.contains(*next) && !path.contains(next))
    {
        path.push(next);
    }
    path
}

#[test]
fn each_example_is_short_fair_and_holds_no_answer() {
    let mut examples = Vec::from_iter(example_names().into_iter().map(example));
    for other in examples.extract_if(.., |example| matches!(example.judge, AnyJudge::Text(_))) {
        assert!(
            other
                .file("assignment.toml")
                .unwrap()
                .text()
                .lines()
                .count()
                < 30
        );
        assert!(other.files_under("solutions").is_empty());
        assert_eq!(
            (other.max_score(), other.points_that_differ()),
            (100.0, None)
        );
    }
    assert_eq!(examples.len(), 7);
    for assignment in examples {
        let paths = Vec::from_iter(assignment.files.iter().map(|file| &file.path));
        assert_eq!(paths, ["assignment.toml", "handout.md"]);
        assert!(assignment.files[0].text().lines().count() < 40);
        assert_eq!(
            (assignment.languages.len(), assignment.max_score()),
            (5, 100.0)
        );
        assert_eq!(
            (assignment.unfairness(), assignment.points_that_differ()),
            (Vec::new(), None)
        );
        assert!(assignment.hints.contains_key(&Bug::StopsEarly));
    }
}

#[test]
fn every_tour_is_read_in_any_layout() {
    let pairs = |_, tour: &[Point]| {
        tour.iter()
            .map(|at| format!("({}, {}) ", at.y, at.x))
            .collect::<String>()
            + "\n"
    };
    let flat = |size, tour: &[Point]| board(size, tour).replace('\n', "") + "\n";
    let titled = |size, tour: &[Point]| format!("Tour 7:\n{}\n", board(size, tour));
    let both = move |size, tour: &[Point]| board(size, tour) + "Path: " + &pairs(size, tour);
    let touching = |size, tour: &[Point]| {
        board(size, tour)
            .replace("  ", "_")
            .replace(' ', "")
            .replace('_', " ")
            + "\n"
    };
    let layouts: [&Layout; 6] = [&board, &pairs, &flat, &titled, &both, &touching];
    for layout in layouts {
        assert_right(&mark(&example("all-tours"), |numbers| {
            let (size, tours) = every_tour(numbers);
            let heading = format!("From ({}, {}):\n", numbers[1], numbers[2]);
            tours
                .iter()
                .fold(heading, |text, tour| text + &layout(size, tour))
        }));
    }
}

#[test]
fn no_tour_may_be_missing_repeated_or_invalid() {
    type Fault = fn(&mut Vec<Vec<Point>>);
    let faults: [(Fault, Bug, &str); 4] = [
        (
            |tours| drop(tours.pop()),
            Bug::MissedTours,
            "prints 303 of the 304 tours",
        ),
        (
            |tours| tours[1] = tours[0].clone(),
            Bug::RepeatedTour,
            "more than once",
        ),
        (
            |tours| tours[9].swap(3, 4),
            Bug::NotAKnightsMove,
            "move 3 → 4",
        ),
        (
            |tours| tours[9].reverse(),
            Bug::WrongStart,
            "not on (row 0, column 0)",
        ),
    ];
    for (fault, bug, message) in faults {
        let graded = mark(&example("all-tours"), |numbers| {
            let (size, mut tours) = every_tour(numbers);
            if !tours.is_empty() {
                fault(&mut tours);
            }
            tours.iter().map(|tour| board(size, tour) + "\n").collect()
        });
        assert_wrong(&graded, bug, message);
    }
    assert_eq!(
        mark(&example("all-tours"), |_| String::new()).score,
        Some(0.0)
    );
}

#[test]
fn a_count_is_the_total_and_not_a_log() {
    let counting = |times: usize| {
        mark(&example("count-tours"), |numbers| {
            let count = every_tour(numbers).1.len();
            let log: String = (1..=count)
                .map(|tour| format!("Tour {tour} found\n"))
                .collect();
            format!("{log}There are {} tours.\n", count * times)
        })
    };
    assert_right(&counting(1));
    assert_wrong(
        &counting(2),
        Bug::WrongCount,
        "counts 608, but the 5x5 board has 304 tours",
    );
    assert_eq!(
        [2, 0].map(|times| counting(times).score),
        [Some(20.0), Some(0.0)]
    );
}

#[test]
fn a_count_shows_from_where_a_program_counts() {
    let graded = mark(&example("count-tours"), |numbers| {
        format!(
            "{}\n",
            every_tour(&[numbers[0], numbers[1] - 1, numbers[2] - 1])
                .1
                .len()
        )
    });
    assert_right(&graded);
    assert_contains(&graded.examination.advice[0], "`counts_from = 1`");
}

#[test]
fn two_totals_go_to_a_person() {
    let graded = mark(&example("count-tours"), |numbers| {
        let count = every_tour(numbers).1.len();
        format!("Found {count} tours.\nTotal: {}\n", 2 * count)
    });
    assert!(graded.needs_review && graded.score < Some(100.0));
}

#[test]
fn a_walk_must_end_stuck_and_begin_on_the_start() {
    let walking = |change: fn(Point) -> Vec<Point>| {
        mark(&example("until-stuck"), |numbers| {
            board(CHESSBOARD, &change(Point::new(numbers[1], numbers[0])))
                + "No tour: I am stuck.\n"
        })
    };
    assert_right(&walking(by_first_moves));
    assert_right(&walking(by_the_rule));
    let stops_early = walking(|start| {
        by_first_moves(start)
            .split_last()
            .map_or(Vec::new(), |(_, rest)| rest.into())
    });
    assert_wrong(&stops_early, Bug::StopsEarly, "is not stuck");
    assert_wrong(
        &walking(|_| by_first_moves(Point::new(0, 0))),
        Bug::IgnoresStart,
        "the walk begins on",
    );
}

#[test]
fn only_a_dead_end_that_follows_the_rule_is_no_fault() {
    let unlucky = CHESSBOARD
        .squares()
        .find(|&start| by_the_rule(start).len() < 64)
        .unwrap();
    assert!(!warnsdorff_is_safe(CHESSBOARD, unlucky));
    let name = format!("8x8@{},{}", unlucky.x, unlucky.y);
    assert!(
        example("chessboard")
            .all_cases()
            .iter()
            .all(|case| case.name != name)
    );
    let assignment = edited(
        "chessboard",
        &[(
            "draw = 10",
            &format!("cases = ['{name}'], boards = ['8x8']"),
        )],
    )
    .unwrap();
    assert_contains(
        &assignment.unfairness()[0],
        "Warnsdorff's rule gets stuck there",
    );

    let showing = |walk: fn(Point) -> Vec<Point>, shows_dead_ends: bool| {
        mark(&assignment, |numbers| {
            match walk(Point::new(numbers[0] - 1, numbers[1] - 1)) {
                path if path.len() == 64 || shows_dead_ends => board(CHESSBOARD, &path),
                _ => "No tour was found.\n".into(),
            }
        })
    };
    assert_right(&showing(by_the_rule, true));
    assert_right(&showing(by_the_rule, false));
    assert_wrong(
        &showing(by_first_moves, true),
        Bug::BreaksTheRule,
        "is not the rule's",
    );
    assert_eq!(showing(by_first_moves, false).score, Some(0.0));
    let one_short = showing(
        |start| by_the_rule(start).into_iter().take(63).collect(),
        true,
    );
    assert_eq!(one_short.examination.main_bug(), Some(Bug::StopsEarly));
    let other = showing(
        |start| {
            knights_tour::solve(CHESSBOARD, start)
                .map_or(Vec::new(), |tour| tour.squares().collect())
        },
        true,
    );
    assert_eq!(other.examination.doubts, [Doubt::OtherSearch]);
}

#[test]
fn a_corner_has_a_tour_if_any_square_has() {
    for (rows, cols) in (1..=15).flat_map(|rows| (1..=15).map(move |cols| (rows, cols))) {
        let size = Size { rows, cols };
        let has_one = |start| knights_tour::tour_exists(size, start).is_ok();
        assert_eq!(
            size.squares().any(has_one),
            has_one(Point::new(0, 0)),
            "{size}"
        );
    }
}

#[test]
fn a_model_answer_shows_which_key_is_wrong() {
    let from_one = |numbers: &[i32]| {
        board(
            CHESSBOARD,
            &by_the_rule(Point::new(numbers[0] - 1, numbers[1] - 1)),
        )
    };
    let walker = |numbers: &[i32]| {
        board(
            CHESSBOARD,
            &by_first_moves(Point::new(numbers[1], numbers[0])),
        )
    };
    let counter = |numbers: &[i32]| format!("{} tours\n", every_tour(numbers).1.len());
    let programs: [(&str, &str, &Program, &str); 4] = [
        (
            "chessboard",
            "counts_from = 1",
            &from_one,
            "`counts_from = 1`",
        ),
        (
            "chessboard",
            r#"origin = "top-left""#,
            &from_one,
            r#"`origin = "top-left"`"#,
        ),
        (
            "until-stuck",
            r#"prints = "walk""#,
            &walker,
            r#"`prints = "walk"`"#,
        ),
        (
            "count-tours",
            r#"prints = "count""#,
            &counter,
            r#"`prints = "count"`"#,
        ),
    ];
    for (name, left_out, program, advice) in programs {
        let graded = mark(&edited(name, &[(left_out, "")]).unwrap(), program);
        assert_contains(&graded.examination.advice.join("\n"), advice);
    }
}

#[test]
fn keys_that_cannot_be_meant_are_refused() {
    for (name, old, new, advice) in [
        ("chessboard", r#"board = "8x8""#, "", "say which it is"),
        ("chessboard", "{col} {row}", "{col}", "has no {y}"),
        (
            "chessboard",
            "{col} {row}",
            "{size}",
            "cannot fill in {size}",
        ),
        ("chessboard", "counts_from = 1", "counts_from = 2", "0 or 1"),
        (
            "chessboard",
            "counts_from = 1",
            "start = '0,0'",
            "remove `start`",
        ),
        (
            "chessboard",
            "counts_from = 1",
            "prints = 'count'",
            "remove `search`",
        ),
        (
            "chessboard",
            "draw = 10",
            "boards = ['5x5']",
            "`board` is 8x8",
        ),
        ("square-board", r#"["5x5"]"#, "['5x6']", "given one side"),
        (
            "count-tours",
            "5x5@0,0",
            "8x8@0,0",
            "too many tours to count",
        ),
        (
            "no-input",
            "tours = {}",
            "tours = { cases = ['8x8@3,3'] }",
            "given no start",
        ),
        ("no-input", "inputs = []", "", "say what a program gets"),
    ] {
        assert_contains(&edited(name, &[(old, new)]).unwrap_err(), advice);
    }
}

#[test]
fn a_handout_that_promises_other_points_is_noticed() {
    let changed = edited("square-board", &[("points = 70", "points = 60")]).unwrap();
    assert_contains(
        &changed.points_that_differ().unwrap(),
        "promises 70 points that no group gives and has no row for the 60 of `tours`",
    );
    let penalty = edited("knights-tour", &[("\npenalty = 10", "\npenalty = 5")]).unwrap();
    assert_contains(&penalty.points_that_differ().unwrap(), "promises 10 points");
}
