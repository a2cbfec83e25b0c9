//! Checks that the judge learns how a solver reads its input and numbers its squares.

use super::*;

/// Returns what the judge's trial runs learn about a solver with these habits, and the number of
/// runs.
fn probed(habits: &str) -> (SolverHabits, usize) {
    let AnyJudge::Tour(judge) = edited("knights-tour", &[]).unwrap().judge else {
        panic!("it is a tour assignment");
    };
    let mut solver = ScriptedRunner::new(|input: &Input, _| solve(habits, input));
    (judge.learn(&mut solver).unwrap(), solver.inputs.len())
}

/// Lists the 32 ways of numbering squares, each with the habits that make a solver use it.
fn conventions() -> impl Iterator<Item = (SolverConvention, String)> {
    (0..32).map(|bits| {
        let names = [
            "top-down",
            "from-one",
            "row-first",
            "columns-first",
            "mirrored",
        ];
        let has = [1, 2, 4, 8, 16].map(|bit| bits & bit != 0);
        let [
            row_zero_on_top,
            counts_from_one,
            y_first,
            columns_first,
            mirrored,
        ] = has;
        let habits: Vec<&str> = (0..5).filter(|&at| has[at]).map(|at| names[at]).collect();
        (
            SolverConvention {
                columns_first,
                y_first,
                counts_from_one,
                row_zero_on_top,
                mirrored,
            },
            habits.join(" "),
        )
    })
}

#[test]
fn four_probes_settle_every_convention() {
    for (convention, habits) in conventions() {
        let (learnt, runs) = probed(&habits);
        assert_eq!(learnt.convention, convention);
        assert!(runs <= 4, "{habits}: {runs} runs");
    }
}

#[test]
fn no_convention_excuses_ignoring_the_start() {
    for (convention, habits) in conventions() {
        let handout_but_for_the_sides = SolverConvention {
            columns_first: convention.columns_first,
            ..SolverConvention::default()
        };
        assert_eq!(
            probed(&format!("{habits} checks-nothing ignores-start"))
                .0
                .convention,
            handout_but_for_the_sides,
            "{habits}"
        );
    }
}

#[test]
fn any_consistent_convention_gets_full_marks_and_is_named() {
    for (habits, named) in [
        ("bare", "`x y`"),
        ("comma from-one", "counts rows and columns from 1"),
        ("top-down from-zero", "prints the first row at the top"),
        (
            "bare row-first top-down from-one",
            "reads the starting square's row before its column",
        ),
        (
            "columns-first",
            "reads the number of columns before the number of rows",
        ),
        (
            "sideways top-down",
            "reads the number of columns before the number of rows",
        ),
        ("list row-first from-one", "counts rows and columns from 1"),
    ] {
        assert_contains(&assert_full_marks(habits).convention.unwrap(), named);
    }
    assert_eq!(assert_full_marks("as-in-the-handout").convention, None);
}

#[test]
fn an_instructor_can_put_points_on_the_convention_and_on_bad_input() {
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
    let scores = ["as-in-the-handout", "top-down", "checks-nothing"]
        .map(|habits| check_with(habits, &edits).score.unwrap());
    assert_eq!(scores, [109.0, 104.0, 107.0]);
}

#[test]
fn another_order_of_questions_or_a_detour_is_only_a_note() {
    for (habits, named) in [
        (
            "bare checks-nothing asks-for-more",
            "asks an extra question after the start",
        ),
        ("checks-nothing press-enter", "waits for Enter"),
        ("bare start-first", "`x y`, `rows`, `cols`"),
        ("chess-names", "`b3`"),
    ] {
        assert_contains(&assert_full_marks(habits).convention.unwrap(), named);
    }
}

#[test]
fn a_dialogue_that_changes_the_task_is_used_and_goes_to_a_person() {
    for (habits, reason) in [
        ("bare checks-nothing menu", "needs the menu choice `1`"),
        ("bare arguments", "takes arguments"),
    ] {
        let graded = check(habits);
        assert_eq!(graded.score, Some(100.0), "{habits}");
        assert_contains(&sentences(&graded.examination.doubts), reason);
    }
    assert!(check("bare checks-nothing menu bad-offset").score < Some(100.0));
    let square_only = check("bare checks-nothing one-side");
    let passed = square_only.groups.iter().map(|group| group.passed);
    assert_eq!(Vec::from_iter(passed.take(3)), [5, 0, 0]);
    assert!(square_only.needs_review);
}

#[test]
fn a_program_that_reads_nothing_is_told_so_and_goes_to_a_person() {
    let doubts = sentences(&check("reads-nothing").examination.doubts);
    assert_contains(
        &doubts,
        "reads no input, and prints the same 8x8 valid tour",
    );
}

#[test]
fn a_right_program_is_run_only_for_its_cases_and_four_probes() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let cases = assignment.drawn_cases(7);
    let mut solver = ScriptedRunner::new(|input: &Input, _| solve("as-in-the-handout", input));
    graded(&assignment, &cases, &mut solver);
    assert!(
        solver.inputs.len() < cases.len() + 4,
        "{}",
        solver.inputs.len()
    );
}

#[test]
fn numbers_in_a_prompt_do_not_upset_the_reading_of_a_board_with_no_squares() {
    for habits in ["range-in-prompt finnish", "range-in-prompt counts silent"] {
        assert_eq!(check(habits).score, Some(100.0), "{habits}");
    }
}

#[test]
fn an_answer_may_come_before_the_handouts_closing_input() {
    let closing = [(r#"({x}, {y})","#, r#"({x}, {y})\nn","#)];
    let graded = check_with("plays-again", &closing);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}
