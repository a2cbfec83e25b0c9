//! Watches the searches of real programs in each language, and checks what students and markers are
//! shown.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};

use grader::results::{Graded, Results, SearchStep};
use serde_json::Value;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::review::served::Served;
use crate::support::{
    assert_contains, copy_folder, grader, have, quick_assignment, repo, run, write,
};

const MARKUP: &str = "</script><img src=x onerror=window.owned=1>";

/// Grades the folder `class` into the folder `out`.
fn grade(root: &Path) -> Vec<Graded> {
    let assignment = quick_assignment(root, &[]);
    let mut grade = grader();
    grade.arg("grade").arg(assignment).current_dir(root);
    run(grade.args(["class", "--seed", "7", "--out", "out"])).expect_code(0);
    Results::open(&root.join("out")).unwrap().submissions
}

/// A class of one C++ solver that never undoes a move, and has markup in a comment.
fn class_without_an_undo(root: &Path) -> PathBuf {
    let folder = root.join("class/no-undo");
    copy_folder(&repo("fixtures/class/no-undo"), &folder);
    let main = folder.join("KnightsTour.cpp");
    write(&main, fs::read_to_string(&main).unwrap() + "// " + MARKUP);
    folder
}

#[test]
#[ignore = "slow: builds and grades a class"]
fn a_missing_undo_is_seen_in_every_language() {
    if !["gcc", "g++", "javac", "python3", "rustc"]
        .into_iter()
        .all(have)
    {
        return;
    }
    let root = TempDir::new().unwrap();
    let solvers = [
        ("languages/c", "tour.c", "board[y][x] = 0;"),
        (
            "solutions/knights-tour/cpp",
            "KnightsTour.cpp",
            "board.undo();",
        ),
        ("languages/java", "Solver.java", "board[y][x] = 0;"),
        ("languages/python", "search.py", "board[y][x] = 0"),
        (
            "solutions/knights-tour/rust",
            "src/main.rs",
            "board.undo();",
        ),
    ];
    for (fixture, file, undo) in solvers {
        let folder = root
            .path()
            .join("class")
            .join(fixture.rsplit('/').next().unwrap());
        copy_folder(&repo("fixtures").join(fixture), &folder);
        let text = fs::read_to_string(folder.join(file)).unwrap();
        assert_contains(&text, undo);
        write(folder.join(file), text.replace(undo, ""));
    }
    let class = grade(root.path());
    assert_eq!(class.len(), solvers.len());
    for (graded, (fixture, file, _)) in class.iter().zip(solvers) {
        let search = graded.examination.search.as_ref().unwrap();
        let faults = search
            .faults()
            .map(|step| (step.name, step.file.as_deref()));
        assert_eq!(
            Vec::from_iter(faults),
            [(SearchStep::Undo, Some(file))],
            "{fixture}"
        );
    }
}

#[test]
fn a_student_replays_their_search_up_to_its_first_wrong_move() {
    let (true, Some(mut browser)) = (have("g++"), Browser::start()) else {
        return;
    };
    let root = TempDir::new().unwrap();
    let folder = class_without_an_undo(root.path());
    let check = |page: &Path| {
        let mut check = grader();
        check.arg("check").arg(quick_assignment(root.path(), &[]));
        run(check.arg(&folder).arg("--replay").arg(page))
    };
    let page = root.path().join("search.html");
    let feedback = check(&page).expect_code(1).stdout;
    assert_contains(
        &feedback,
        "Fix this first\n✗ Undoing a move: KnightsTour.cpp, line 13",
    );
    assert_contains(&feedback, "✓ Trying every move");
    browser.open(&page, 1280);
    assert_contains(
        &browser.texts("#now").concat(),
        "was still marked as visited",
    );
    assert_contains(&browser.texts("body").concat(), MARKUP);
    assert_eq!(browser.eval("window.owned ?? null"), Value::Null);
    browser.assert_is_accessible();
    assert_eq!(browser.complaints(), [] as [&Value; 0]);

    let source = folder.join("KnightsTour.cpp");
    let before = fs::read(&source).unwrap();
    assert_contains(&check(&source).expect_code(2).stderr, ".html");
    assert_eq!(fs::read(&source).unwrap(), before);
}

#[test]
fn a_marker_overrules_a_step_with_a_key() {
    let (true, Some(mut browser)) = (have("g++"), Browser::start()) else {
        return;
    };
    let root = TempDir::new().unwrap();
    class_without_an_undo(root.path());
    assert_eq!(grade(root.path())[0].score, Some(63.75));
    let served = Served::start(&root.path().join("out"), "first");
    let queue = served.page("?all=1");
    let key = &regex::Regex::new(r"\?s=(\w+)")
        .unwrap()
        .captures(&queue)
        .unwrap()[1];
    assert_contains(&served.page(&format!("?replay={key}")), "Your search on");
    browser.visit(&format!("{}?s={key}", served.link), 1280);
    browser.wait_until_idle();
    browser.assert_is_accessible();
    // The undo is the seventh step.
    browser.keys(&["G"]);
    browser.wait_until_idle();
    drop(served);
    let graded = &grade(root.path())[0];
    let undo = graded
        .examination
        .search
        .as_ref()
        .unwrap()
        .step(SearchStep::Undo);
    assert_eq!((graded.score, undo.unwrap().overruled), (Some(75.0), true));
}
