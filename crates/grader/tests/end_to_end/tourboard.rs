//! Tests part 1 on correct and wrong classes in C++ and Rust, which are compiled with the real
//! harness.

use std::fs;
use std::path::Path;

use crate::support::{assert_contains, copy_folder, grader, repo, run, write};
use serde_json::Value;

/// What `check --json` says of one submission.
struct Checked(Value);

fn check(folder: &Path) -> Checked {
    check_with(Path::new("tourboard"), folder, &[])
}

fn check_with(assignment: &Path, folder: &Path, flags: &[&str]) -> Checked {
    let outcome = run(grader()
        .arg("check")
        .arg(assignment)
        .arg(folder)
        .arg("--json")
        .args(flags));
    Checked(outcome.json()["submissions"][0].take())
}

/// Checks the Rust model answer with some text replaced. Rust builds in a third of the time.
fn check_changed(changes: &[(&str, &str)], flags: &[&str]) -> Checked {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repo("fixtures/solutions/tourboard/rust"), folder.path());
    change(&folder.path().join("src/lib.rs"), changes);
    check_with(Path::new("tourboard"), folder.path(), flags)
}

fn change(file: &Path, changes: &[(&str, &str)]) {
    let mut text = fs::read_to_string(file).unwrap();
    for (old, new) in changes {
        assert_contains(&text, old);
        text = text.replace(old, new);
    }
    write(file, text);
}

impl Checked {
    fn failed(&self) -> impl Iterator<Item = &Value> {
        self.0["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["passed"] == false)
    }

    fn failed_groups(&self) -> Vec<&str> {
        let mut groups: Vec<&str> = self
            .failed()
            .map(|case| case["group"].as_str().unwrap())
            .collect();
        groups.dedup();
        groups
    }

    #[track_caller]
    fn assert_full_marks(&self) {
        assert_eq!(self.failed().next(), None);
        assert_eq!(
            (&self.0["score"], &self.0["needs_review"]),
            (&100.0.into(), &false.into()),
            "{}",
            self.0["review"]
        );
    }

    /// Returns the failed case's detail.
    #[track_caller]
    fn assert_fails(&self, name: &str, verdict: &str, bug: &str, message: &str) -> &str {
        let case = self
            .failed()
            .find(|case| case["name"] == name)
            .unwrap_or_else(|| panic!("{name} passed"));
        assert_eq!(
            (&case["verdict"], &case["bug"]),
            (&verdict.into(), &bug.into()),
            "{case:#}"
        );
        assert_contains(case["message"].as_str().unwrap(), message);
        case["detail"].as_str().unwrap_or_default()
    }
}

#[test]
fn the_crate_gets_full_marks() {
    check(&repo("crates/tourboard")).assert_full_marks();
}

#[test]
#[ignore = "builds the starters against every part of the harness; CI runs it"]
fn the_starters_build_quietly_and_earn_nothing() {
    for language in ["cpp", "rust"] {
        let starter = check(&repo("assignments/tourboard/starter").join(language));
        assert_eq!(
            (&starter.0["score"], &starter.0["compiler_messages"]),
            (&0.0.into(), &"".into())
        );
        assert!(
            starter
                .failed()
                .all(|case| case["verdict"] != "build-failed")
        );
    }
}

#[test]
fn every_copy_of_the_supplied_point_is_the_same() {
    let point =
        |folder: &str| fs::read(repo("assignments").join(folder).join("cpp/point.h")).unwrap();
    for folder in ["tourboard/supplied", "tourboard/starter"] {
        assert!(
            point(folder) == point("knights-tour/supplied"),
            "{folder} differs"
        );
    }
}

#[test]
fn a_missing_or_misdeclared_method_costs_only_its_own_group() {
    let checked = check_changed(
        &[
            ("fn undo(", "fn take_back("),
            ("fn is_complete(&self)", "fn is_complete(&self, _: u8)"),
        ],
        &[],
    );
    assert_eq!(checked.failed_groups(), ["undo", "completion"]);
    assert_eq!(
        (&checked.0["score"], &checked.0["needs_review"]),
        (&80.0.into(), &true.into())
    );
    checked.assert_fails(
        "undo-once",
        "build-failed",
        "missing-method",
        "`fn undo(&mut self) -> Option<Point>`",
    );
}

#[test]
fn a_class_that_fits_nothing_may_only_have_to_compile() {
    let submission = repo("fixtures/tourboard/cpp-other-names");

    let assignment = tempfile::tempdir().unwrap();
    copy_folder(&repo("assignments/tourboard"), assignment.path());
    let toml = assignment.path().join("assignment.toml");
    let text = fs::read_to_string(&toml).unwrap();
    let groups = &text[text.find("\n[[group]]").unwrap()..text.find("[hints]").unwrap()];
    change(
        &toml,
        &[(
            groups,
            "\n[[group]]\nname = 'builds'\npoints = 100\n[group.builds]\n",
        )],
    );
    check_with(assignment.path(), &submission, &[]).assert_full_marks();

    let broken = tempfile::tempdir().unwrap();
    write(broken.path().join("board.h"), "class Board { int side }");
    let checked = check_with(assignment.path(), broken.path(), &[]);
    checked.assert_fails(
        "builds",
        "build-failed",
        "does-not-build",
        "board.h, line 1",
    );
}

#[test]
fn an_error_in_the_students_own_file_is_a_failed_build() {
    let checked = check_changed(
        &[("self.path.pop()?;", "self.path.pop()?")],
        &["--case", "moves-all-eight"],
    );
    checked.assert_fails(
        "moves-all-eight",
        "build-failed",
        "does-not-build",
        "src/lib.rs, line ",
    );
}

#[test]
fn overrunning_the_array_is_no_way_to_refuse_a_size() {
    let overrun = "let _ = [0; MAX_SIDE][size.rows - 1]; if size.cols > MAX_SIDE {";
    let checked = check_changed(
        &[("if size.rows > MAX_SIDE || size.cols > MAX_SIDE {", overrun)],
        &["--case", "limit-rows"],
    );
    checked.assert_fails("limit-rows", "crashed", "crash", "index out of bounds");
}

#[test]
fn an_undo_that_writes_before_the_array_fails_though_it_does_no_harm() {
    if !crate::support::have("g++") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repo("fixtures/solutions/tourboard/cpp"), folder.path());
    let changes = [
        (
            "void TourBoard::undo() {\n    if (m_visited == 0) return;",
            "void TourBoard::undo() {",
        ),
        ("    --m_visited;", "    if (m_visited > 0) --m_visited;"),
    ];
    change(&folder.path().join("tourboard.cpp"), &changes);
    let checked = check_with(Path::new("tourboard"), folder.path(), &["--no-repair"]);
    assert_eq!(checked.failed_groups(), ["undo"]);
    assert_eq!(checked.0["doubts"][0]["kind"], "crashed");
    let details = String::from_iter(checked.failed().filter_map(|case| case["detail"].as_str()));
    assert_contains(
        &details,
        "tourboard.cpp, line 54, the index -1 is out of range",
    );
}
