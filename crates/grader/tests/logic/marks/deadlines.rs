//! Tests the `[policy]` table: the errors for mistakes in it, and the penalty for each time of
//! handing in.

use grader::assignment::policy::Lateness;
use grader::results::HandedIn;

use super::*;
use crate::support::assert_contains;

fn handed_in(when: HandedIn, policy: &str, adjustments: &[&str]) -> Graded {
    let assignment = quiz(&[POLICY, policy]).unwrap();
    let mut class = class_of(&["ada/a.py"], &assignment);
    class.submissions[0].handed_in = when;
    grade(&assignment, &class, adjustments).unwrap().remove(0)
}

fn at(instant: &str) -> HandedIn {
    HandedIn::At(instant.parse().unwrap())
}

#[test]
fn each_boundary_falls_on_the_students_side() {
    let policy = "grace_minutes = 15\npercent_per_day = 10\ncut_off = 2027-01-25T17:00:00\n";
    for (instant, score) in [
        ("2027-01-22T22:00:00Z", 80.0),
        ("2027-01-22T22:15:00.9Z", 80.0),
        ("2027-01-22T22:15:01Z", 72.0),
        ("2027-01-23T22:00:00Z", 72.0),
        ("2027-01-23T22:00:01Z", 64.0),
        ("2027-01-25T22:00:00Z", 56.0),
        ("2027-01-25T22:15:01Z", 0.0),
    ] {
        assert_eq!(
            outcome(&handed_in(at(instant), policy, &[])),
            (Some(score), false),
            "{instant}"
        );
    }
}

#[test]
fn the_feedback_shows_the_arithmetic() {
    let graded = handed_in(at("2027-01-23T23:30Z"), "percent_per_day = 10", &[]);
    let reason = "Handed in Sat 23 Jan 2027 18:30 EST and due Fri 22 Jan 2027 17:00 EST, so 2 days late: 2 × 10% of 80";
    assert_eq!(
        (graded.steps[0].reason.as_str(), graded.steps[0].change),
        (reason, -16.0)
    );
    assert_eq!(
        handed_in(at("2027-03-01T00:00Z"), "points_per_day = 5", &[]).score,
        Some(0.0)
    );
}

#[test]
fn a_day_follows_the_clocks_across_daylight_saving() {
    let lateness = |due: &str, instant: &str| {
        let policy = quiz(&[&POLICY.replace("2027-01-22", due)])
            .unwrap()
            .policy
            .unwrap();
        policy.lateness(instant.parse().unwrap())
    };
    assert_eq!(
        lateness("2027-03-13", "2027-03-14T17:00-04:00"),
        Lateness::Days(1)
    );
    assert_eq!(
        lateness("2027-03-13", "2027-03-14T17:01-04:00"),
        Lateness::Days(2)
    );
    assert_eq!(
        lateness("2027-11-06", "2027-11-07T17:00-05:00"),
        Lateness::Days(1)
    );
    assert_eq!(
        lateness("2027-11-06", "2027-11-07T17:01-05:00"),
        Lateness::Days(2)
    );
    assert_eq!(
        lateness("2027-07-01", "2027-07-01T21:01Z"),
        Lateness::Days(1)
    );
}

#[test]
fn an_unknown_time_follows_the_stated_rule_and_says_so() {
    for (when, rule, expected) in [
        (HandedIn::Unknown, "", (80.0, false)),
        (HandedIn::Unknown, "when_unknown = \"review\"", (80.0, true)),
        (HandedIn::Late, "", (80.0, true)),
        (
            HandedIn::Late,
            "when_marked_late = \"one-day\"",
            (75.0, false),
        ),
        (
            HandedIn::Late,
            "when_marked_late = \"on-time\"",
            (80.0, false),
        ),
    ] {
        let graded = handed_in(when, &format!("points_per_day = 5\n{rule}"), &[]);
        assert_eq!(
            (outcome(&graded), graded.steps.len()),
            ((Some(expected.0), expected.1), 1),
            "{rule}"
        );
    }
    assert_eq!(
        outcome(&handed_in(
            HandedIn::OnTime,
            "when_unknown = \"review\"",
            &[]
        )),
        (Some(80.0), false)
    );
}

#[test]
fn a_marker_can_extend_or_settle_lateness() {
    let policy =
        "points_per_day = 5\ncut_off = \"2027-01-24 17:00\"\nwhen_marked_late = \"one-day\"";
    for (when, sheet, expected) in [
        (
            at("2027-01-27T22:00Z"),
            "id,due\nada,2027-01-26",
            (75.0, false),
        ),
        (
            at("2027-01-27T22:00Z"),
            "id,extension_days\nada,5",
            (80.0, false),
        ),
        (
            at("2027-01-27T22:00Z"),
            "id,days_late\nada,0",
            (80.0, false),
        ),
        (
            HandedIn::Late,
            "id,handed_in\nada,2027-01-24 09:00",
            (70.0, false),
        ),
        (HandedIn::Late, "id,extension_days\nada,2", (80.0, true)),
        (
            HandedIn::Late,
            "id,handed_in\nada,2026-01-24 09:00",
            (80.0, true),
        ),
        (
            at("2027-01-24T14:00Z"),
            "id,handed_in\nada,2026-01-24 09:00",
            (80.0, true),
        ),
        (
            HandedIn::Late,
            "id,handed_in,reviewed\nada,2027-01-22 09:00,yes",
            (80.0, false),
        ),
        (
            HandedIn::Late,
            "id,handed_in,days_late\nada,2026-01-24 09:00,2",
            (70.0, false),
        ),
        (
            HandedIn::Late,
            "id,handed_in,extension_days\nada,2027-01-24 09:00,2",
            (80.0, false),
        ),
        (
            HandedIn::Unknown,
            "id,handed_in\nada,2027-01-22 09:00",
            (80.0, false),
        ),
    ] {
        assert_eq!(
            outcome(&handed_in(when, policy, &[sheet])),
            (Some(expected.0), expected.1),
            "{sheet}"
        );
    }
}

#[test]
fn a_mistake_in_the_policy_is_shown_at_its_line() {
    for (old, new, advice) in [
        ("America/New_York", "EST", "is not the time zone of a place"),
        ("America/New_York", "London", "\"Europe/London\""),
        ("2027-01-22 17:00", "2027-01-22", "24-hour time"),
        (
            "2027-01-22 17:00",
            "2027-01-22T17:00:00Z",
            "the zone goes in",
        ),
        (
            "time_zone",
            "percent_per_day = 110\ntime_zone",
            "from 0 to 100",
        ),
        (
            "time_zone",
            "cutoff = 1\ntime_zone",
            "did you mean `cut_off`",
        ),
    ] {
        let error = quiz(&[&POLICY.replace(old, new)]).unwrap_err().to_string();
        assert_contains(&error, advice);
        assert_contains(
            error.split_once('|').unwrap().1,
            new.lines().next().unwrap(),
        );
    }
    for (policy, advice) in [
        (
            POLICY.replace("2027-01-22 17:00", "2027-03-14 02:30"),
            "skipped or repeated",
        ),
        (
            format!("{POLICY}cut_off = \"2027-01-21 17:00\""),
            "before `due`",
        ),
        (
            format!("{POLICY}points_per_day = 1\npercent_per_day = 1"),
            "not both",
        ),
    ] {
        let error = quiz(&[&policy]).unwrap_err().to_string();
        assert_contains(&error, advice);
        assert_contains(&error, "| [policy]");
    }
}

#[test]
fn an_extension_in_another_row_is_taken_off_the_days_that_were_counted() {
    let count = "id,days_late\nada,2";
    for (files, score) in [
        (&[count][..], 64.0),
        (&[count, "id,extension_days\nada,1"], 72.0),
        (&["id,extension_days\nada,4", count], 80.0),
        (&["id,days_late,extension_days\nada,2,4"], 64.0),
    ] {
        let graded = handed_in(HandedIn::Late, "percent_per_day = 10", files);
        assert_eq!(outcome(&graded), (Some(score), false), "{files:?}");
    }
}
