//! Checks that a mark is final only when the grader saw the cause of every lost point.

use grader::marks::score;
use grader::results::sentences;
use grader::submission::Submission;

use super::*;
use crate::support::assert_contains;

/// With the quiz's own case, this makes five cases of 80 points each.
const FOUR_MORE_CASES: &str = r#"[[group]]
name = "more"
points = 320
text.cases = [
  { name = "a", output = "1" }, { name = "b", output = "2" },
  { name = "c", output = "3" }, { name = "d", output = "4" },
]
"#;
const REPAIR: &str = "[repair]\none_edit = 0.75\n";

/// Returns an examination in which the first `failed` test cases have this finding, and the others
/// pass.
fn failing(assignment: &Assignment, failed: usize, finding: &Finding) -> Examination {
    let mut examination = with_every_case(assignment, &Finding::new(Verdict::Correct, "right"));
    for (result, case) in (examination.cases.iter_mut()).zip(&assignment.drawn_cases(0)[..failed]) {
        *result = case.result(finding.clone());
    }
    examination
}

fn doubts(assignment: &Assignment, examination: Examination) -> Vec<String> {
    kinds_of_doubt(&score(assignment, &Submission::default(), examination))
}

fn proven_wrong() -> Finding {
    Finding::new(Verdict::Invalid, "prints 3").proven_if(true)
}

#[test]
fn one_lost_case_is_final_only_if_its_answer_is_proven_wrong() {
    let assignment = quiz(&[FOUR_MORE_CASES]).unwrap();
    assert!(doubts(&assignment, failing(&assignment, 1, &proven_wrong())).is_empty());
    for (verdict, kind) in [
        (Verdict::Invalid, "not-proven-wrong"),
        (Verdict::FalseNoTour, "not-proven-wrong"),
        (Verdict::Crashed, "crashed"),
        (Verdict::Timeout, "slow"),
        (Verdict::OutOfMemory, "slow"),
        (Verdict::Skipped, "slow"),
        (Verdict::OutputFlood, "flooded"),
        (Verdict::WaitingForInput, "waited-for-input"),
        (Verdict::Unreadable, "unreadable"),
    ] {
        let examination = failing(&assignment, 1, &Finding::new(verdict, "seen"));
        assert_eq!(doubts(&assignment, examination), [kind], "{verdict}");
    }
}

#[test]
fn a_score_under_the_threshold_goes_to_a_person() {
    for (review, fewest_failures_that_ask) in [
        ("", Some(3)),
        ("[review]\nask_below = 0.8\n", Some(2)),
        ("[review]\nask_below = 1\n", Some(1)),
        ("[review]\nask_below = 0\n", None),
    ] {
        let assignment = quiz(&[FOUR_MORE_CASES, STYLE, review]).unwrap();
        let asks = |&failed: &usize| {
            doubts(&assignment, failing(&assignment, failed, &proven_wrong()))
                .contains(&"low-score".into())
        };
        assert_eq!((0..=5).find(asks), fewest_failures_that_ask, "{review}");
    }
    for bad in ["50", "-0.1", "nan"] {
        let error = quiz(&[&format!("[review]\nask_below = {bad}\n")]).unwrap_err();
        assert_contains(&error.to_string(), "ask_below");
    }
}

#[test]
fn a_crash_is_called_a_crash_with_its_line() {
    let assignment = quiz(&[FOUR_MORE_CASES]).unwrap();
    let crash = Finding::new(Verdict::Crashed, "crashed").with_detail("a.py, line 25: IndexError");
    let graded = score(
        &assignment,
        &Submission::default(),
        failing(&assignment, 5, &crash),
    );
    assert_eq!(
        sentences(&graded.examination.doubts),
        "The program crashed in every test case. For example, corner: crashed. a.py, line 25: \
         IndexError."
    );
}

#[test]
fn a_repair_is_a_cause_unless_the_program_may_work_at_home() {
    let assignment = quiz(&[FOUR_MORE_CASES, REPAIR]).unwrap();
    for (verdict, expected) in [
        (Verdict::Crashed, &[][..]),
        (Verdict::WaitingForInput, &["waited-for-input"]),
        (Verdict::Unreadable, &["unreadable"]),
    ] {
        let examination = Examination {
            repair: Some(repair_of_one_edit()),
            ..failing(&assignment, 5, &Finding::new(verdict, "seen"))
        };
        assert_eq!(doubts(&assignment, examination), expected);
    }
}

#[test]
fn a_doubt_about_the_files_matters_only_if_points_were_lost() {
    let assignment = quiz(&[FOUR_MORE_CASES]).unwrap();
    for (failed, expected) in [(0, &[][..]), (1, &["same-path"])] {
        let examination = Examination {
            doubts: vec![Doubt::SamePath {
                file: "a.py".into(),
            }],
            ..failing(&assignment, failed, &proven_wrong())
        };
        assert_eq!(doubts(&assignment, examination), expected);
    }
}

#[test]
fn a_marker_can_hold_a_mark_back() {
    let assignment = quiz(&[]).unwrap();
    let class = class_of(&["ada/a.py", "bo/a.py", "cy/a.py"], &assignment);
    let sheet = "id,reviewed,override\nada,no,\nbo,,\ncy,No,70";
    let graded = grade(&assignment, &class, &[sheet]).unwrap();
    assert_eq!(
        Vec::from_iter(graded.iter().map(kinds_of_doubt)),
        [&["held-by-marker"][..], &[], &["held-by-marker"]]
    );
}
