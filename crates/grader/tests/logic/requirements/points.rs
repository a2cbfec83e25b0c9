//! Tests what a requirement's result earns, and when that result needs review.

use grader::marks::score;
use grader::results::{Examination, Finding, Repair, RepairEdit, Verdict};
use grader::submission::Submission;

use super::with_requirement;

/// Returns the score and whether it needs review, when every test case has this verdict.
fn marks(stakes: &str, met: Option<bool>, verdict: Verdict) -> (f64, bool) {
    marks_with(stakes, met, verdict, None)
}

fn marks_with(
    stakes: &str,
    met: Option<bool>,
    verdict: Verdict,
    repair: Option<Repair>,
) -> (f64, bool) {
    let mut assignment = with_requirement(&format!("check = 'recursion'\n{stakes}")).unwrap();
    assignment
        .requirements
        .retain(|required| required.requirement.name == "extra");
    let mut result = assignment.source_checks()[0].undecided("");
    result.met = met;
    let cases = assignment.drawn_cases(1);
    let examination = Examination {
        cases: cases
            .iter()
            .map(|case| case.result(Finding::new(verdict, "")))
            .collect(),
        requirements: vec![result],
        repair,
        language: Some("C".into()),
        ..Examination::default()
    };
    let graded = score(&assignment, &Submission::default(), examination);
    (graded.score.unwrap(), graded.needs_review)
}

#[test]
fn only_what_was_seen_moves_points() {
    for (stakes, met, unmet, untold) in [
        ("", (100.0, false), (100.0, false), (100.0, false)),
        ("ask = true", (100.0, false), (100.0, true), (100.0, true)),
        ("points = 10", (110.0, false), (100.0, false), (110.0, true)),
        ("penalty = 30", (100.0, false), (70.0, false), (100.0, true)),
    ] {
        let all = [Some(true), Some(false), None].map(|met| marks(stakes, met, Verdict::Tour));
        assert_eq!(all, [met, unmet, untold], "{stakes}");
    }
}

#[test]
fn work_that_never_ran_earns_no_points_and_a_penalty_stops_at_zero() {
    assert_eq!(
        marks("points = 10", None, Verdict::BuildFailed),
        (0.0, true)
    );
    assert_eq!(
        marks("penalty = 10", Some(false), Verdict::Invalid),
        (0.0, true)
    );
}

#[test]
fn a_repair_earns_its_share_of_what_is_left_after_a_penalty() {
    let edit = RepairEdit {
        file: "a.c".into(),
        line: 1,
        before: String::new(),
        problem: String::new(),
        diff: None,
    };
    let repair = Some(Repair { edits: vec![edit] });
    assert_eq!(
        marks_with("penalty = 20", Some(false), Verdict::Invalid, repair),
        (60.0, false)
    );
}
