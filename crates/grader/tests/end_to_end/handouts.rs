//! Grades real programs on other courses' handouts. The name of each program's folder begins with
//! its expected result.

use std::fs;
use std::path::{Path, PathBuf};

use grader::assignment::example_names;
use grader::results::Results;
use tempfile::TempDir;

use crate::support::{assert_contains, grader, have, repo, run, write};

fn example(name: &str) -> PathBuf {
    repo("assignments/examples").join(name)
}

fn graded(assignment: &Path, class: &Path, repairs: bool) -> Results {
    let out = TempDir::new().unwrap();
    let mut grade = grader();
    if repairs {
        grade.env_remove("GRADER_NO_REPAIR");
    }
    grade
        .arg("grade")
        .args([assignment, class])
        .args(["--seed", "7", "--out"]);
    run(grade.arg(out.path())).expect_code(0);
    Results::open(out.path()).unwrap()
}

fn assert_marked_as_labelled(results: &Results) {
    for graded in &results.submissions {
        let (has_full_marks, examination) = (graded.score == Some(100.0), &graded.examination);
        let is_as_labelled = match graded.id.split('-').next().unwrap() {
            "right" => has_full_marks && !graded.needs_review,
            "habit" => has_full_marks && examination.convention.is_some(),

            _ => !has_full_marks,
        };
        assert!(
            is_as_labelled,
            "{}/{}: {:?} {:?}",
            results.assignment,
            graded.id,
            examination.doubts,
            examination.failures().next()
        );
    }
}

#[test]
fn each_example_is_copied_by_name_and_its_model_answer_passes() {
    if !have("g++") {
        return;
    }
    let home = TempDir::new().unwrap();
    for name in example_names() {
        let mut copy = grader();
        run(copy
            .args(["assignment", "copy", name, name])
            .current_dir(&home))
        .expect_code(0);
        let mut validate = grader();
        validate
            .args(["assignment", "validate", name, "--solutions"])
            .current_dir(&home);
        let report = run(validate.arg(example(name).join("solutions")))
            .expect_code(0)
            .stdout;
        assert_contains(&report, "✓ model answer cpp gets full marks");
        assert!(!report.contains("warning"), "{report}");
        assert_eq!(
            report.contains("only printed a stored answer"),
            name == "no-input"
        );
    }
}

#[test]
#[ignore = "slow: builds dozens of programs"]
fn right_and_wrong_programs_are_told_apart_under_each_handout() {
    if !["gcc", "g++", "javac", "python3"].into_iter().all(have) {
        return;
    }
    for folder in fs::read_dir(repo("fixtures/handouts")).unwrap() {
        let folder = folder.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        assert_marked_as_labelled(&match example_names().contains(&name) {
            true => graded(&example(name), &folder, false),
            false => graded(&folder, &folder.join("class"), false),
        });
    }
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_slip_is_found_under_each_kind_of_answer() {
    if !have("g++") {
        return;
    }
    for (name, right, wrong) in [
        ("arguments", "row >= 0", "row > 0"),
        ("chessboard", "number = 1;;", "number = 2;;"),
        ("no-input", "col < side", "col < side - 1"),
        ("all-tours", "{2, -1}", "{2, 1}"),
        ("count-tours", "    board[row][col] = 0;\n", ""),
        ("until-stuck", "++number", "number++"),
        ("n-queens", "== row - above", "== row + above"),
        ("linked-list", "int count = 0", "int count = 1"),
        ("calculator", "right == 0", "right != 0"),
    ] {
        let class = TempDir::new().unwrap();
        for file in fs::read_dir(example(name).join("solutions/cpp")).unwrap() {
            let file = file.unwrap();
            let model = fs::read_to_string(file.path()).unwrap();
            write(
                class.path().join("slip").join(file.file_name()),
                model.replacen(right, wrong, 1),
            );
        }
        let graded = graded(&example(name), class.path(), true)
            .submissions
            .remove(0);
        assert_eq!(
            graded.score,
            Some(75.0),
            "{name}: {:?}",
            graded.examination.repair
        );
    }
}

#[test]
fn with_no_input_one_stored_tour_earns_nothing_and_a_person_is_asked() {
    if !have("python3") {
        return;
    }
    let size = knights_tour::Size { rows: 8, cols: 8 };
    let tour = knights_tour::solve(size, knights_tour::Point::new(0, 0)).unwrap();
    let squares: String = tour.squares().map(|square| format!("{square} ")).collect();
    let class = TempDir::new().unwrap();
    write(
        class.path().join("stored/tour.py"),
        format!("print('{squares}')\n"),
    );
    let graded = graded(&example("no-input"), class.path(), false)
        .submissions
        .remove(0);
    assert_eq!((graded.score, graded.needs_review), (Some(0.0), true));
}
