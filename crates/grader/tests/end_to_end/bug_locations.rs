//! Checks that a failing `check` points to the file, the call or the line with the bug, even when
//! repair is turned off.

use std::process::Command;

use crate::support::{assert_contains, copy_folder, have, repo, run};
use crate::work::Work;

fn first_problem(feedback: &str) -> &str {
    feedback.split_once("Fix this first: ").expect(feedback).1
}

#[test]
fn a_failing_solver_is_told_whether_its_board_is_at_fault() {
    for (language, [solver, call], [board, clearing]) in [
        (
            "cpp",
            ["KnightsTour.cpp", "board.undo();"],
            ["tourboard.cpp", "m_board[last.y][last.x] = 0;"],
        ),
        (
            "rust",
            ["src/main.rs", "board.undo();"],
            [
                "src/lib.rs",
                "self.numbers[last.y as usize][last.x as usize] = 0;",
            ],
        ),
    ] {
        if language == "cpp" && !have("g++") {
            continue;
        }
        let work = Work::new("knights-tour", language);
        work.edit(solver, call, "/* gone */");
        let said = work.check(&[]).expect_code(1).stdout;
        assert_contains(&said, &format!("so look for the bug in {solver} first."));

        work.edit(solver, "/* gone */", call);
        work.edit(board, clearing, "");
        let said = work.check(&[]).expect_code(1).stdout;
        let problem = first_problem(&said);
        assert!(problem.starts_with(&format!("in {board}, ")), "{said}");
        assert_contains(problem, "board.undo();  // goes wrong");
        assert!(!problem.contains("Fix these next"), "{said}");
        let again = problem.split("Run it again: grader ").nth(1).unwrap();
        let words = again.lines().next().unwrap().split(' ');
        let repeated = run(work.grader().args(words)).expect_code(1).stdout;
        assert_contains(&repeated, "board.undo();  // goes wrong");
    }
}

#[test]
fn a_board_is_not_blamed_for_what_only_part_1_asks_of_it() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    copy_folder(&repo("fixtures/class/wraps-around"), &work.folder());
    let said = work.check(&[]).expect_code(1).stdout;
    assert_contains(first_problem(&said), "`onBoard` is in tourboard.cpp");
    assert!(!said.contains("m_board"), "{said}");
}

#[test]
fn the_call_that_wrote_a_wrong_square_is_blamed_and_not_one_that_read_it() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    work.edit(
        "tourboard.cpp",
        "    visit(position() + step);",
        "    const Point to = position() + step;\n    \
         m_path[m_visited] = to;\n    m_board[to.x][to.y] = ++m_visited;",
    );
    let said = work.check(&[]).expect_code(1).stdout;
    let blamed = Vec::from_iter(said.lines().filter(|line| line.ends_with("goes wrong")));
    assert!(!blamed.is_empty(), "{said}");
    assert!(
        blamed.iter().all(|line| line.contains("makeMove")),
        "{said}"
    );
}

#[test]
fn a_member_that_was_never_set_is_named_by_the_compiler_and_shown_as_no_number() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    work.edit("tourboard.cpp", "m_rows(limited(rows)), ", "");
    work.edit(
        "tourboard.cpp",
        "m_visited(0) {}",
        "m_visited(0) { int m_rows = limited(rows); }",
    );
    let said = work.check(&[]).expect_code(1).stdout;
    assert_contains(&said, "unused variable");
    assert_contains(&said, "never set");
    assert!(!said.contains("99") && !said.contains("end 0 0"), "{said}");
}

#[test]
fn a_square_that_is_taken_for_off_the_board_is_not_blamed_on_the_constructor() {
    let work = Work::new("tourboard", "rust");
    work.edit("src/lib.rs", "(x < self", "(x > 0 && x < self");
    let said = work.check(&[]).expect_code(1).stdout;
    let problem = first_problem(&said);
    assert!(problem.starts_with("squares on and off the"), "{said}");
    assert_contains(problem, "visit_number(Point::new(0, 0));  // goes wrong");
}

#[test]
fn a_wrong_square_from_a_move_or_an_undo_costs_one_case() {
    for ([right, wrong], group) in [
        (["Ok(from + step)", "Ok(from)"], "✗ Making moves"),
        (["Some(last)", "self.position()"], "✗ Undoing moves"),
    ] {
        let work = Work::new("tourboard", "rust");
        work.edit("src/lib.rs", right, wrong);
        let said = work.check(&[]).expect_code(1).stdout;
        assert_contains(&said, group);
        assert_contains(first_problem(&said), "` should return (");
        assert!(!said.contains("The same problem happens in"), "{said}");
    }
}

#[test]
fn a_right_program_hears_nothing_of_the_further_warnings() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    work.edit(
        "tourboard.cpp",
        "return m_rows;",
        "m_cols + 1; return m_rows;",
    );
    let said = work.check(&[]).expect_code(0).stdout;
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn the_calls_that_go_wrong_are_written_as_a_main_that_builds_as_advised() {
    for (assignment, language, [file, line], main) in [
        (
            "tourboard",
            "cpp",
            ["tourboard.cpp", "--m_visited;"],
            "bug.cpp",
        ),
        (
            "tourboard",
            "rust",
            ["src/lib.rs", "[last.x as usize] = 0"],
            "examples/bug.rs",
        ),
    ] {
        if language == "cpp" && !have("g++") {
            continue;
        }
        let work = Work::new(assignment, language);
        let flags = ["--write-main", main];
        assert_contains(
            &work.check(&flags).expect_code(2).stderr,
            "has nothing to write",
        );
        work.edit(file, line, &line.replace("--", "").replace("= 0", "= 1"));
        let said = work.check(&flags).expect_code(1).stderr;
        let text = std::fs::read_to_string(work.folder().join(main)).unwrap();
        assert_contains(&text, "// goes wrong");

        let advice = said.split_once(":\n  ").expect(&said).1;
        let mut words = advice.lines().next().unwrap().split_whitespace();
        let mut build = Command::new(words.next().unwrap());
        build.args(words).env_remove("CARGO_TARGET_DIR");
        run(build.current_dir(work.folder())).expect_code(0);

        assert_contains(
            &work.check(&flags).expect_code(2).stderr,
            "Choose a new file name",
        );
    }
}

#[test]
fn a_failure_is_told_of_while_slow_cases_still_run() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit(
        "KnightsTour.cpp",
        "if (!board.makeMove",
        "while (!board.makeMove",
    );
    assert_contains(&work.check(&[]).expect_code(1).stderr, "So far: ✗ ");
}

#[test]
fn a_wrong_answer_is_told_of_though_the_easiest_cases_pass_and_others_never_end() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit(
        "KnightsTour.cpp",
        "board.undo();",
        "board.undo(); if (board.cols() == 7) return false; \
         for (volatile int spin = 0; board.cols() == 15;) spin = 1;",
    );
    assert_contains(&work.check(&[]).expect_code(1).stderr, "So far: ✗ ");
}

#[test]
fn an_endless_loop_that_only_backtracking_meets_is_told_of_early() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    let spins = "board.undo(); for (volatile int spin = 0; board.cols() == 7;) spin = 1;";
    work.edit("KnightsTour.cpp", "board.undo();", spins);
    let said = work.check(&[]).expect_code(1).stderr;
    assert_contains(
        &said,
        "So far: ✗ 3x7 from (1, 1): the program was still running after",
    );
}

#[test]
fn a_board_without_room_for_the_largest_tour_loses_that_case() {
    if !have("g++") {
        return;
    }
    for (right, wrong) in [
        ("m_path[MAX_SIDE * MAX_SIDE]", "m_path[64]"),
        ("int m_visited", "signed char m_visited"),
    ] {
        let work = Work::new("tourboard", "cpp");
        work.edit("tourboard.h", right, wrong);
        let said = work.check(&[]).expect_code(1).stdout;
        assert_contains(
            &said,
            "Fix this first: the board goes wrong after many moves",
        );
        assert_contains(&said, " more moves, and then:");
        assert_contains(&said, "Score: 99 / 100");
    }
}

#[test]
fn a_list_that_holds_a_chessboard_is_not_blamed_for_a_solvers_failure() {
    if !have("g++") {
        return;
    }
    for (room, is_blamed) in [("m_path[15]", true), ("m_path[64]", false)] {
        let work = Work::new("knights-tour", "cpp");
        work.edit("tourboard.h", "m_path[MAX_SIDE * MAX_SIDE]", room);
        work.edit("KnightsTour.cpp", "board.print();", "");
        let said = work.check(&[]).expect_code(1).stdout;
        assert_eq!(
            said.contains("the board goes wrong after many moves"),
            is_blamed,
            "{said}"
        );
    }
}

#[test]
fn a_case_that_starts_off_the_board_is_refused_with_the_reason() {
    let work = Work::new("knights-tour", "rust");
    let said = work.check(&["--case", "5x6@9,0"]).expect_code(2).stderr;
    assert_contains(&said, "5x6@9,0 is off the board");
}

#[test]
fn a_solver_that_refuses_every_size_is_led_to_its_input() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit("KnightsTour.cpp", "return side;", "return 0;");
    let said = work.check(&[]).expect_code(1).stdout;
    let problem = first_problem(&said);
    assert!(
        problem.starts_with("a valid board size or starting square is rejected"),
        "{said}"
    );
    assert_contains(
        problem,
        "Hint: Print the numbers that you read, to check them.",
    );
}

#[test]
fn the_method_that_a_failure_points_to_is_placed() {
    for (language, [file, right, wrong], place) in [
        (
            "cpp",
            ["tourboard.cpp", "--m_visited;", ""],
            "void TourBoard::undo(",
        ),
        (
            "rust",
            ["src/lib.rs", "MOVES.contains(&step)", "true"],
            "fn is_legal(",
        ),
        ("rust", ["src/lib.rs", ".rev()", ""], "fn fmt("),
    ] {
        if language == "cpp" && !have("g++") {
            continue;
        }
        let work = Work::new("tourboard", language);
        work.edit(file, right, wrong);
        let (said, line) = (work.check(&[]).stdout, work.line_of(file, place));
        assert_contains(&said, &format!("` is in {file}, lines {line} to "));
    }
}

#[test]
fn a_method_that_reads_what_another_never_stored_is_not_blamed_alone() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    work.edit("tourboard.cpp", "m_path[m_visited] = square;", "");
    let line = work.line_of("tourboard.cpp", "::place(");
    let said = work.check(&[]).expect_code(1).stdout;
    let place = format!("`place` stored. Its code is in tourboard.cpp, lines {line} to ");
    assert_contains(first_problem(&said), &place);
}

#[test]
fn a_function_that_the_linker_misses_is_shown_where_it_is_declared_and_defined() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit(
        "tourboard.cpp",
        "TourBoard::isComplete() const",
        "isComplete()",
    );
    work.edit("tourboard.cpp", "m_visited == m_rows * m_cols", "false");
    let said = work.check(&[]).expect_code(1).stdout;
    for (file, code) in [
        ("tourboard.h", "bool isComplete() const;"),
        ("tourboard.cpp", "bool isComplete() {"),
    ] {
        let line = work.line_of(file, code);
        assert_contains(&said, &format!("{file}:{line}: {code}"));
    }
}

#[test]
fn the_linkers_missing_name_is_matched_in_any_letter_case() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    let heads = "bool solveproblem(TourBoard &);\nint main";
    work.edit("KnightsTour.cpp", "int main", heads);
    let call = "solveproblem(board)) {";
    work.edit("KnightsTour.cpp", "solveProblem(board)) {", call);
    let line = work.line_of("KnightsTour.cpp", "bool solveProblem");
    let said = work.check(&[]).expect_code(1).stdout;
    assert_contains(&said, &format!("KnightsTour.cpp:{line}: bool solveProblem"));
}

#[test]
fn a_refusal_is_shown_with_the_line_that_printed_it() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit("KnightsTour.cpp", "!board.place", "board.place");
    let line = work.line_of("KnightsTour.cpp", "The start must be");
    let said = work.check(&[]).expect_code(1).stdout;
    assert_contains(&said, &format!("from KnightsTour.cpp, line {line}."));
}

#[test]
fn a_board_that_is_hard_to_read_costs_nothing_and_gets_a_note() {
    for (right, wrong, note) in [
        ("{:4}", "{:2}", "have no space between them"),
        ("writeln!(f)?;", "", "whole board on one line"),
        (
            "for y in (0..",
            "writeln!(f, \"{}\", \"   .\".repeat(self.size.cols))?;\nfor y in (0..",
            "one row too many",
        ),
    ] {
        let work = Work::new("knights-tour", "rust");
        assert!(!work.check(&[]).expect_code(0).stdout.contains(note));
        work.edit("src/lib.rs", right, wrong);
        assert_contains(&work.check(&[]).expect_code(0).stdout, note);
    }
}
