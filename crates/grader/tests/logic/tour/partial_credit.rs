//! Checks which bug is named for a failing solver, and what that solver still earns.

use super::*;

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
fn on_the_goal_only_a_wrong_answer_costs_marks() {
    assert_contains(
        &assert_full_marks("skips-8x8").notes.concat(),
        "You lose no points for this",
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
        let mut program = ScriptedRunner::new(|_: &Input, _| printing(output, ending.clone()));
        assert_eq!(
            finding(&graded(&assignment, &cases, &mut program), "3x4@0,0").verdict,
            verdict
        );
    }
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
fn one_case_alone_gets_the_hint_that_the_full_run_gave_it() {
    let assignment = edited("knights-tour", &[]).unwrap();
    for habits in ["one-short", "greedy", "keeps-failed-moves"] {
        let mut solver = ScriptedRunner::new(|input: &Input, _| solve(habits, input));
        let all = assignment.all_cases();
        let full = graded(&assignment, &all, &mut solver);
        let mut failures = full.examination.failures();
        let failure = failures.find(|case| case.finding.bug.is_some()).unwrap();
        let case = assignment.case_named(&failure.name).unwrap();
        let alone = assignment.judge_among(&mut solver, &[case], &all).unwrap();
        assert_eq!(alone.cases[0].result.finding, failure.finding, "{habits}");
    }
}
