//! The `knights-path` assignment: its games, its judge, and real programs with pinned verdicts.

mod players;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use grader::assignment::game::Scenario::{self, *};
use grader::judge::game::{Judged, deciding, input, judge};
use grader::results::Bug;
use grader::sandbox::Limits;
use serde_json::Value;
use tourboard::{MOVES, MoveError, Point};

use players::{HABITS, Habits, Slip};
use support::{assert_contains, grader, have, repo, run};

const SCENARIOS: [Scenario; 12] = [
    LegalMoves,
    NotAKnightsMove,
    TopEdge,
    BottomEdge,
    LeftEdge,
    RightEdge,
    Visited,
    Numbering,
    DeadEnd,
    LastSquare,
    OneMoveLeft,
    Tour,
];

fn judged(scenario: Scenario, habits: Habits, slip: Option<Slip>, watched: bool) -> Judged {
    // In this variant, the one move left is the one that `Slip::StuckMissesAMove` misses.
    const VARIANT: usize = 8;
    let play = |script| {
        judge(
            scenario,
            script,
            &players::play(habits, slip, &input(scenario, script), watched),
            &Limits::RUN,
        )
    };
    let scripts = scenario.games(VARIANT);
    let games: Vec<Judged> = scripts.iter().map(play).collect();
    games[deciding(&games)].clone()
}

#[test]
fn a_right_game_passes_with_any_habits() {
    for (habits, watched) in HABITS
        .into_iter()
        .flat_map(|habits| [(habits, true), (habits, false)])
    {
        // `LastSquare` plays a whole tour too.
        for scenario in SCENARIOS.into_iter().filter(|&scenario| scenario != Tour) {
            let Judged { finding, doubt } = judged(scenario, habits, None, watched);
            assert!(
                finding.verdict.is_right() && doubt.is_none(),
                "{scenario}, {}, {watched}: {}",
                habits.name,
                finding.message
            );
        }
    }
}

#[test]
fn each_bug_is_named_with_any_habits() {
    for (slip, scenario, bug) in [
        (
            Slip::OffsetsAddUpToThree,
            NotAKnightsMove,
            Bug::NotAKnightsMove,
        ),
        (Slip::ChecksOnlyTheIndex, LeftEdge, Bug::EdgeWrap),
        (Slip::CrashesOverTheTop, TopEdge, Bug::Crash),
        (Slip::ForgetsVisits, Visited, Bug::Revisits),
        (Slip::NeverStuck, DeadEnd, Bug::DoesNotEnd),
        (Slip::StuckMissesAMove, OneMoveLeft, Bug::EndsEarly),
    ] {
        for (habits, watched) in HABITS
            .into_iter()
            .flat_map(|habits| [(habits, true), (habits, false)])
        {
            let finding = judged(scenario, habits, Some(slip), watched).finding;
            assert_eq!(
                finding.bug,
                Some(bug),
                "{slip:?}, {}, {watched}: {}",
                habits.name,
                finding.message
            );
            assert!(
                finding
                    .drawing
                    .is_some_and(|drawing| !drawing.marked.is_empty())
            );
        }
    }
}

#[test]
fn one_bug_costs_only_the_scenarios_about_it() {
    let short_games = || {
        SCENARIOS
            .into_iter()
            .filter(|scenario| !matches!(scenario, Tour | LastSquare))
    };
    for (slip, wanted) in [
        (Slip::OffsetsAddUpToThree, &[NotAKnightsMove][..]),
        (Slip::ChecksOnlyTheIndex, &[LeftEdge, RightEdge]),
        (Slip::CrashesOverTheTop, &[TopEdge]),
        (Slip::ForgetsVisits, &[Visited]),
        (Slip::CountsRefusals, &[Numbering]),
        (Slip::NeverStuck, &[DeadEnd]),
        (Slip::StuckMissesAMove, &[OneMoveLeft]),
    ] {
        let fails = |&scenario: &Scenario| {
            !judged(scenario, HABITS[0], Some(slip), true)
                .finding
                .verdict
                .is_right()
        };
        assert_eq!(
            short_games().filter(fails).collect::<Vec<_>>(),
            wanted,
            "{slip:?}"
        );
    }
}

#[test]
fn a_game_that_stops_or_refuses_too_much_is_told_so() {
    let finding = |scenario, slip| judged(scenario, HABITS[0], Some(slip), true).finding;
    assert_contains(
        &finding(Visited, Slip::QuitsOnRefusal).detail.unwrap(),
        "When a move is refused, ask for another.",
    );
    assert_eq!(
        finding(LegalMoves, Slip::RefusesTheLastColumn).bug,
        Some(Bug::RefusesLegalMove)
    );
    assert_eq!(
        finding(Numbering, Slip::CountsRefusals).bug,
        Some(Bug::SkipsNumber)
    );
}

#[test]
fn a_board_that_counts_squares_another_way_goes_to_a_person() {
    let script = &Visited.games(1)[0];
    let shifted: Vec<Point> = [script.start + Point::new(1, 1)]
        .into_iter()
        .chain(script.moves.clone())
        .collect();
    let judged = judge(
        Visited,
        script,
        &players::play(HABITS[0], None, &shifted, true),
        &Limits::RUN,
    );
    assert!(
        judged.finding.bug == Some(Bug::WrongBoard) && judged.doubt.is_some(),
        "{judged:?}"
    );
}

#[test]
fn each_game_tests_what_its_name_says() {
    for (scenario, variant) in SCENARIOS
        .into_iter()
        .flat_map(|scenario| (1..=8).map(move |variant| (scenario, variant)))
    {
        let script = &scenario.games(variant)[0];
        let (turns, path) = (script.turns(), script.path());
        let refusals: Vec<_> = turns
            .iter()
            .filter_map(|turn| Some((turn.refusal?, turn.from + turn.step)))
            .collect();
        let all_refused = |test: fn(MoveError, Point) -> bool| {
            refusals.len() >= 3 && refusals.iter().all(|&(why, to)| test(why, to))
        };
        let moves_left = |visited: usize| {
            let targets = MOVES.iter().map(|&step| path[visited - 1] + step);
            targets
                .filter(|&to| {
                    grader::assignment::game::SIZE.contains(to) && !path[..visited].contains(&to)
                })
                .count()
        };
        let is_as_named = match scenario {
            LegalMoves => {
                refusals.is_empty() && MOVES.iter().all(|step| script.moves.contains(step))
            }
            NotAKnightsMove | Numbering => {
                all_refused(|why, _| matches!(why, MoveError::NotAKnightsMove(_)))
            }
            TopEdge => all_refused(|_, to| to.y < 0 && (0..8).contains(&to.x)),
            BottomEdge => all_refused(|_, to| to.y > 7 && (0..8).contains(&to.x)),
            LeftEdge => all_refused(|_, to| to.x < 0 && (0..8).contains(&to.y)),
            RightEdge => all_refused(|_, to| to.x > 7 && (0..8).contains(&to.y)),
            Visited => all_refused(|why, _| matches!(why, MoveError::Visited(_))),
            DeadEnd => path.len() < 64,
            OneMoveLeft => {
                (1..path.len())
                    .filter(|&visited| moves_left(visited) == 1)
                    .count()
                    == 1
            }
            Tour | LastSquare => path.len() == 64,
        };
        assert!(is_as_named, "{scenario}-{variant}");
        assert_eq!(
            moves_left(path.len()) == 0,
            scenario.must_end() || scenario == Tour,
            "{scenario}-{variant}"
        );
    }
}

#[test]
fn games_are_the_same_in_every_release() {
    assert_eq!(
        serde_json::to_string(&Visited.games(1)).unwrap(),
        "[[[4,6],[2,-1],[-2,-1],[2,1],[-2,1],[2,1],[-1,-2],[2,-1],[1,2],[-2,-1],[1,2]]]"
    );
}

/// The groups that lost points, with the bugs found in them, and whether a person should look.
fn losses(submission: &Value) -> (Vec<String>, bool) {
    let failed = submission["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|case| case["passed"] == false);
    let name = |case: &Value| {
        format!(
            "{}: {}",
            case["group"].as_str().unwrap(),
            case["bug"].as_str().unwrap_or("?")
        )
    };
    (
        failed
            .map(name)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        submission["needs_review"] == true,
    )
}

#[test]
fn the_fixtures_get_their_verdicts() {
    if !(have("g++") && have("gcc") && have("rustc")) {
        return;
    }
    let out = tempfile::tempdir().unwrap();
    let mut grade = grader();
    grade
        .args(["grade", "knights-path"])
        .arg(repo("fixtures/knights-path"))
        .args(["--seed", "1", "--out"])
        .arg(out.path());
    run(grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"))).expect_code(0);
    let results = support::read_json(out.path().join("results.json"));
    let wanted: [(&str, f64, &[&str]); 6] = [
        (
            "never-ends",
            75.0,
            &["last-square: does-not-end", "stuck: does-not-end"],
        ),
        ("skips-a-number", 90.0, &["numbering: skips-number"]),
        (
            "stuck-misses-a-move",
            89.38,
            &[
                "last-square: ends-early",
                "not-stuck: ends-early",
                "tour: ends-early",
            ],
        ),
        ("ticks-and-access-numbers", 100.0, &[]),
        ("two-grids-side-by-side", 100.0, &[]),
        (
            "wraps-at-the-sides",
            75.0,
            &["edges: edge-wrap", "stuck: does-not-end"],
        ),
    ];
    let submissions = results["submissions"].as_array().unwrap();
    assert_eq!(submissions.len(), wanted.len());
    for (submission, (id, score, lost)) in submissions.iter().zip(wanted) {
        let (found, needs_review) = losses(submission);
        assert_eq!(submission["id"], id);
        assert!(
            found == lost && submission["score"] == score && !needs_review,
            "{id}: {} for {found:?}",
            submission["score"]
        );
    }
}

fn check(arguments: &[&std::ffi::OsStr], code: i32) -> Value {
    run(grader()
        .args(["check", "knights-path", "--json"])
        .args(arguments))
    .expect_code(code)
    .json()["submissions"][0]
        .take()
}

#[test]
fn the_real_game_gets_full_marks() {
    let program = support::knights_tour();
    assert_eq!(
        check(
            &[
                "--program".as_ref(),
                program.as_ref(),
                "--".as_ref(),
                "play".as_ref()
            ],
            0
        )["score"],
        100.0
    );
}

#[test]
fn the_starters_build_without_warnings_and_keep_no_rule() {
    for (language, tool, arguments) in [
        ("cpp", "make", &["--silent"][..]),
        ("rust", "cargo", &["check", "--quiet", "--offline"]),
    ] {
        if !have(tool) {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        support::copy_folder(
            &repo("assignments/knights-path/starter").join(language),
            folder.path(),
        );
        if language == "rust" {
            fs::rename(
                folder.path().join("Cargo.toml.in"),
                folder.path().join("Cargo.toml"),
            )
            .unwrap();
        }
        assert_eq!(
            check(&[folder.path().as_ref()], 1)["score"],
            15.0,
            "{language}"
        );
        let mut build = Command::new(tool);
        build
            .args(arguments)
            .current_dir(folder.path())
            .env_remove("CARGO_TARGET_DIR");
        assert_eq!(run(&mut build).expect_code(0).stderr, "", "{language}");
    }
}

#[test]
fn mistakes_in_the_games_toml_are_explained() {
    let toml = fs::read_to_string(repo("assignments/knights-path/assignment.toml")).unwrap();
    for (old, new, wanted) in [
        ("\"left-edge\"", "\"left-egde\"", "left-edge"),
        (
            "variants = 8",
            "variants = 0",
            "`variants` must be from 1 to 50",
        ),
        (
            "draw = 1",
            "draw = 9",
            "`draw` cannot be more than `variants`",
        ),
        ("{row} {col}", "{x} {y}", "{row} and {col}"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        support::write(
            folder.path().join("assignment.toml"),
            toml.replace(old, new),
        );
        assert_contains(
            &run(grader().arg("check").args([folder.path(); 2]))
                .expect_code(2)
                .stderr,
            wanted,
        );
    }
}
