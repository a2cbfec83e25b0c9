//! Tests the `tour` judge. A script imitates each solver. This file holds the helpers that the
//! submodules share.

mod input_formats;
mod partial_credit;
mod saying_no_tour;

use grader::judges::tour::{SolverConvention, SolverHabits};
use grader::judges::{AnyJudge, Input, Judge, ScriptedRunner};
use grader::results::{Bug, Doubt, Examination, Graded, TourFault, Verdict, sentences};
use grader::sandbox::Ending;

use crate::scripts::{finding, graded, printing};
use crate::solvers::solve;
use crate::support::{assert_contains, edited};

fn check_with(habits: &str, edits: &[(&str, &str)]) -> Graded {
    let assignment = edited("knights-tour", edits).unwrap();
    let mut solver = ScriptedRunner::new(|input: &Input, _| solve(habits, input));
    graded(&assignment, &assignment.drawn_cases(7), &mut solver)
}

fn check(habits: &str) -> Graded {
    check_with(habits, &[])
}

#[track_caller]
fn assert_full_marks(habits: &str) -> Examination {
    let Graded {
        score, examination, ..
    } = check(habits);
    assert_eq!(
        (score, &examination.doubts[..]),
        (Some(100.0), &[][..]),
        "{habits}: {:#?}",
        examination.failures().next()
    );
    examination
}

#[test]
fn what_happens_around_a_right_answer_costs_nothing() {
    for habits in [
        "banner",
        "example-board",
        "key-of-squares skips-8x8",
        "reads-to-end",
        "to-stderr",
        "plays-again",
        "spins-after",
        "finnish",
    ] {
        assert_full_marks(habits);
    }
    assert_contains(
        &assert_full_marks("aborts-after").notes.concat(),
        "The answer still counts",
    );
}

#[test]
fn a_case_that_is_worth_no_points_causes_no_doubt() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let mut spinning = ScriptedRunner::new(|input: &Input, _| match input.lines.last() {
        Some(start) if start == "(7, 7)" => printing("Again? ".repeat(99), Ending::OutputLimit),
        _ => solve("as-in-the-handout", input),
    });
    let graded = graded(&assignment, &assignment.drawn_cases(7), &mut spinning);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}

#[test]
fn circuits_can_be_required() {
    let all = ("starts = \"with-tour\"", "starts = \"all\"");
    let graded = check_with(
        "as-in-the-handout",
        &[("circuit = false", "circuit = true"), all, all, all],
    );
    assert_eq!(
        finding(&graded, "5x5@0,0").fault,
        Some(TourFault::NotClosed)
    );
}

#[test]
fn a_panic_of_ours_is_a_grader_error_and_no_score() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let mut panicking = ScriptedRunner::new(|_: &Input, _| panic!("a bug in the grader"));
    let graded = graded(&assignment, &assignment.drawn_cases(7), &mut panicking);
    assert_eq!((graded.score, graded.needs_review), (None, true));
    assert!(matches!(
        graded.examination.doubts[..],
        [Doubt::GraderError { .. }]
    ));
    assert_eq!(finding(&graded, "5x5@0,0").verdict, Verdict::GraderError);
    assert!(graded.examination.unrepeatable);
}

#[test]
fn a_solver_whose_search_is_not_seen_is_also_given_boards_that_are_not_listed() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let failure_of = |refuses_a_side_of_nine: bool| {
        let mut solver = ScriptedRunner::new(|input: &Input, _| {
            let habits = match input.lines.iter().any(|line| line == "9") {
                true if refuses_a_side_of_nine => "knows-one-tour",
                _ => "as-in-the-handout",
            };
            solve(habits, input)
        });
        solver.conditions.tries_unlisted = true;
        let cases = assignment.drawn_cases(7);
        let judgement = assignment.judge_among(&mut solver, &cases, &cases);
        judgement.unwrap().unlisted_failure
    };
    assert!(failure_of(false).is_none());
    assert!(failure_of(true).is_some());
}
