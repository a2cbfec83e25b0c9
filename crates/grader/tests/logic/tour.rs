//! The `tour` judge, on scripted solvers in many conventions and wordings.

use grader::judges::tour::{Convention, Habits};
use grader::judges::{AnyJudge, Input, Judge, Scripted};
use grader::results::{Bug, Doubt, Examination, Fault, Graded, Verdict, sentences};
use grader::sandbox::Ending;

use crate::scripts::{finding, graded, printing};
use crate::solvers::solve;
use crate::support::{assert_contains, edited};

fn check_with(habits: &str, edits: &[(&str, &str)]) -> Graded {
    let assignment = edited("knights-tour", edits).unwrap();
    let mut solver = Scripted::new(|input: &Input, _| solve(habits, input));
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

/// What the probes find, and how many runs that takes.
fn probed(habits: &str) -> (Habits, usize) {
    let AnyJudge::Tour(judge) = edited("knights-tour", &[]).unwrap().judge else {
        panic!("it is a tour assignment");
    };
    let mut solver = Scripted::new(|input: &Input, _| solve(habits, input));
    (judge.learn(&mut solver).unwrap(), solver.inputs.len())
}

/// Each of the 32 conventions, with the habits that make it.
fn conventions() -> impl Iterator<Item = (Convention, String)> {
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
            Convention {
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
        let handout_but_for_the_sides = Convention {
            columns_first: convention.columns_first,
            ..Convention::default()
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
            "takes the start's row before its column",
        ),
        ("columns-first", "takes the first side as the width"),
        ("sideways top-down", "takes the first side as the width"),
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
        "The answer counts",
    );
}

#[test]
fn what_is_printed_only_where_there_is_no_tour_means_no() {
    for habits in [
        "finnish checks-nothing",
        "silent counts",
        "says:0",
        "says:-1",
        "says::(",
        "says:解けません",
        "says:Nope no-prompts",
    ] {
        assert_full_marks(habits);
    }
}

#[test]
fn a_no_that_reads_as_an_error_goes_to_a_person() {
    let graded = check("says:Error!");
    let words = "Error!".into();
    assert_eq!(
        (graded.score, graded.examination.doubts),
        (Some(100.0), vec![Doubt::UnknownDenial { words }])
    );
}

#[test]
fn unknown_words_mean_no_from_a_program_that_also_says_them_wrongly() {
    let [known, unknown] =
        ["", "finnish"].map(|words| check(&format!("needs-five checks-nothing {words}")));
    assert_eq!(unknown.score, known.score);
}

#[test]
fn a_bug_is_named_only_if_the_answers_show_it() {
    for (habits, expected, mistaken) in [
        ("needs-five", Bug::FalseNoTour, Bug::GivesUp),
        ("needs-five", Bug::FalseNoTour, Bug::RowsAndColumns),
        ("canned", Bug::NotATour, Bug::EdgeWrap),
        ("keeps-failed-moves", Bug::NoUndo, Bug::NotAKnightsMove),
        ("start-unmarked", Bug::StartNotMarked, Bug::UnfinishedBoard),
        ("bad-offset", Bug::NotAKnightsMove, Bug::EdgeWrap),
        ("one-short", Bug::UnfinishedBoard, Bug::GivesUp),
    ] {
        let cases = check(habits).examination.cases;
        let bugs: Vec<Bug> = cases.iter().filter_map(|case| case.finding.bug).collect();
        assert!(
            bugs.contains(&expected) && !bugs.contains(&mistaken),
            "{habits}: {bugs:?}"
        );
    }
}

#[test]
fn silence_a_banner_a_boast_and_an_exception_are_no_claims() {
    for (habits, expected) in [
        ("silent", Verdict::Unreadable),
        ("silent banner", Verdict::Unreadable),
        ("silent boasts", Verdict::Unreadable),
        ("throws", Verdict::Crashed),
    ] {
        let graded = check(habits);
        assert_eq!(
            (finding(&graded, "4x4@0,0").verdict, graded.score),
            (expected, Some(80.0)),
            "{habits}"
        );
        let kinds = Vec::from_iter(graded.examination.doubts.iter().map(Doubt::kind));
        assert_eq!(kinds, [expected.to_string()], "{habits}");
    }
}

#[test]
fn a_denial_beside_a_tour_is_a_missing_else() {
    let graded = check("missing-else");
    let verdicts = ["5x5@0,0", "4x4@0,0"].map(|case| finding(&graded, case).verdict);
    assert_eq!(verdicts, [Verdict::Tour, Verdict::Unreadable]);
    assert_contains(
        &graded.examination.notes.concat(),
        "An `else` may be missing",
    );
}

#[test]
fn on_the_goal_only_a_wrong_answer_costs_marks() {
    assert_contains(
        &assert_full_marks("skips-8x8").notes.concat(),
        "That costs nothing",
    );
    assert_eq!(check("wrong-on-8x8").score, Some(90.0));
}

#[test]
fn a_search_that_cannot_stop_keeps_the_marks_for_its_tours() {
    let graded = check("loops-if-none");
    assert_eq!((graded.score, graded.needs_review), (Some(80.0), true));
    assert_eq!(finding(&graded, "8x8@3,3").verdict, Verdict::Skipped);
}

#[test]
fn a_partial_board_is_no_answer_from_a_program_that_was_stopped() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let cases = [assignment.case_named("3x4@0,0").unwrap()];
    for (output, ending, verdict) in [
        (
            "0 0 0 0\n0 0 2 0\n1 0 0 0\n",
            Ending::Exited(0),
            Verdict::Invalid,
        ),
        (
            "0 0 0 0\n0 0 2 0\n1 0 0 0\n",
            Ending::MemoryLimit,
            Verdict::OutOfMemory,
        ),
        (
            "3 6 9 12\n8 11 2 5\n1 4 7 10\n",
            Ending::MemoryLimit,
            Verdict::Tour,
        ),
    ] {
        let mut program = Scripted::new(|_: &Input, _| printing(output, ending.clone()));
        assert_eq!(
            finding(&graded(&assignment, &cases, &mut program), "3x4@0,0").verdict,
            verdict
        );
    }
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
        ("bare checks-nothing menu", "needs the choice `1`"),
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
fn boards_that_no_search_made_earn_nothing_else() {
    assert_eq!(check("canned").score, Some(0.0));
    let graded = check("knows-one-tour");
    assert_eq!(graded.score, Some(6.0));
    assert_contains(
        &sentences(&graded.examination.doubts),
        "says that there is no tour",
    );
}

#[test]
fn a_slip_is_paid_for_only_on_the_cases_that_show_it() {
    let graded = check("keeps-failed-moves");
    for group in graded.groups.iter().filter(|group| group.max_score > 0.0) {
        let cases = graded.examination.cases.iter();
        let cases: Vec<_> = cases.filter(|case| case.group == group.name).collect();
        let shown = cases
            .iter()
            .filter(|case| case.finding.seen_bug() == Some(Bug::NoUndo));
        let share = (group.passed as f64 + 0.3 * shown.count() as f64) / cases.len() as f64;
        assert!(
            (group.score.unwrap() - share * group.max_score).abs() < 0.01,
            "{group:?}"
        );
    }
    assert!(graded.score < Some(100.0));
}

#[test]
fn a_bug_that_has_cost_its_cases_costs_nothing_more_on_the_goal() {
    assert_eq!(
        check("needs-five wrong-on-8x8").score,
        check("needs-five").score
    );
}

#[test]
fn a_case_that_is_worth_no_points_causes_no_doubt() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let mut spinning = Scripted::new(|input: &Input, _| match input.lines.last() {
        Some(start) if start == "(7, 7)" => printing("Again? ".repeat(99), Ending::OutputLimit),
        _ => solve("as-in-the-handout", input),
    });
    let graded = graded(&assignment, &assignment.drawn_cases(7), &mut spinning);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}

#[test]
fn one_case_alone_gets_the_hint_that_the_full_run_gave_it() {
    let assignment = edited("knights-tour", &[]).unwrap();
    for habits in ["one-short", "greedy", "keeps-failed-moves"] {
        let mut solver = Scripted::new(|input: &Input, _| solve(habits, input));
        let all = assignment.all_cases();
        let full = graded(&assignment, &all, &mut solver);
        let mut failures = full.examination.failures();
        let failure = failures.find(|case| case.finding.bug.is_some()).unwrap();
        let case = assignment.case_named(&failure.name).unwrap();
        let alone = assignment.judge_among(&mut solver, &[case], &all).unwrap();
        assert_eq!(alone.cases[0].result.finding, failure.finding, "{habits}");
    }
}

#[test]
fn a_right_program_is_run_only_for_its_cases_and_four_probes() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let cases = assignment.drawn_cases(7);
    let mut solver = Scripted::new(|input: &Input, _| solve("as-in-the-handout", input));
    graded(&assignment, &cases, &mut solver);
    assert!(
        solver.inputs.len() < cases.len() + 4,
        "{}",
        solver.inputs.len()
    );
}

#[test]
fn circuits_can_be_required() {
    let all = ("starts = \"with-tour\"", "starts = \"all\"");
    let graded = check_with(
        "as-in-the-handout",
        &[("circuit = false", "circuit = true"), all, all, all],
    );
    assert_eq!(finding(&graded, "5x5@0,0").fault, Some(Fault::NotClosed));
}

#[test]
fn numbers_in_a_prompt_do_not_upset_the_reading_of_a_board_with_no_squares() {
    for habits in ["range-in-prompt finnish", "range-in-prompt counts silent"] {
        assert_eq!(check(habits).score, Some(100.0), "{habits}");
    }
}

#[test]
fn a_panic_of_ours_is_a_grader_error_and_no_score() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let mut panicking = Scripted::new(|_: &Input, _| panic!("a bug in the grader"));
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
fn unknown_words_are_learnt_from_a_program_that_prints_none_beside_its_boards() {
    assert_full_marks("no-prompts finnish");
}

#[test]
fn an_answer_may_come_before_the_handouts_closing_input() {
    let closing = [(r#"({x}, {y})","#, r#"({x}, {y})\nn","#)];
    let graded = check_with("plays-again", &closing);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}

#[test]
fn a_solver_whose_search_is_not_seen_is_also_given_boards_that_are_not_listed() {
    let assignment = edited("knights-tour", &[]).unwrap();
    let failure_of = |refuses_a_side_of_nine: bool| {
        let mut solver = Scripted::new(|input: &Input, _| {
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
