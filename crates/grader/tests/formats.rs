//! Files written for format 1 open whole in every release. The fixtures are frozen: never edit them.

mod support;

use std::fs;

use grader::assignment::{Assignment, TOML_NAME};
use grader::results::Results;
use serde_json::Value;
use support::{assert_contains, grader, read_json, repo, run, write};

/// A frozen TOML, beside the supplied files and harnesses of the folder that it came from.
fn frozen(name: &str, came_from: &str) -> Assignment {
    let mut files = Assignment::open(&repo(came_from).join(name)).unwrap().files;
    let toml = files
        .iter_mut()
        .find(|file| file.path == TOML_NAME)
        .unwrap();
    toml.bytes = fs::read(repo(&format!("fixtures/formats/{name}-1.toml"))).unwrap();
    Assignment::from_files(name, files).unwrap()
}

#[test]
fn an_assignment_for_each_judge_opens() {
    for (name, came_from, points, groups) in [
        ("knights-tour", "assignments", 110.0, 8),
        ("tourboard", "assignments", 100.0, 9),
        ("knights-path", "assignments", 100.0, 9),
        ("leap-year", "fixtures/assignments", 10.0, 3),
    ] {
        let assignment = frozen(name, came_from);
        assert_eq!(
            (assignment.max_score(), assignment.groups.len()),
            (points, groups),
            "{name}"
        );
    }
    assert!(frozen("knights-tour", "assignments").policy.is_some());
}

#[test]
fn a_stored_seed_draws_the_stored_cases() {
    let results = Results::open(&repo("fixtures/formats/results-1.json")).unwrap();
    let drawn = frozen("knights-tour", "assignments").drawn_cases(results.seed);
    let stored = &results.submissions[0].examination.cases;
    assert_eq!(stored.len(), 13);
    assert!(
        stored
            .iter()
            .zip(&drawn)
            .all(|(result, case)| case.gave(result))
    );
}

/// A later release may add fields, but must keep all of these.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value) {
    match old {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| assert_keeps(value, &new[key])),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| assert_keeps(item, &new[index])),
        _ => assert_eq!(old, new),
    }
}

#[test]
fn results_open_whole_and_export() {
    let path = repo("fixtures/formats/results-1.json");
    assert_keeps(
        &read_json(&path),
        &serde_json::to_value(Results::open(&path).unwrap()).unwrap(),
    );
    let exported = run(grader().arg("export").arg(&path).args(["--to", "canvas"])).expect_code(0);
    assert_contains(&exported.stdout, "Bo Fenn,4102,4102,bfenn,,24.6");
}

#[test]
fn results_of_a_newer_format_are_refused_and_kept() {
    let out = tempfile::tempdir().unwrap();
    let newer = r#"{"format": 2, "everything": "else"}"#;
    write(out.path().join("results.json"), newer);
    let export = run(grader()
        .arg("export")
        .arg(out.path())
        .args(["--to", "canvas"]));
    let grade = run(grader()
        .args(["grade", "knights-tour", "--no-sandbox", "--out"])
        .arg(out.path())
        .arg(repo("fixtures/class")));
    for outcome in [export, grade] {
        assert_contains(&outcome.expect_code(2).stderr, "from a newer grader");
    }
    assert_eq!(
        fs::read_to_string(out.path().join("results.json")).unwrap(),
        newer
    );
}
