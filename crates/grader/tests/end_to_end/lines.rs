//! Checks that `check` shows the student the line with the bug, after it has printed its result.

use crate::support::{assert_contains, have};
use crate::work::Work;

const SOLVER: &str = "KnightsTour.cpp";

/// Replaces `right` with `wrong` in the file, and checks that `check` points to the line that
/// contains `at`.
fn assert_led(work: &Work, [file, right, wrong]: [&str; 3], at: &str, code: i32) -> String {
    work.edit(file, right, wrong);
    let said = work.check_with_repair().expect_code(code).stdout;
    let line = work.line_of(file, at);
    assert_contains(&said, &format!("Look at {file}, line {line}\n"));
    said
}

#[test]
fn a_swap_that_costs_nothing_is_traced_to_its_line_and_not_to_one_that_makes_up_for_it() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    let swapped = "board(cols, rows)";
    let said = assert_led(&work, [SOLVER, "board(rows, cols)", swapped], swapped, 0);
    assert_contains(&said, "Score: 100 / 100\n\nYou lose no points");
    assert_eq!(said.matches("Score:").count(), 1);

    assert_led(&work, [SOLVER, "// A model", "\n\n// A model"], swapped, 0);

    work.edit(SOLVER, swapped, "board(rows, cols)");
    let said = work.check_with_repair().expect_code(0).stdout;
    assert!(!said.contains("Look at"), "{said}");
}

#[test]
#[ignore = "slow: builds each program several times"]
fn each_way_of_naming_squares_wrongly_is_traced() {
    for slip in [
        ["src/main.rs", "let (x, y)", "let (y, x)"],
        [
            "src/lib.rs",
            "y in (0..self.size.rows).rev()",
            "y in 0..self.size.rows",
        ],
    ] {
        assert_led(&Work::new("knights-tour", "rust"), slip, slip[2], 0);
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_test_that_is_turned_round_is_not_made_up_for_in_a_sound_board() {
    for (language, file, right, wrong) in [
        ("cpp", SOLVER, "!board.place(start)", "board.place(start)"),
        (
            "rust",
            "src/main.rs",
            "if board.is_complete()",
            "if !board.is_complete()",
        ),
    ] {
        if language == "rust" || have("g++") {
            let work = Work::new("knights-tour", language);
            assert_led(&work, [file, right, wrong], wrong, 1);
        }
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_start_that_is_read_and_never_used_is_mended() {
    if have("g++") {
        let slip = [SOLVER, "place(start)", "place(Point(0, 0))"];
        assert_led(&Work::new("knights-tour", "cpp"), slip, slip[2], 1);
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_head_or_a_call_that_does_not_build_is_mended() {
    if !have("g++") {
        return;
    }
    for slip in [
        ["tourboard.cpp", "void TourBoard::undo()", "void undo()"],
        ["tourboard.cpp", "::print() const", "::print()"],
        [SOLVER, "board.print();", "board.print;"],
        [SOLVER, "bool solveProblem(", "bool SolveProblem("],
    ] {
        let said = assert_led(&Work::new("knights-tour", "cpp"), slip, slip[2], 1);
        assert_contains(&said, "Score: 75 / 100");
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_refusal_of_the_largest_side_is_traced_to_its_test() {
    if have("g++") {
        let slip = [SOLVER, "cols > MAX_SIDE", "cols >= MAX_SIDE"];
        assert_led(&Work::new("knights-tour", "cpp"), slip, slip[2], 1);
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_swap_is_not_blamed_on_the_right_test_that_then_refuses_a_start() {
    if have("g++") {
        let work = Work::new("knights-tour", "cpp");
        let test = "|| start.x >= cols || start.y >= rows || !board.place";
        work.edit(SOLVER, "|| !board.place", test);
        let slip = [SOLVER, "board(rows, cols)", "board(cols, rows)"];
        assert_led(&work, slip, slip[2], 1);
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_board_that_is_lent_without_mut_is_mended() {
    let slip = ["src/main.rs", "(&mut board)", "(&board)"];
    assert_led(&Work::new("knights-tour", "rust"), slip, slip[2], 1);
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_search_that_never_asks_whether_it_is_done_is_mended() {
    if have("g++") {
        let never_asks = [SOLVER, "if (board.isComplete()) return true;", ""];
        let work = Work::new("knights-tour", "cpp");
        let said = assert_led(&work, never_asks, "for (const Move", 1);
        assert_contains(&said, "An `if` may be missing here");
    }
}
