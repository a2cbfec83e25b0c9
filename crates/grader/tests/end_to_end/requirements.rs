//! Grades solvers whose output is correct, but whose source is not what the handout asks for.

use std::fs;

use grader::assignment::Assignment;
use grader::judges::tour::TourTask;
use grader::results::{Graded, Results};
use tempfile::TempDir;

use crate::support::{
    assert_contains, copy_folder, grader, have, quick_assignment, repo, run, write,
};

const SEARCH: &str = "    if (board.isComplete()) return true;
    for (const Move &step : MOVES) {
        if (!board.makeMove(step)) continue;
        if (solveProblem(board)) return true;
        board.undo();
    }
    return false;";
const LOOP: &str = "    int tried[226] = {}, depth = 0;
    while (!board.isComplete()) {
        if (tried[depth] < 8) {
            if (board.makeMove(MOVES[tried[depth]++])) tried[++depth] = 0;
        } else if (depth-- == 0) return false; else board.undo();
    }
    return true;";

struct Class(TempDir);

impl Class {
    /// Adds the model answer, with some text of it replaced.
    fn add_changed(&self, name: &str, changes: &[(&str, &str, &str)]) {
        let folder = self.0.path().join("class").join(name);
        copy_folder(&repo("fixtures/solutions/knights-tour/cpp"), &folder);
        for (file, old, new) in changes {
            let text = fs::read_to_string(folder.join(file)).unwrap();
            assert_contains(&text, old);
            write(folder.join(file), text.replace(old, new));
        }
    }

    fn grade(&self, edits: &[(&str, &str)]) -> Vec<Graded> {
        let (assignment, out) = (
            quick_assignment(self.0.path(), edits),
            self.0.path().join("out"),
        );
        let mut grade = grader();
        grade
            .arg("grade")
            .arg(assignment)
            .arg(self.0.path().join("class"));
        grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        run(grade.args(["--seed", "7", "--out"]).arg(&out)).expect_code(0);
        Results::open(&out).unwrap().submissions
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join("out").join(path)).unwrap()
    }
}

/// Returns a program that prints a stored tour for each test case that has one, and otherwise says
/// that there is no tour.
fn stored_answers() -> String {
    let mut branches = String::new();
    for case in Assignment::built_in("knights-tour").unwrap().all_cases() {
        let puzzle = case
            .task
            .get::<TourTask>()
            .and_then(|task| task.valid_puzzle());
        let Some(puzzle) = puzzle else { continue };
        if let Ok(tour) = knights_tour::solve(puzzle.size, puzzle.start) {
            let (size, start) = (puzzle.size, puzzle.start);
            let test = format!(
                "r == {} && c == {} && x == {} && y == {}",
                size.rows, size.cols, start.x, start.y
            );
            let cells = Vec::from_iter(
                size.squares()
                    .map(|at| tour.visit_number(at).unwrap().to_string()),
            );
            let rows = Vec::from_iter(cells.chunks(size.cols).rev().map(|row| row.join(" ")));
            branches += &format!("if ({test}) return !puts({:?});\n", rows.join("\n"));
        }
    }
    format!(
        "#include <cstdio>\nclass TourBoard {{}};\nint main() {{\nint r, c, x, y;\n\
         TourBoard board;\n\
         if (scanf(\"%d %d (%d, %d)\", &r, &c, &x, &y) != 4) return 1;\n{branches}puts(\"No tour is possible.\");\n}}"
    )
}

fn outcome(graded: &Graded) -> (&str, f64, bool, Vec<&str>) {
    let doubtful = graded
        .examination
        .requirements
        .iter()
        .filter(|result| result.met != Some(true));
    let names = doubtful.map(|result| result.name.as_str()).collect();
    (
        &graded.id,
        graded.score.unwrap(),
        graded.needs_review,
        names,
    )
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn each_is_caught_and_explained_and_can_be_made_to_cost_points() {
    if !have("g++") {
        return;
    }
    let class = Class(TempDir::new().unwrap());
    class.add_changed("loop", &[("KnightsTour.cpp", SEARCH, LOOP)]);
    class.add_changed("model", &[]);
    write(
        class.0.path().join("class/stored/KnightsTour.cpp"),
        stored_answers(),
    );
    class.add_changed(
        "vector",
        &[
            (
                "tourboard.h",
                "#include \"point.h\"",
                "#include \"point.h\"\n#include <vector>",
            ),
            (
                "tourboard.h",
                "int m_board[MAX_SIDE][MAX_SIDE];",
                "std::vector<std::vector<int>> m_board;",
            ),
            ("tourboard.h", "m_path[MAX_SIDE * MAX_SIDE]", "m_path[999]"),
            (
                "tourboard.cpp",
                "m_board()",
                "m_board(rows, std::vector<int>(cols))",
            ),
        ],
    );
    let everything = vec![
        "recursion",
        "board-class",
        "board-array",
        "no-stored-answers",
    ];
    assert_eq!(
        Vec::from_iter(class.grade(&[]).iter().map(outcome)),
        [
            ("loop", 100.0, true, vec!["recursion"]),
            ("model", 100.0, false, vec![]),
            ("stored", 0.0, true, everything),
            ("vector", 100.0, false, vec!["board-array"]),
        ]
    );
    assert_contains(
        &class.read("feedback/loop.txt"),
        "✗ A recursive search: KnightsTour.cpp line 9: no function calls",
    );
    assert_contains(
        &class.read("feedback/stored.txt"),
        "knight's tour is written in the code here",
    );
    assert_contains(
        &class.read("feedback/vector.html"),
        "this array gets its size while",
    );

    let with_penalty = class.grade(&[("side = 15\n\n[[", "side = 15\npenalty = 15\n\n[[")]);
    assert_eq!(
        outcome(&with_penalty[3]),
        ("vector", 85.0, false, vec!["board-array"])
    );
}
