//! Checks that mistakes in the description of a handout are reported to the instructor.

use super::*;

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
            (other.max_score(), other.handout_points_warning()),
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
            (
                assignment.fairness_warnings(),
                assignment.handout_points_warning()
            ),
            (Vec::new(), None)
        );
        assert!(assignment.hints.contains_key(&Bug::StopsEarly));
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
        ("chessboard", r#"board = "8x8""#, "", "set a fixed size"),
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
        (
            "square-board",
            r#"["5x5"]"#,
            "['5x6']",
            "only one number for the board size",
        ),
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
            "has no starting square",
        ),
        (
            "no-input",
            "inputs = []",
            "",
            "say what input the program gets",
        ),
    ] {
        assert_contains(&edited(name, &[(old, new)]).unwrap_err(), advice);
    }
}

#[test]
fn a_handout_that_promises_other_points_is_noticed() {
    let changed = edited("square-board", &[("points = 70", "points = 60")]).unwrap();
    assert_contains(
        &changed.handout_points_warning().unwrap(),
        "promises 70 points that no group gives and has no row for the 60 points of the group \
         `tours`",
    );
    let penalty = edited("knights-tour", &[("\npenalty = 10", "\npenalty = 5")]).unwrap();
    assert_contains(
        &penalty.handout_points_warning().unwrap(),
        "promises 10 points",
    );
}
