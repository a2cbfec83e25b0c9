//! Every sample class is graded, and its results and feedback are compared with `fixtures/snapshots`.
//!
//! After a change that is meant to alter them, run the tests with `UPDATE_SNAPSHOTS=1` and read the diff.

mod support;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;
use support::{grader, have, quick_assignment, read_json, repo, run};

/// Stands for whatever differs from one compiler to the next.
const COMPILERS_WORDS: &str = "(the compiler's words)";

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// A submission's score, its reasons for review, and how each case was judged.
fn marks(submission: &Value) -> String {
    let mut text = format!(
        "== {}: {}\n",
        submission["id"].as_str().unwrap(),
        submission["score"]
    );
    for reason in list(submission, "review") {
        writeln!(text, "review: {}", reason.as_str().unwrap()).unwrap();
    }
    for group in list(submission, "groups") {
        writeln!(
            text,
            "{}: {}",
            group["name"].as_str().unwrap(),
            group["score"]
        )
        .unwrap();
        // Whether the goal finishes in time depends on the machine's speed.
        let cases = list(submission, "cases")
            .iter()
            .filter(|case| case["group"] == group["name"] && group["name"] != "goal");
        let judged: Vec<(&str, String)> = cases
            .map(|case| (case["name"].as_str().unwrap(), judgement(case)))
            .collect();
        for alike in judged.chunk_by(|a, b| a.1 == b.1) {
            let names: Vec<&str> = alike.iter().map(|(name, _)| *name).collect();
            writeln!(text, "  {}: {}", alike[0].1, names.join(" ")).unwrap();
        }
    }
    text
}

fn judgement(case: &Value) -> String {
    let words = ["verdict", "fault", "bug"].map(|key| case[key].as_str());
    words.into_iter().flatten().collect::<Vec<_>>().join("/")
}

/// A submission's feedback, without what depends on the compiler or on the machine's speed.
fn feedback(out: &Path, submission: &Value) -> String {
    let path = out.join(format!(
        "feedback/{}.txt",
        submission["id"].as_str().unwrap()
    ));
    let text = fs::read_to_string(path).unwrap();
    let (mut kept, mut is_compilers) = (String::new(), false);
    for line in text.lines() {
        is_compilers &= !line.is_empty();
        if let Some((ours, _)) = line.split_once("The compiler says") {
            writeln!(kept, "{ours}{COMPILERS_WORDS}").unwrap();
            is_compilers = ours.is_empty();
        } else if !is_compilers {
            writeln!(kept, "{line}").unwrap();
        }
    }
    let unbuilt = list(submission, "cases")
        .iter()
        .find(|case| case["bug"] == "does-not-build");
    match unbuilt.and_then(|case| case["message"].as_str()?.split_once(": ")) {
        Some((_, complaint)) => kept.replace(complaint, COMPILERS_WORDS),
        None => kept,
    }
}

#[track_caller]
fn assert_snapshot(name: &str, found: &str) {
    let path = repo("fixtures/snapshots").join(name);
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        support::write(&path, found);
    }
    let stored = fs::read_to_string(path).unwrap();
    let diff = similar::TextDiff::from_lines(&stored, found)
        .unified_diff()
        .to_string();
    assert!(diff.is_empty(), "{name} has changed:\n{diff}");
}

#[track_caller]
fn assert_as_snapshot(name: &str, assignment: &Path, class: &str) {
    let out = tempfile::tempdir().unwrap();
    let mut grade = grader();
    grade
        .arg("grade")
        .arg(assignment)
        .arg(repo(class))
        .args(["--seed", "7", "--out"])
        .arg(out.path());
    run(grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"))).expect_code(0);
    let results = read_json(out.path().join("results.json"));
    let submissions = list(&results, "submissions");
    let all_marks: Vec<String> = submissions.iter().map(marks).collect();
    assert_snapshot(&format!("{name}.marks"), &all_marks.join("\n"));
    // Other systems word a crash in other ways.
    if cfg!(target_os = "linux") {
        let all_feedback: Vec<String> = submissions
            .iter()
            .map(|submission| feedback(out.path(), submission))
            .collect();
        assert_snapshot(
            &format!("{name}.feedback"),
            &all_feedback.join("\n========\n\n"),
        );
    }
}

#[test]
fn the_sample_class() {
    if have("g++") {
        let folder = tempfile::tempdir().unwrap();
        assert_as_snapshot(
            "class",
            &quick_assignment(folder.path(), &[]),
            "fixtures/class",
        );
    }
}

#[test]
fn solvers_in_the_other_languages() {
    if have("gcc") && have("javac") && have("python3") {
        let folder = tempfile::tempdir().unwrap();
        assert_as_snapshot(
            "languages",
            &quick_assignment(folder.path(), &[]),
            "fixtures/languages",
        );
    }
}

#[test]
fn games() {
    if have("g++") && have("gcc") {
        assert_as_snapshot(
            "knights-path",
            Path::new("knights-path"),
            "fixtures/knights-path",
        );
    }
}

#[test]
fn board_classes() {
    if have("g++") {
        assert_as_snapshot("tourboard", Path::new("tourboard"), "fixtures/tourboard");
    }
}

#[test]
fn an_assignment_with_expected_text() {
    if have("python3") {
        let assignment = repo("fixtures/assignments/leap-year");
        assert_as_snapshot(
            "leap-year",
            &assignment,
            "fixtures/assignments/leap-year/solutions",
        );
    }
}
