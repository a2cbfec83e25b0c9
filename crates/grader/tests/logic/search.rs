//! Tests how a solver's search is followed, and what its steps earn. A script imitates each solver.

use grader::results::{Bug, Graded, SearchKind, SearchReport, SearchStep, sentences};

use crate::scripts::{finding, graded};
use crate::support::{assert_contains, edited};
use crate::traced_solvers::{
    CALLS_ITSELF, MARKS_A_SQUARE, RETURNS_FALSE, RETURNS_TRUE, TESTS_A_SQUARE, TracedSolver,
};

/// A solver with these answers fails nearly every case.
const FAILS: &str = "one-short";

const DESIGNS: [&str; 6] = [
    "plain",
    "x-first",
    "flat",
    "border",
    "flat border",
    "free-is-minus-one",
];

fn check_with(answers: &str, search: &str, edits: &[(&str, &str)]) -> Graded {
    let assignment = edited("knights-tour", edits).unwrap();
    let mut solver = TracedSolver::new(answers, search);
    graded(&assignment, &assignment.drawn_cases(7), &mut solver)
}

fn check(answers: &str, search: &str) -> Graded {
    check_with(answers, search, &[])
}

fn report(graded: &Graded) -> &SearchReport {
    graded.examination.search.as_ref().unwrap()
}

fn faults(graded: &Graded) -> Vec<SearchStep> {
    report(graded).faults().map(|step| step.name).collect()
}

#[test]
fn every_step_of_a_right_search_holds_however_the_board_is_kept() {
    for design in DESIGNS {
        // This solver fails its test cases, so only the recorded events can show that its search is
        // correct.
        let graded = check(FAILS, design);
        let steps = &report(&graded).steps;
        assert!(
            steps.iter().all(|step| step.held == Some(true)),
            "{design}: {steps:#?}"
        );
    }
}

#[test]
fn each_mistake_is_charged_to_one_step_and_names_its_line() {
    for (mistake, step, line) in [
        ("start-unmarked", SearchStep::Start, None),
        ("bad-offset", SearchStep::KnightMoves, Some(CALLS_ITSELF)),
        ("one-row-too-many", SearchStep::Edges, Some(TESTS_A_SQUARE)),
        ("revisits", SearchStep::FreeSquares, Some(MARKS_A_SQUARE)),
        ("seven-moves", SearchStep::EveryMove, Some(RETURNS_FALSE)),
        ("no-undo", SearchStep::Undo, Some(CALLS_ITSELF)),
        ("one-short", SearchStep::Finish, Some(RETURNS_TRUE)),
        ("silent", SearchStep::Output, None),
    ] {
        for design in ["plain", "x-first", "free-is-minus-one"] {
            let graded = check(FAILS, &format!("{design} {mistake}"));
            let found = report(&graded).faults().map(|step| (step.name, step.line));
            assert_eq!(Vec::from_iter(found), [(step, line)], "{design} {mistake}");
        }
    }
}

#[test]
fn one_mistake_does_not_hide_the_others() {
    let graded = check(FAILS, "one-row-too-many no-undo silent");
    assert_eq!(
        faults(&graded),
        [SearchStep::Edges, SearchStep::Undo, SearchStep::Output]
    );
    let graded = check(FAILS, "seven-moves drops-the-result");
    assert_eq!(faults(&graded), [SearchStep::EveryMove, SearchStep::Finish]);
}

#[test]
fn the_message_says_what_happened_and_the_replay_stops_there() {
    let graded = check(FAILS, "bad-offset");
    let search = report(&graded);
    let replay = search.replay.as_ref().unwrap();
    let [x, y] = replay.moves.last().unwrap().0.unwrap();
    let (from, to) = ((x + 1, y + 1), (x, y));
    assert_eq!(
        search.faults().next().unwrap().message,
        format!(
            "On 3x4 from (0, 0), your knight went from {from:?} to {to:?}, which is not a knight's move."
        )
    );
    assert_eq!(replay.broken, Some(SearchStep::KnightMoves));
}

#[test]
fn a_program_that_passes_every_case_is_never_accused() {
    let graded = check("", "one-row-too-many");
    assert_eq!(faults(&graded), []);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}

#[test]
fn a_move_that_is_left_out_is_not_put_down_to_a_missing_undo() {
    let graded = check(FAILS, "seven-moves no-undo");
    assert_eq!(faults(&graded), [SearchStep::EveryMove, SearchStep::Undo]);
}

#[test]
fn more_mistakes_earn_less() {
    let scores = [
        "seven-moves",
        "seven-moves one-row-too-many",
        "seven-moves one-row-too-many silent",
    ]
    .map(|search| check(FAILS, search).score.unwrap());
    assert!(scores[0] < 75.0, "{scores:?}");
    assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
}

#[test]
fn a_step_that_was_never_tested_earns_nothing_and_a_person_is_asked() {
    let graded = check(FAILS, "greedy");
    assert_eq!(report(&graded).step(SearchStep::Undo).unwrap().held, None);
    assert!(graded.score < check(FAILS, "seven-moves").score);
    assert!(graded.needs_review);
}

#[test]
fn a_search_that_cannot_be_followed_changes_no_mark() {
    let graded = check("keeps-failed-moves", "does-not-build");
    assert!(report(&graded).not_followed.is_some());
    let without_credit = check_with("keeps-failed-moves", "does-not-build", &WITHOUT_CREDIT);
    assert_eq!(graded.score, without_credit.score);
    assert_eq!(graded.steps, []);
}

/// The built-in assignment's line of weights, which equal the defaults.
const WEIGHTS: &str = "weights = { start = 10, recursion = 15, knight-moves = 10, edges = 10, \
    free-squares = 10, every-move = 10, undo = 15, finish = 10, output = 10 }";
const WITHOUT_CREDIT: [(&str, &str); 2] = [("[search_credit]\nshare = 0.75", ""), (WEIGHTS, "")];

#[test]
fn steps_earn_only_where_the_assignment_says_so_and_by_its_weights() {
    let plain = check_with(FAILS, "one-short", &WITHOUT_CREDIT);
    assert_eq!(
        (faults(&plain), &plain.steps[..]),
        (vec![SearchStep::Finish], &[][..])
    );
    let score_with = |weights| check_with(FAILS, "one-short", &[(WEIGHTS, weights)]).score;
    assert_eq!(score_with(""), Some(67.5));
    assert_eq!(score_with("weights = { finish = 90 }"), Some(37.5));
    for (weights, error) in [
        ("weights = { undo = -1 }", "from 0 to 1000"),
        ("weights = { Undo = 5 }", "`undo`"),
    ] {
        let refusal = edited("knights-tour", &[(WEIGHTS, weights)]).err().unwrap();
        assert_contains(&refusal, error);
    }
}

#[test]
fn the_board_of_a_hidden_case_is_never_followed() {
    let hidden = "[[group]]\nname = \"secret\"\npoints = 0\nhidden = true\n\
        [group.tours]\ncases = [\"3x4@1,2\"]\n\n[search_credit]";
    let is_followed = |edits| {
        let assignment = edited("knights-tour", edits).unwrap();
        let mut solver = TracedSolver::new(FAILS, "no-undo");
        graded(&assignment, &assignment.drawn_cases(7), &mut solver);
        let mut inputs = solver.traced_inputs.iter();
        inputs.any(|input| input.lines.join(" ") == "3 4 (1, 2)")
    };
    assert!(is_followed(&[]));
    assert!(!is_followed(&[("[search_credit]", hidden)]));
}

#[test]
fn a_greedy_search_earns_nothing_for_backtracking_or_for_saying_no() {
    let graded = check("greedy", "greedy");
    assert_eq!(report(&graded).kind, Some(SearchKind::Greedy));
    let earned = Vec::from_iter(graded.groups.iter().filter_map(|group| group.score));
    assert!(earned[0] > 0.0 && earned[2..4] == [0.0, 0.0], "{earned:?}");
    assert!(graded.score < Some(60.0) && graded.needs_review);
    assert_eq!(finding(&graded, "3x8@3,0").bug, Some(Bug::GivesUp));
}

#[test]
fn stored_answers_earn_nothing_and_a_person_is_asked() {
    let graded = check("", "stored");
    assert_eq!((graded.score, graded.needs_review), (Some(0.0), true));
    assert_contains(&sentences(&graded.examination.doubts), "search");
}
