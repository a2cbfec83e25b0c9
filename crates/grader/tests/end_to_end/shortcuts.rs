//! Checks that the grader's ways of saving time change no result.

use std::collections::HashSet;

use crate::support::{assert_contains, have, quick_assignment, run};
use crate::work::Work;

const JAVA: &str = "Solver.java";
const BEFORE_THE_SEARCH: &str = "if (!solve(";

#[test]
fn cases_that_share_a_jvm_each_get_their_own_static_variables() {
    if !have("javac") {
        return;
    }
    let work = Work::solver_in("java");
    work.edit(
        JAVA,
        "public static void main",
        "static int runs;\npublic static void main",
    );
    work.edit(JAVA, BEFORE_THE_SEARCH, "if (runs++ > 0 || !solve(");
    work.edit(
        JAVA,
        "for (int y = board.length - 1",
        "in.close();\nfor (int y = board.length - 1",
    );
    assert_contains(&work.check(&[]).expect_code(0).stdout, "Score: 100 / 100");
}

#[test]
#[ignore = "slow: starts a JVM for each case"]
fn a_crash_in_a_shared_jvm_is_reported_as_it_is_at_home() {
    if !have("javac") {
        return;
    }
    let work = Work::solver_in("java");
    let crash = "if (board.length == 8) board[8][0] = 1;\nif (!solve(";
    work.edit(JAVA, BEFORE_THE_SEARCH, crash);
    let said = work.check(&[]).expect_code(1).stdout;
    assert_contains(&said, "✓ Tours on 5x5");
    assert_contains(&said, "ArrayIndexOutOfBoundsException");
    assert!(!said.contains("GraderCases"), "{said}");
}

#[test]
#[ignore = "slow: starts a JVM for each case"]
fn cases_share_a_jvm_unless_some_are_hidden() {
    if !have("javac") {
        return;
    }
    let work = Work::solver_in("java");
    let gives_its_process = "if (board.length == 7) {\nin.nextInt();\nin.nextInt();\n\
        System.out.println(\"No tour. \" + ProcessHandle.current().pid());\nreturn;\n}\nif (!solve(";
    work.edit(JAVA, BEFORE_THE_SEARCH, gives_its_process);
    let processes_and_failures = |edits: &[(&str, &str)]| {
        let assignment = quick_assignment(&work.beside(&edits.len().to_string()), edits);
        let results = run(work.grader().arg("check").arg(assignment).arg("--json")).json();
        let cases = results["submissions"][0]["cases"]
            .as_array()
            .unwrap()
            .iter();
        let outputs = cases.filter_map(|case| case["exchange"]["output"].as_str());
        let outputs = Vec::from_iter(outputs.filter(|output| output.contains("No tour. ")));
        (HashSet::<_>::from_iter(&outputs).len(), outputs.len())
    };
    let (processes, failures) = processes_and_failures(&[]);
    assert!(2 * processes < failures, "{processes} for {failures}");
    let hide = ("name = \"oblong\"", "name = \"oblong\"\nhidden = true");
    let (processes, failures) = processes_and_failures(&[hide]);
    assert!(
        failures > 1 && processes == failures,
        "{processes} for {failures}"
    );
}

#[test]
fn a_search_is_watched_even_if_two_files_use_the_same_private_name() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    for file in ["KnightsTour.cpp", "tourboard.cpp"] {
        let include = "#include \"tourboard.h\"";
        work.edit(
            file,
            include,
            &format!("{include}\nstatic int helper() {{ return 0; }}"),
        );
    }
    work.edit("KnightsTour.cpp", "board.undo();", "");
    assert_contains(&work.check(&[]).expect_code(1).stdout, "✗ Undoing a move");
}

#[test]
fn a_static_variable_in_a_header_stays_separate_in_each_file_of_the_watched_copy() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit(
        "tourboard.h",
        "class TourBoard",
        "static bool mayUndo;\nclass TourBoard",
    );
    work.edit(
        "tourboard.cpp",
        "void TourBoard::undo() {",
        "void TourBoard::undo() {\nif (!mayUndo) return;",
    );
    work.edit(
        "KnightsTour.cpp",
        "int main() {",
        "int main() {\nmayUndo = true;",
    );
    assert_contains(&work.check(&[]).expect_code(1).stdout, "✗ Undoing a move");
}

#[test]
#[ignore = "slow: Python searches every start"]
fn a_search_that_does_not_finish_8x8_is_watched_there() {
    if !have("python3") {
        return;
    }
    let work = Work::solver_in("python");
    let notes = || {
        let results = work.check(&["--json", "--case", "8x8@3,3"]).json();
        results["submissions"][0]["notes"].to_string()
    };
    assert_contains(
        &notes(),
        "moves of your search on that board, and found no mistake.",
    );
    work.edit("search.py", "0 <= x + dx", "-(rows * cols // 64) <= x + dx");
    let notes = notes();
    assert_contains(&notes, "which is off the board");
    assert_contains(&notes, "Look at search.py, line");
}
