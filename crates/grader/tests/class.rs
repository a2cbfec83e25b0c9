//! The sample class, with each submission's verdicts and score pinned.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use serde_json::Value;
use support::{assert_contains, grader, have, quick_assignment, read_json, repo, run};

/// A line for each submission: its score, whether it needs review, its bugs, and the verdicts of its
/// fair cases with their faults.
const EXPECTED: &str = include_str!("class.expected");

fn grade(folder: &Path) -> Command {
    let mut grade = grader();
    grade
        .arg("grade")
        .arg(quick_assignment(folder, &[]))
        .arg(repo("fixtures/class"));
    grade.args(["--seed", "7", "--out"]).arg(folder.join("out"));
    grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
    grade
}

fn summary(submission: &Value) -> String {
    let mut verdicts = BTreeMap::<String, usize>::new();
    let mut bugs = Vec::new();
    // Whether the goal finishes in time depends on the machine's speed.
    for case in submission["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["group"] != "goal")
    {
        let words = [&case["verdict"], &case["fault"]].map(Value::as_str);
        *verdicts
            .entry(words.into_iter().flatten().collect::<Vec<_>>().join("/"))
            .or_default() += 1;
        bugs.extend(case["bug"].as_str().filter(|bug| !bugs.contains(bug)));
    }
    let verdicts: Vec<String> = verdicts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect();
    let review = if submission["needs_review"] == true {
        " review"
    } else {
        ""
    };
    let id = submission["id"].as_str().unwrap();
    format!(
        "{id}: {}{review} [{}] {}\n",
        submission["score"],
        bugs.join(" "),
        verdicts.join(", ")
    )
}

#[track_caller]
fn assert_as_pinned(folder: &Path) {
    let results = read_json(folder.join("out/results.json"));
    let found: String = results["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(summary)
        .collect();
    assert!(found == EXPECTED, "expected:\n{EXPECTED}\nfound:\n{found}");
}

#[test]
fn each_submission_gets_its_verdicts_score_and_feedback() {
    if !have("g++") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let outcome = run(&mut grade(folder.path())).expect_code(0);
    assert_as_pinned(folder.path());
    assert_contains(&outcome.stdout, "Graded 15 of 15 submissions");
    assert_contains(&outcome.stderr, "[15/15]");

    let read = |name: &str| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert_contains(
        &read("grades.csv"),
        "\nhandout-order,handout-order,100,100,false,30,25,25,20,0,,\n",
    );
    let wraps = read("feedback/wraps-around.txt");
    assert_contains(
        &wraps,
        "✗ 5x5 from (0, 0): move 3 → 4 wraps around the edge",
    );
    assert_contains(&wraps, "4 |   7  [4] 11   8   5\n");
    assert_contains(
        &wraps,
        "Run it again: grader check ./knights-tour --case 5x5@0,0\n",
    );
    assert_eq!(wraps.matches("To fix: the knight wraps").count(), 1);
    assert_contains(&read("feedback/crashes.txt"), "SIGSEGV");
    assert_contains(
        &read("feedback/crashes.txt"),
        "In KnightsTour.cpp, line 12, the recursion never ends",
    );
    assert_contains(&read("feedback/does-not-compile.txt"), "tourboard.h:25");
    assert_contains(&read("feedback/greedy-gives-up.txt"), "3x8@3,0");
}

#[test]
#[ignore = "grades the whole class again; CI runs it"]
fn one_job_gives_the_same_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    run(grade(folder.path()).args(["--jobs", "1"])).expect_code(0);
    assert_as_pinned(folder.path());
}

#[test]
#[ignore = "grades the whole class again; CI runs it"]
fn eight_jobs_beside_busy_loops_give_the_same_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    let mut grade = grade(folder.path());
    let done = AtomicBool::new(false);
    let output = thread::scope(|scope| {
        for _ in 0..2 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let output = grade.args(["--jobs", "8"]).output();
        done.store(true, Relaxed);
        output
    });
    support::Outcome::from(output.unwrap()).expect_code(0);
    assert_as_pinned(folder.path());
}

#[test]
#[ignore = "grades the whole class again; CI runs it"]
#[cfg(target_os = "linux")]
fn the_portable_runner_and_clang_give_the_same_verdicts() {
    if !have("clang++") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    // As on a Mac: clang, no containment, and no way to see that a program waits for input.
    run(grade(folder.path())
        .arg("--no-sandbox")
        .env("CXX", "clang++")
        .env("GRADER_UNWATCHED_INPUT", "1"))
    .expect_code(0);
    assert_as_pinned(folder.path());
    assert_eq!(
        read_json(folder.path().join("out/results.json"))["contained"],
        false
    );
}
