//! One solver in many conventions and wordings, through `check --program`.

mod support;

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::Value;
use support::{assert_contains, grader, have, knights_tour, quick_assignment, repo, run};

fn solver() -> &'static PathBuf {
    static SOLVER: OnceLock<PathBuf> = OnceLock::new();
    SOLVER.get_or_init(|| {
        let binary = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("habits{}", std::env::consts::EXE_SUFFIX));
        let source = repo("fixtures/habits/habits.cpp");
        run(Command::new("g++")
            .args(["-std=c++17", "-O2", "-o"])
            .arg(&binary)
            .arg(source))
        .expect_code(0);
        binary
    })
}

/// Checks the solver on some of the built-in cases, with the assignment's text changed by `edits`.
fn check_with(habits: &str, edits: &[(&str, &str)]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let fewer_boards = [
        (r#"boards = ["5x5"]"#, r#"boards = ["4x3"]"#),
        ("5x5@1,0", "4x5@1,1"),
        (
            r#""4x5", "5x4", "4x6", "6x4", "3x4", "4x3""#,
            r#""3x4", "5x4""#,
        ),
        (r#""3x7", "7x3", "3x8", "8x3""#, ""),
        (r#""3x4", "5x4", "3x7""#, r#""4x3""#),
    ];
    let assignment = quick_assignment(folder.path(), &[&fewer_boards, edits].concat());
    let mut check = grader();
    check
        .arg("check")
        .arg(assignment)
        .args(["--json", "--program"])
        .arg(solver())
        .arg("--")
        .args(habits.split(' '));
    run(&mut check).json()["submissions"][0].take()
}

fn check(habits: &str) -> Value {
    check_with(habits, &[])
}

fn verdict<'a>(submission: &'a Value, case: &str) -> &'a str {
    let mut cases = submission["cases"].as_array().unwrap().iter();
    cases.find(|each| each["name"] == case).unwrap()["verdict"]
        .as_str()
        .unwrap()
}

#[track_caller]
fn assert_full_marks(habits: &str) -> Value {
    let submission = check(habits);
    assert_eq!(submission["score"], 100.0, "{habits}: {submission:#}");
    assert_eq!(
        submission["needs_review"], false,
        "{habits}: {}",
        submission["review"]
    );
    submission
}

#[test]
fn the_workspace_solver_gets_full_marks_on_every_case() {
    let outcome = run(grader()
        .args(["check", "knights-tour", "--program"])
        .arg(knights_tour()))
    .expect_code(0);
    assert_contains(&outcome.stdout, "Score: 100 / 100");
    assert_contains(
        &outcome.stdout,
        "Well done: your program found a tour of 8x8",
    );
    assert!(
        !outcome.stdout.contains("Unlike the handout"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn one_case_can_be_any_start_on_a_board_of_the_assignment() {
    let check = |case| {
        run(grader()
            .args(["check", "knights-tour", "--case", case, "--program"])
            .arg(knights_tour()))
    };
    assert_contains(&check("8x8@a1").expect_code(0).stdout, "✓ 8x8 from (0, 0)");
    assert_contains(
        &check("9x9@0,0").expect_code(2).stderr,
        "has no case `9x9@0,0`",
    );
}

#[test]
fn any_consistent_convention_gets_full_marks_and_is_named() {
    if !have("g++") {
        return;
    }
    for (habits, named) in [
        ("bare", "`x y`"),
        ("comma from-one", "counts rows and columns from 1"),
        ("top-down from-zero", "prints the first row at the top"),
        (
            "bare row-first top-down from-one",
            "takes the start's row before its column",
        ),
        ("columns-first", "takes the first side as the width"),
        ("sideways top-down", "takes the first side as the width"),
        ("list row-first from-one", "counts rows and columns from 1"),
    ] {
        assert_contains(
            assert_full_marks(habits)["convention"].as_str().unwrap(),
            named,
        );
    }
    assert_eq!(
        assert_full_marks("as-in-the-handout")["convention"],
        Value::Null
    );
}

#[test]
fn an_instructor_can_put_points_on_the_convention_and_on_bad_input() {
    if !have("g++") {
        return;
    }
    let edits = [
        (
            "points = 0\n[group.convention]",
            "points = 5\n[group.convention]",
        ),
        (
            "points = 0\n[group.bad_input]",
            "points = 4\n[group.bad_input]",
        ),
    ];
    assert_eq!(check_with("as-in-the-handout", &edits)["score"], 109.0);
    assert_eq!(check_with("top-down", &edits)["score"], 104.0);
    assert_eq!(check_with("checks-nothing", &edits)["score"], 107.0);
}

#[test]
fn what_happens_around_a_right_answer_costs_nothing() {
    if !have("g++") {
        return;
    }
    for habits in [
        "banner",
        "reads-to-end",
        "to-stderr",
        "plays-again",
        "spins-after",
        "finnish",
    ] {
        assert_full_marks(habits);
    }
    assert_contains(
        &assert_full_marks("aborts-after")["notes"].to_string(),
        "The answer counts",
    );
}

#[test]
fn unknown_words_that_could_mean_something_else_go_to_a_person() {
    if !have("g++") {
        return;
    }
    for (habits, words) in [
        ("finnish checks-nothing", "Ratsu eksyi matkalla"),
        ("silent counts", "Total: 0"),
    ] {
        let submission = check(habits);
        assert_eq!(submission["score"], 100.0, "{habits}");
        assert_contains(&submission["review"].to_string(), words);
    }
}

#[test]
fn a_bug_is_not_taken_for_one_that_earns_partial_credit() {
    if !have("g++") {
        return;
    }
    for (habits, expected, mistaken) in [
        ("needs-five", "gives-up", "rows-and-columns"),
        ("bad-offset", "not-a-knights-move", "edge-wrap"),
        ("one-short", "unfinished-board", "gives-up"),
    ] {
        let submission = check(habits);
        let bugs: Vec<&str> = submission["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|case| case["bug"].as_str())
            .collect();
        assert!(
            bugs.contains(&expected) && !bugs.contains(&mistaken),
            "{habits}: {bugs:?}"
        );
    }
}

#[test]
fn silence_a_banner_a_boast_and_an_exception_are_no_claims() {
    if !have("g++") {
        return;
    }
    for (habits, expected) in [
        ("silent", "unreadable"),
        ("silent banner", "unreadable"),
        ("silent boasts", "unreadable"),
        ("throws", "crashed"),
    ] {
        let submission = check(habits);
        assert_eq!(
            (verdict(&submission, "4x4@0,0"), &submission["score"]),
            (expected, &80.0.into()),
            "{habits}"
        );
        assert_eq!(
            submission["needs_review"],
            expected == "unreadable",
            "{habits}"
        );
    }
}

#[test]
fn a_denial_beside_a_tour_is_a_missing_else() {
    if !have("g++") {
        return;
    }
    let submission = check("missing-else");
    assert_eq!(
        [
            verdict(&submission, "5x5@0,0"),
            verdict(&submission, "4x4@0,0")
        ],
        ["tour", "unreadable"]
    );
    assert_contains(&submission["notes"].to_string(), "An `else` may be missing");
}

#[test]
fn on_the_goal_only_a_wrong_answer_costs_marks() {
    if !have("g++") {
        return;
    }
    let slow = assert_full_marks("skips-8x8");
    assert_eq!(verdict(&slow, "8x8@3,3"), "timeout");
    assert_contains(&slow["notes"].to_string(), "That costs nothing");
    assert_eq!(check("wrong-on-8x8")["score"], 90.0);
}

#[test]
fn a_search_that_cannot_stop_keeps_the_marks_for_its_tours() {
    if !have("g++") {
        return;
    }
    let submission = check("loops-if-none");
    assert_eq!(
        (&submission["score"], &submission["needs_review"]),
        (&80.0.into(), &true.into())
    );
    assert_eq!(verdict(&submission, "8x8@3,3"), "skipped");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_wants_more_input_is_told_so() {
    if !have("g++") {
        return;
    }
    let submission = check("asks-for-more");
    assert_eq!(verdict(&submission, "5x5@0,0"), "waiting-for-input");
    assert_contains(
        &submission["review"].to_string(),
        "It waited for more input",
    );
}

#[test]
fn a_sound_program_with_another_dialogue_goes_to_a_person() {
    if !have("g++") {
        return;
    }
    for (habits, reason) in [
        (
            "bare checks-nothing asks-for-more",
            "asks for more input after the start",
        ),
        ("checks-nothing press-enter", "waits for Enter"),
        ("bare checks-nothing menu", "something else before the rows"),
        ("bare checks-nothing one-side", "one side only"),
    ] {
        assert_contains(&check(habits)["review"].to_string(), reason);
    }
}

#[test]
fn a_program_that_works_only_unoptimised_goes_to_a_person() {
    if !have("gcc") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    // Real undefined behaviour differs between compilers, so this fault asks whether it is optimised.
    let fault = "#ifdef __OPTIMIZE__\n__builtin_trap();\n#endif\nif (!solve(x, y, 1))";
    let source = std::fs::read_to_string(repo("fixtures/benchmark/tour.c")).unwrap();
    support::write(
        folder.path().join("tour.c"),
        source.replace("if (!solve(x, y, 1))", fault),
    );
    let mut check = grader();
    check
        .args(["check", "knights-tour", "--json", "--case", "5x5@0,0"])
        .arg(folder.path());
    let submission = &run(&mut check).expect_code(1).json()["submissions"][0];
    assert_eq!(
        [
            &submission["cases"][0]["verdict"],
            &submission["cases"][0]["bug"]
        ],
        ["crashed", "undefined-behaviour"]
    );
    assert_contains(
        &submission["review"].to_string(),
        "without optimisation it passes 1 case more, and fails 0",
    );
}

#[test]
fn circuits_can_be_required() {
    if !have("g++") {
        return;
    }
    let edits = [
        ("circuit = false", "circuit = true"),
        ("starts = \"with-tour\"", "starts = \"all\""),
    ];
    let submission = check_with("as-in-the-handout", &edits);
    let cases = submission["cases"].as_array().unwrap();
    assert_eq!(
        cases.iter().find(|case| case["name"] == "5x5@0,0").unwrap()["fault"],
        "not-closed"
    );
}
