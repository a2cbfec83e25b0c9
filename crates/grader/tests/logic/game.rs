//! Tests the `game` judge and its scenarios. A script imitates each student's game.

use grader::judges::game::Scenario::{self, *};
use grader::judges::game::{GameJudge, GameTask, SIZE};
use grader::judges::{Case, Input, Judge, ScriptedRunner};
use grader::results::{Bug, Doubt, Finding};
use grader::sandbox::Run;
use tourboard::{MOVES, MoveError, Point};

use crate::players::{self, AsksFor, HABITS, Habits, Slip};
use crate::support::{assert_contains, edited};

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

struct Judged {
    finding: Finding,
    doubt: Option<Doubt>,
}

/// In this variant, the one move left is the one that `Slip::StuckMissesAMove` misses.
const VARIANT: usize = 8;

fn judged(scenario: Scenario, habits: Habits, slip: Option<Slip>, watched: bool) -> Judged {
    judged_by(scenario, |typed| {
        players::play(habits, slip, typed, watched)
    })
}

fn judged_by(scenario: Scenario, play: impl Fn(&[String]) -> Run) -> Judged {
    let case = Case::new(
        "game",
        GameTask {
            scenario,
            games: scenario.games(VARIANT),
        },
    );
    let mut program = ScriptedRunner::new(|input: &Input, _| play(&input.lines));
    let judge = GameJudge::default();
    let habits = judge.learn(&mut program).unwrap();
    let mut judgement = judge.judge(&mut program, &habits, &[case]).unwrap();
    Judged {
        finding: judgement.cases.remove(0).result.finding,
        doubt: judgement.doubts.pop(),
    }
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
        "When a move is illegal, reject it and ask for another move.",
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

fn asking_for(asks_for: AsksFor) -> Habits {
    Habits {
        asks_for,
        ..HABITS[0]
    }
}

#[test]
fn a_right_game_passes_however_it_asks_for_a_move() {
    for asks_for in [
        AsksFor::Square,
        AsksFor::ChessName,
        AsksFor::KeyOfAllMoves(b'0'),
        AsksFor::KeyOfAllMoves(b'a'),
        AsksFor::PlaceAmongLegalMoves,
    ] {
        for scenario in SCENARIOS.into_iter().filter(|&scenario| scenario != Tour) {
            let Judged { finding, doubt } = judged(scenario, asking_for(asks_for), None, true);
            assert!(
                finding.verdict.is_right() && doubt.is_none(),
                "{scenario}, {asks_for:?}: {}",
                finding.message
            );
        }
    }
}

#[test]
fn a_bug_is_named_with_the_move_as_it_was_typed() {
    for (asks_for, typed) in [
        (AsksFor::Square, r"`\d \d`"),
        (AsksFor::ChessName, r"`[a-h]\d`"),
        (AsksFor::KeyOfAllMoves(b'1'), r"`\d`"),
    ] {
        let slip = Some(Slip::ForgetsVisits);
        let finding = judged(Visited, asking_for(asks_for), slip, true).finding;
        assert_eq!(finding.bug, Some(Bug::Revisits), "{asks_for:?}");
        let is_as_typed = regex::Regex::new(typed).unwrap().is_match(&finding.message);
        assert!(is_as_typed, "{}", finding.message);
    }
}

#[test]
fn a_failure_that_may_come_from_how_the_game_was_played_is_not_proven() {
    let proofs = |asks_for, slip| {
        let scenarios = [LegalMoves, Visited, LeftEdge, DeadEnd];
        let cases = scenarios.map(|scenario| {
            let games = scenario.games(VARIANT);
            Case::new(scenario.to_string(), GameTask { scenario, games })
        });
        let mut program = ScriptedRunner::new(|input: &Input, _| {
            players::play(asking_for(asks_for), Some(slip), &input.lines, true)
        });
        let judge = GameJudge::default();
        let habits = judge.learn(&mut program).unwrap();
        let judgement = judge.judge(&mut program, &habits, &cases).unwrap();
        let failures = judgement.results().filter(|case| !case.passed);
        Vec::from_iter(failures.map(|case| case.finding.proven))
    };
    assert_eq!(proofs(AsksFor::Offset, Slip::QuitsOnRefusal), [true; 2]);
    assert_eq!(proofs(AsksFor::Square, Slip::QuitsOnRefusal), [false; 2]);
    assert_eq!(
        proofs(AsksFor::KeyOfAllMoves(b'1'), Slip::ForgetsVisits),
        [true]
    );
    let shifted = proofs(AsksFor::PlaceAmongLegalMoves, Slip::ChecksOnlyTheIndex);
    assert!(!shifted.is_empty() && !shifted.contains(&true));
}

#[test]
fn a_board_that_shows_another_start_goes_to_a_person() {
    let judged = judged_by(Visited, |typed| {
        let moves = typed.get(1..).unwrap_or_default();
        players::play(HABITS[0], None, &[&["0 7".into()], moves].concat(), true)
    });
    assert_eq!(
        (judged.finding.bug, judged.finding.proven),
        (Some(Bug::WrongBoard), false)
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
                .filter(|&to| SIZE.contains(to) && !path[..visited].contains(&to))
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
fn mistakes_in_the_games_toml_are_explained() {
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
        ("{row} {col}", "{x} {y}", "one line with {row}, {col}"),
    ] {
        assert_contains(&edited("knights-path", &[(old, new)]).unwrap_err(), wanted);
    }
}
