//! Checks which messages the judge accepts as saying that there is no tour.

use super::*;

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
fn unknown_words_are_learnt_from_a_program_that_prints_none_beside_its_boards() {
    assert_full_marks("no-prompts finnish");
}
