//! Checks which board counts as the answer when an output holds several, or is cut off.

use super::*;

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
