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
                template: 0,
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
fn unknown_words_that_could_mean_something_else_go_to_a_person() {
    for (habits, words) in [
        ("finnish checks-nothing", "Ratsu eksyi matkalla."),
        ("silent counts", "Total: 0"),
    ] {
        let graded = check(habits);
        assert_eq!(graded.score, Some(100.0), "{habits}");
        assert_eq!(
            graded.examination.doubts,
            [Doubt::UnknownDenial {
                words: words.into()
            }]
        );
    }
}

#[test]
fn a_bug_is_not_taken_for_one_that_earns_partial_credit() {
    for (habits, expected, mistaken) in [
        ("needs-five", Bug::GivesUp, Bug::RowsAndColumns),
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
        assert_eq!(
            graded.needs_review,
            expected == Verdict::Unreadable,
            "{habits}"
        );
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
fn a_sound_program_with_another_dialogue_goes_to_a_person() {
    for (habits, reason) in [
        (
            "bare checks-nothing asks-for-more",
            "asks for more input after the start",
        ),
        ("checks-nothing press-enter", "waits for Enter"),
        ("bare checks-nothing menu", "something else before the rows"),
        ("bare checks-nothing one-side", "one side only"),
    ] {
        assert_contains(&sentences(&check(habits).examination.doubts), reason);
    }
}

#[test]
fn a_dialogue_that_works_is_used_for_the_cases() {
    for habits in [
        "bare checks-nothing asks-for-more",
        "checks-nothing press-enter",
        "bare checks-nothing menu",
    ] {
        let graded = check(habits);
        assert_eq!(graded.score, Some(100.0), "{habits}");
        assert!(matches!(
            graded.examination.doubts[..],
            [Doubt::OtherDialogue { .. }]
        ));
    }
    assert!(check("bare checks-nothing menu bad-offset").score < Some(100.0));
    let square_only = check("bare checks-nothing one-side");
    let passed = square_only.groups.iter().map(|group| group.passed);
    assert!(passed.take(3).eq([5, 0, 0]) && square_only.needs_review);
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
