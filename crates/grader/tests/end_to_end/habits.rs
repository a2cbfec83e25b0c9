//! Tests programs that are already compiled, and input behaviour that only shows in a real
//! terminal.

use std::process::Command;

use crate::support::{assert_contains, grader, have, knights_tour, repo, run};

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
        !outcome.stdout.contains("differs from the handout"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn one_case_can_be_any_board_and_start() {
    let check = |case| {
        run(grader()
            .args(["check", "knights-tour", "--case", case, "--program"])
            .arg(knights_tour()))
    };
    assert_contains(&check("8x8@a1").expect_code(0).stdout, "✓ 8x8 from (0, 0)");
    assert_contains(&check("9x9@0,0").expect_code(0).stdout, "✓ 9x9 from (0, 0)");
    assert_contains(&check("3x6@1,1").expect_code(0).stdout, "✓ 3x6 from (1, 1)");
    assert_contains(
        &check("5x6@9,0").expect_code(2).stderr,
        "5x6@9,0 is off the board",
    );
}

#[test]
fn a_program_that_works_only_unoptimised_goes_to_a_person() {
    if !have("gcc") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    // Real undefined behaviour differs between compilers, so this imitation crashes exactly when it
    // is compiled with optimisation.
    let fault = "#ifdef __OPTIMIZE__\n__builtin_trap();\n#endif\nif (!solve(x, y, 1))";
    let source = std::fs::read_to_string(repo("fixtures/benchmark/tour.c")).unwrap();
    crate::support::write(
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
        "without optimisation, the program passes 1 more test case and fails 0",
    );
}

#[test]
fn the_workspace_game_gets_full_marks() {
    let mut check = grader();
    check
        .args(["check", "knights-path", "--program"])
        .arg(knights_tour());
    assert_contains(
        &run(check.args(["--", "play"])).expect_code(0).stdout,
        "Score: 100 / 100",
    );
}

#[test]
fn what_a_real_program_does_around_its_answer_costs_nothing() {
    if !have("gcc") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let solver = folder.path().join("habits.exe");
    run(Command::new("gcc")
        .args(["-O2", "-o"])
        .arg(&solver)
        .arg(repo("fixtures/habits/habits.c")))
    .expect_code(0);
    for (habit, case, verdict) in [
        ("reads-to-end", "3x4@0,0", "tour"),
        ("plays-again", "3x4@0,0", "tour"),
        ("spins-after", "4x4@0,0", "no-tour"),
        ("to-stderr", "4x4@0,0", "no-tour"),
        ("aborts-after", "3x4@0,0", "tour"),
    ] {
        let mut check = grader();
        check
            .args([
                "check",
                "knights-tour",
                "--json",
                "--case",
                case,
                "--program",
            ])
            .arg(&solver);
        let submission = &run(check.args(["--", habit])).expect_code(0).json()["submissions"][0];
        assert_eq!(submission["cases"][0]["verdict"], verdict, "{habit}");
        assert_eq!(submission["needs_review"], false, "{habit}");
    }
}
