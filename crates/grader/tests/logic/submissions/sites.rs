//! Tests how the downloads of the five course sites are read.

use std::fs;

use grader::course::Roster;
use grader::course::label::LabelContents;
use grader::course::sites::{blackboard, brightspace, canvas, moodle};
use grader::results::{CoursePlatform, Doubt, HandedIn};
use grader::submission::Submission;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::support::repo;

/// Reads a site's sample download both as a folder and as a zip, and checks that the results are
/// equal.
fn download(site: &str, roster: Option<&str>) -> ClassSubmissions {
    let root = repo("fixtures/downloads").join(site);
    let roster = roster.map(|name| Roster::read(&repo("fixtures/tables").join(name)).unwrap());
    let read = |path: &Path| {
        course::read_class(path, &assignment(NEW_YORK), roster.as_ref(), &[]).unwrap()
    };
    let entries = walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let files: Vec<(String, Vec<u8>)> = entries
        .map(|entry| {
            (
                entry
                    .path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect();
    let zipped = zip(&files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes))
        .collect::<Vec<_>>());
    let (unpacked, zipped) = (
        read(&root),
        read(&folder(&[("all.zip", zipped)]).path().join("all.zip")),
    );
    assert_eq!(ids(&unpacked), ids(&zipped));
    for (a, b) in unpacked.submissions.iter().zip(&zipped.submissions) {
        assert_eq!(
            (a.files().unwrap(), &a.students, a.handed_in),
            (b.files().unwrap(), &b.students, b.handed_in)
        );
    }
    zipped
}

#[track_caller]
fn assert_work(submission: &Submission, author: &str, handed_in: HandedIn) {
    assert_eq!(submission.paths(), ["KnightsTour.cpp", "tourboard.h"]);
    assert!(text(submission, "KnightsTour.cpp").starts_with(&format!("// {author}\n")));
    assert_eq!(
        (submission.handed_in, &submission.doubts),
        (handed_in, &Vec::new())
    );
}

fn at(instant: &str) -> HandedIn {
    HandedIn::At(instant.parse().unwrap())
}

fn missing(class: &ClassSubmissions) -> Vec<&str> {
    class
        .missing
        .iter()
        .map(|student| student.label())
        .collect()
}

#[test]
fn canvas_keeps_namesakes_apart() {
    let class = download("canvas", Some("canvas.csv"));
    assert_eq!(class.origin, CoursePlatform::Canvas);
    assert_eq!(
        ids(&class),
        [
            "fennbo_4102",
            "quillada_4101",
            "quillada_4103",
            "例示花子_4104"
        ]
    );
    assert_work(&class.submissions[0], "Bo Fenn", HandedIn::Late);
    assert_work(&class.submissions[1], "Ada Quill", HandedIn::OnTime);
    assert_work(
        &class.submissions[2],
        "The other Ada Quill",
        HandedIn::OnTime,
    );
    assert_eq!(
        class.submissions[2].students[0].username.as_deref(),
        Some("aquill2")
    );
    assert_eq!(class.submissions[3].doubts, [Doubt::NoSource]);
    assert_eq!(
        (missing(&class), class.warnings.len()),
        (vec!["Wren, Zoë"], 0)
    );
}

#[test]
fn a_roster_of_names_does_not_choose_between_namesakes() {
    let class = download("canvas", Some("roster.csv"));
    let usernames: Vec<_> = class
        .submissions
        .iter()
        .map(|submission| submission.students[0].username.as_deref())
        .collect();
    assert_eq!(usernames, [Some("b_fenn"), None, None, None]);
    assert_eq!(class.warnings.len(), 3);
}

#[test]
fn moodle_takes_its_times_from_the_worksheet() {
    assert_work(
        &download("moodle", None).submissions[0],
        "Ada Quill",
        HandedIn::Unknown,
    );
    let class = download("moodle", Some("moodle.csv"));
    assert_eq!(
        (class.origin, ids(&class)),
        (
            CoursePlatform::Moodle,
            vec!["Ada Quill_7301", "Bo Fenn_7302"]
        )
    );
    assert_work(&class.submissions[0], "Ada Quill", at("2027-01-22T21:58Z"));
    assert_work(&class.submissions[1], "Bo Fenn", at("2027-01-23T23:30Z"));
    assert_eq!(missing(&class), ["Zoë Wren"]);
}

#[test]
fn blackboard_takes_the_latest_attempt_and_no_fields_from_comments() {
    let class = download("blackboard", Some("blackboard.xls"));
    assert_eq!(
        (class.origin, ids(&class)),
        (CoursePlatform::Blackboard, vec!["aquill", "b_fenn"])
    );
    assert_work(
        &class.submissions[0],
        "Ada Quill",
        at("2027-01-22T21:58:07Z"),
    );
    assert_work(&class.submissions[1], "Bo Fenn", at("2027-01-23T23:30Z"));
    assert_eq!(
        class.submissions[0]
            .ignored
            .iter()
            .filter(|file| file.reason == "an earlier attempt")
            .count(),
        3
    );
    assert_eq!(missing(&class), ["Zoë Wren"]);
}

#[test]
fn blackboards_zone_must_be_the_assignments() {
    let tokyo = assignment(&NEW_YORK.replace("America/New_York", "Asia/Tokyo"));
    let class =
        course::read_class(&repo("fixtures/downloads/blackboard"), &tokyo, None, &[]).unwrap();
    assert!(matches!(class.submissions[0].handed_in, HandedIn::Local(_)));
    crate::support::assert_contains(&class.submissions[0].doubts[0].to_string(), "EST");
}

#[test]
fn an_attempt_that_lacks_an_earlier_file_goes_to_a_person() {
    let root = folder(&[
        ("Tour_a_b_attempt_2027-01-20-10-00-00_KnightsTour.cpp", MAIN),
        ("Tour_a_b_attempt_2027-01-21-10-00-00_tourboard.h", ""),
        ("Tour_cy_attempt_2027-01-21-10-00-00_KnightsTour.cpp", MAIN),
    ]);
    let class = class(root.path());
    assert_eq!(ids(&class), ["a_b", "cy"]);
    assert_eq!(
        class.submissions[0].doubts,
        [Doubt::FileOnlyInEarlierAttempt {
            file: "KnightsTour.cpp".into()
        }]
    );
}

#[test]
fn brightspace_orders_attempts_by_time() {
    let class = download("brightspace", Some("brightspace.csv"));
    assert_eq!(
        (class.origin, ids(&class)),
        (
            CoursePlatform::Brightspace,
            vec!["Ada Quill_3101", "Bo Fenn_3102"]
        )
    );
    assert_work(&class.submissions[0], "Ada Quill", at("2027-01-22T21:58Z"));
    assert_work(&class.submissions[1], "Bo Fenn", at("2027-01-23T23:30Z"));
    assert_eq!(
        class.submissions[1].students[0].username.as_deref(),
        Some("b_fenn")
    );
    assert_eq!(class.ignored[0].path, "index.html");
}

#[test]
fn gradescope_has_teams() {
    let class = download("gradescope", Some("roster.csv"));
    assert_eq!(class.origin, CoursePlatform::Gradescope);
    assert_eq!(
        ids(&class),
        ["Ada Quill_S001", "Bo Fenn_002+Cy Marsh_cmarsh@example.edu"]
    );
    assert_work(
        &class.submissions[0],
        "Ada Quill",
        at("2027-01-22T21:58:07Z"),
    );
    assert_work(&class.submissions[1], "Bo Fenn", at("2027-01-23T23:30Z"));
    assert_eq!(missing(&class), ["Zoë Wren"]);
}

#[test]
fn a_folder_added_by_hand_is_graded_too() {
    let root = folder(&[
        ("quillada_4101_90011_main.cpp", MAIN),
        ("by-email/main.cpp", MAIN),
    ]);
    assert_eq!(ids(&class(root.path())), ["by-email", "quillada_4101"]);
}

#[test]
fn a_class_inside_a_folder_is_not_one_student() {
    let download = zip(&[
        ("quillada_4101_90011_main.cpp", MAIN),
        ("fennbo_4102_90023_main.cpp", MAIN),
    ]);
    let class = class(folder(&[("submissions.zip", download)]).path());
    crate::support::assert_contains(
        class.submissions[0].refused.as_ref().unwrap(),
        "a whole class's download",
    );
}

#[test]
fn awkward_names_are_split_where_the_site_joined_them() {
    for (name, id, file) in [
        (
            "o_neil_2_4102_90023_1_main.cpp",
            "o_neil_2_4102",
            "1_main.cpp",
        ),
        (
            "fennbo_late_12_34_20270122_main.cpp",
            "fennbo_12",
            "20270122_main.cpp",
        ),
        ("late_4102_90023_main.cpp", "late_4102", "main.cpp"),
        ("LATE_anon_x7Kq2_90023_main.cpp", "anon_x7Kq2", "main.cpp"),
    ] {
        let label = canvas::label(name).unwrap();
        assert_eq!(
            (label.id.as_str(), label.holds),
            (id, LabelContents::File(file.into()))
        );
    }
    assert_eq!(canvas::label("ada_2027_01_tour.cpp"), None);
    assert_eq!(
        moodle::label("A_B_7301_assignsubmission_file_")
            .unwrap()
            .holds,
        LabelContents::Files
    );
    assert_eq!(
        moodle::label("A_7301_assignsubmission_file_my_main.cpp")
            .unwrap()
            .holds,
        LabelContents::File("my_main.cpp".into())
    );
    let name =
        brightspace::parse("1-2 - Ada - Lee-Quill - 22 January 2027 0005 - a - b.cpp").unwrap();
    assert_eq!(
        (name.person.as_str(), name.holds),
        ("Ada - Lee-Quill", LabelContents::File("a - b.cpp".into()))
    );
    assert_eq!(
        name.attempt.clock,
        Some("2027-01-22T00:05".parse().unwrap())
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_files_own_name_never_changes_whose_it_is(
        parts in prop::collection::vec(prop::sample::select(vec![
            "_", "LATE", "4999", "77777", "é", " - ", "anon", "_attempt_2027-01-01-00-00-00", "Jan 1, 2027 100 AM",
            "_assignsubmission_file", "x",
        ]), 0..8),
    ) {
        let file = parts.concat() + ".cpp";
        let label = canvas::label(&format!("fennbo_4102_90023_{file}")).unwrap();
        prop_assert_eq!((label.id.as_str(), label.handed_in), ("fennbo_4102", HandedIn::OnTime));
        prop_assert_eq!(moodle::label(&format!("Bo_7302_assignsubmission_file_{file}")).unwrap().id, "Bo_7302");
        let name = format!("T_bo_attempt_2027-01-23-18-30-00_{file}");
        prop_assert_eq!(blackboard::parse(&name).map(|name| (name.owner, name.clock.day())), Some(("T_bo", 23)));
        let name = format!("1-2 - Bo - Jan 23, 2027 630 PM - {file}");
        prop_assert_eq!(brightspace::parse(&name).unwrap().holds, LabelContents::File(file));
    }
}
