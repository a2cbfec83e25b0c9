//! Checks handouts that ask for a walk until the knight is stuck, or for Warnsdorff's rule.

use super::*;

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
        &assignment.fairness_warnings()[0],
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
        "does not follow Warnsdorff's rule",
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
