//! Tests how an instructor adapts an assignment, with `assignment copy` and `assignment validate`.

use std::fs;
use std::path::{Path, PathBuf};

use grader::assignment::{Assignment, built_in_names};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::{
    Outcome, assert_contains, copy_folder, grader, have, quick_assignment, repo, run, write,
};

fn leap_year() -> PathBuf {
    repo("fixtures/assignments/leap-year")
}

fn copy(from: impl AsRef<Path>, to: &Path, flags: &[&str]) -> Outcome {
    run(grader()
        .args(["assignment", "copy"])
        .args([from.as_ref(), to])
        .args(flags))
}

fn validate(assignment: &Path) -> Outcome {
    run(grader().args(["assignment", "validate"]).arg(assignment))
}

#[test]
#[ignore = "runs every case of every built-in assignment; CI runs it"]
fn built_in_starters_fail_and_model_answers_pass() {
    if !have("g++") {
        return;
    }
    built_in_names().into_par_iter().for_each(|name| {
        let mut command = grader();
        command
            .args(["assignment", "validate", name, "--solutions"])
            .arg(repo("fixtures/solutions").join(name));
        let report = run(&mut command).expect_code(0).stdout;
        for language in Assignment::built_in(name).unwrap().starter_languages() {
            assert_contains(
                &report,
                &format!("✓ starter {language} compiles, and leaves work for students to do"),
            );
            assert_contains(
                &report,
                &format!("✓ model answer {language} gets full marks: 100 / 100"),
            );
        }
        assert!(!report.contains("warning"), "{report}");
    });
}

#[test]
fn a_copy_is_the_same_assignment_and_never_overwrites() {
    let home = TempDir::new().unwrap();
    for name in built_in_names() {
        let (whole, public) = (
            home.path().join(name),
            home.path().join(format!("{name}-public")),
        );
        copy(name, &whole, &[]).expect_code(0);
        copy(&whole, &public, &["--for-students"]).expect_code(0);
        let built_in = Assignment::built_in(name).unwrap();
        assert!(Assignment::open(&whole).unwrap().files == built_in.files);
        let public = Assignment::open(&public).unwrap();
        let [copied, own] =
            [public, built_in].map(|it| format!("{:?}", (it.groups, it.hints, it.languages)));
        assert_eq!(copied, own);

        write(whole.join("assignment.toml"), "# edited");
        assert_contains(
            &copy(name, &whole, &[]).expect_code(2).stderr,
            "nothing was written",
        );
        assert_eq!(
            fs::read(whole.join("assignment.toml")).unwrap(),
            b"# edited"
        );
    }
}

#[test]
fn a_copy_for_students_has_no_trace_of_hidden_groups_or_answers() {
    let home = TempDir::new().unwrap();
    let said = copy(leap_year(), home.path(), &["--for-students"])
        .expect_code(0)
        .stdout;
    assert_contains(&said, "leaving out 1 hidden test group");
    let public = Assignment::open(home.path()).unwrap();
    assert_eq!(
        public
            .groups
            .iter()
            .map(|group| group.name.as_str())
            .collect::<Vec<_>>(),
        ["ordinary", "style"]
    );
    assert!(!home.path().join("solutions").exists());
    for file in &public.files {
        let text = String::from_utf8_lossy(&file.bytes);
        assert!(
            !["1900", "2400", "centuries"]
                .iter()
                .any(|secret| text.contains(secret)),
            "{text}"
        );
    }
}

#[test]
fn validate_catches_a_wrong_answer_and_a_starter_that_gives_it_away() {
    if !have("python3") {
        return;
    }
    let report = validate(&leap_year()).expect_code(0).stdout;
    assert_contains(
        &report,
        "✓ starter python compiles, and leaves work for students to do: 4 / 8",
    );
    assert_contains(&report, "✓ model answer python gets full marks: 8 / 8");

    let home = TempDir::new().unwrap();
    copy_folder(&leap_year(), home.path());
    let answer = fs::read_to_string(home.path().join("solutions/python/leap.py")).unwrap();
    write(
        home.path().join("solutions/hasty/leap.py"),
        answer.replace("400", "1000"),
    );
    write(home.path().join("starter/python/leap.py"), answer);
    let report = validate(home.path()).expect_code(1).stdout;
    assert_contains(&report, "✗ starter python gets full marks");
    assert_contains(
        &report,
        "✗ model answer hasty gets 6.5 / 8 and fails 1 test case",
    );
    assert_contains(&report, "2400 in group `centuries`");
}

#[test]
fn validate_warns_of_unfair_cases() {
    let home = TempDir::new().unwrap();
    let assignment = quick_assignment(
        home.path(),
        &[("\"5x5@0,0\"", "\"5x5@0,0\", \"8x8@0,0\", \"5x6@0,0\"")],
    );
    fs::remove_dir_all(assignment.join("starter")).unwrap();
    let report = validate(&assignment).expect_code(0).stdout;
    let warnings: Vec<&str> = report
        .lines()
        .filter(|line| line.starts_with("warning"))
        .collect();
    let [slow, hopeless, untried] = warnings[..] else {
        panic!("{report}")
    };
    assert_contains(slow, "5x6@0,0 in group `tours` is unfair");
    assert_contains(slow, "may need 9.8 seconds");
    assert_contains(hopeless, "[group.goal]");
    assert_contains(untried, "--solutions");
}

#[test]
fn fairness_depends_on_circuits_and_on_the_time_limit() {
    let warnings = |circuit: bool, case: &str, seconds: f64| {
        let home = TempDir::new().unwrap();
        let toml = format!(
            "format = 1\nname = 'a'\nlanguage = {{}}\nlimits.run.cpu_seconds = {seconds}\n\
             judge.tour = {{ circuit = {circuit}, inputs = ['{{rows}} {{cols}} {{x}} {{y}}'] }}\n\
             [[group]]\nname = 'a'\npoints = 1\ntours.cases = ['{case}']"
        );
        write(home.path().join("assignment.toml"), toml);
        Assignment::open(home.path())
            .unwrap()
            .fairness_warnings()
            .len()
    };
    assert_eq!(
        [
            warnings(false, "6x6@0,0", 20.0),
            warnings(true, "6x6@0,0", 20.0)
        ],
        [0, 1]
    );
    assert_eq!(
        [
            warnings(true, "3x10@0,0", 2.0),
            warnings(true, "3x10@0,0", 0.1)
        ],
        [0, 1]
    );
    assert_eq!(
        [
            warnings(false, "5x5@0,0", 0.1),
            warnings(false, "5x5@1,0", 0.1)
        ],
        [0, 1]
    );
}
