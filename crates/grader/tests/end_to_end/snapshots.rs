//! Every sample class is graded, and its results and feedback are compared with
//! `fixtures/snapshots`.
//!
//! After a change that is meant to alter them, run the tests with `UPDATE_SNAPSHOTS=1` and read the
//! diff.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{
    Outcome, assert_contains, assert_snapshot, grader, have, quick_assignment, read_json, repo, run,
};

/// The placeholder for a compiler's message, which differs from one compiler to the next.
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

/// One of the sample classes, and a folder to grade it in.
struct Sample {
    name: &'static str,
    folder: TempDir,
    grade: Command,
}

impl Sample {
    /// With no `assignment`, it is graded as the built-in solver is, with shorter waits.
    fn new(name: &'static str, assignment: Option<&Path>, class: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let assignment =
            assignment.map_or_else(|| quick_assignment(folder.path(), &[]), Path::to_owned);
        let mut grade = grader();
        grade.arg("grade").arg(assignment).arg(repo(class));
        grade
            .args(["--seed", "7", "--out"])
            .arg(folder.path().join("out"));
        grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        Self {
            name,
            folder,
            grade,
        }
    }

    fn class() -> Self {
        Self::new("class", None, "fixtures/class")
    }

    fn results(&self) -> Value {
        read_json(self.folder.path().join("out/results.json"))
    }

    #[track_caller]
    fn assert_marks(&self) {
        let all: Vec<String> = list(&self.results(), "submissions")
            .iter()
            .map(marks)
            .collect();
        assert_snapshot(&format!("{}.marks", self.name), &all.join("\n"));
    }

    #[track_caller]
    fn assert_as_snapshot(&mut self) -> Outcome {
        let outcome = run(&mut self.grade).expect_code(0);
        self.assert_marks();
        // Other systems word a crash in other ways.
        if cfg!(target_os = "linux") {
            let (out, results) = (self.folder.path().join("out"), self.results());
            let all = list(&results, "submissions")
                .iter()
                .map(|submission| feedback(&out, submission));
            let all: Vec<String> = all.collect();
            assert_snapshot(
                &format!("{}.feedback", self.name),
                &all.join("\n========\n\n"),
            );
        }
        outcome
    }
}

#[test]
#[ignore = "grades a whole class; CI runs it"]
fn the_sample_class() {
    if !have("g++") {
        return;
    }
    let mut class = Sample::class();
    // More jobs than cores make the machine busy, which must change no mark.
    class.grade.args(["--jobs", "8"]);
    let outcome = class.assert_as_snapshot();
    assert_contains(&outcome.stdout, "Graded 15 of 15 submissions");
    assert_contains(&outcome.stderr, "[15/15]");
    let grades = fs::read_to_string(class.folder.path().join("out/grades.csv")).unwrap();
    assert_contains(
        &grades,
        "\nhandout-order,handout-order,100,100,false,30,25,25,20,0,,\n",
    );
}

/// As on a Mac: clang, no containment, and no way to see that a program waits for input.
#[test]
#[ignore = "grades the whole class again; CI runs it"]
#[cfg(target_os = "linux")]
fn one_job_with_clang_and_the_portable_runner_gives_the_same_marks() {
    if !have("clang++") {
        return;
    }
    let mut class = Sample::class();
    class
        .grade
        .args(["--no-sandbox", "--jobs", "1"])
        .env("CXX", "clang++");
    run(class.grade.env("GRADER_UNWATCHED_INPUT", "1")).expect_code(0);
    class.assert_marks();
    assert_eq!(class.results()["contained"], false);
}

#[test]
#[ignore = "grades a whole class; CI runs it"]
fn solvers_in_the_other_languages() {
    if have("gcc") && have("javac") && have("python3") {
        // Whether Python searches the whole of 5x5 within the shorter wait depends on the machine.
        let folder = TempDir::new().unwrap();
        let assignment = quick_assignment(folder.path(), &[(r#", "5x5@1,0""#, "")]);
        Sample::new("languages", Some(&assignment), "fixtures/languages").assert_as_snapshot();
    }
}

#[test]
fn games() {
    if have("g++") && have("gcc") {
        Sample::new(
            "knights-path",
            Some(Path::new("knights-path")),
            "fixtures/knights-path",
        )
        .assert_as_snapshot();
    }
}

#[test]
fn board_classes() {
    if have("g++") {
        Sample::new(
            "tourboard",
            Some(Path::new("tourboard")),
            "fixtures/tourboard",
        )
        .assert_as_snapshot();
    }
}

#[test]
fn an_assignment_with_expected_text() {
    if have("python3") {
        let assignment = repo("fixtures/assignments/leap-year");
        Sample::new(
            "leap-year",
            Some(&assignment),
            "fixtures/assignments/leap-year/solutions",
        )
        .assert_as_snapshot();
    }
}
