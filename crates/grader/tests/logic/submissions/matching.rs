//! Checks that the names in each site's download are matched to the right students and gradebook
//! rows.

use grader::course::export::{self, Export, ExportRequest};
use grader::course::{Roster, sites};
use grader::marks::{Adjustment, score_in_class};
use grader::results::{CoursePlatform, Doubt, Examination, Finding, HandedIn, Results, Verdict};

use super::*;
use crate::support::{assert_contains, write};

const TEN_A_DAY: &str = "percent_per_day = 10\n";
const WORKSHEET: &str =
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n";
const CANVAS: &str = "Student,ID,SIS Login ID,Section,Knights Tour (55)\nPoints Possible,,,,100\n\
    \"One, Ann\",4101,aone,A,\n\"Two, Ben\",4102,btwo,A,\n";

fn read(paths: &[&str], roster: Option<&str>) -> Result<ClassSubmissions, String> {
    let root = folder(&Vec::from_iter(paths.iter().map(|path| (*path, MAIN))));
    let roster = roster.map(|text| Roster::parse(text.as_bytes()).unwrap());
    let assignment = assignment(&[NEW_YORK, TEN_A_DAY].concat());
    course::read_class(root.path(), &assignment, roster.as_ref(), &[])
        .map_err(|error| error.to_string())
}

/// Returns results in which every submission passed every test case.
fn results(class: &ClassSubmissions) -> Results {
    let assignment = assignment(&[NEW_YORK, TEN_A_DAY].concat());
    let right = Finding::new(Verdict::Correct, "right");
    let cases = assignment.drawn_cases(0);
    let passed = Examination {
        cases: cases
            .iter()
            .map(|case| case.result(right.clone()))
            .collect(),
        ..Examination::default()
    };
    let graded = class
        .submissions
        .iter()
        .map(|each| score_in_class(&assignment, each, passed.clone(), &Adjustment::default()));
    Results {
        origin: class.origin,
        submissions: graded.collect(),
        ..assignment.blank_results(String::new(), true)
    }
}

fn request(site: CoursePlatform, gradebook: Option<&[u8]>) -> ExportRequest<'_> {
    ExportRequest {
        site: sites::of(site).unwrap(),
        gradebook,
        column: None,
        include_unreviewed: false,
        controls: &grader::course::export::ExportOptionNames::FLAGS,
    }
}

fn exported(class: &ClassSubmissions, site: CoursePlatform, gradebook: &str) -> String {
    let export = export::gradebook(&results(class), request(site, Some(gradebook.as_bytes())));
    export.map_or_else(
        |problem| problem,
        |export| String::from_utf8(export.bytes).unwrap(),
    )
}

fn moodle(name: &str) -> String {
    format!("{name}_assignsubmission_file/a.cpp")
}

#[test]
fn a_moodle_team_is_matched_by_its_group_and_never_by_its_number() {
    let worksheet = format!(
        "{WORKSHEET}Participant 10,Ann One,,Team Red,,100,2027-01-22 16:00\n\
         Participant 12,Cam Three,,Team Blue,,100,2027-01-24 18:00\n\
         Participant 13,Dee Four,,Team Blue,,100,2027-01-24 18:00\n"
    );
    let folders = [&*moodle("Team Red_12"), &moodle("Team Blue_40")];
    let class = read(&folders, Some(&worksheet)).unwrap();
    assert!(class.missing.is_empty() && class.warnings.is_empty());
    let book = exported(&class, CoursePlatform::Moodle, &worksheet);
    for row in [
        "One,,Team Red,100,",
        "Three,,Team Blue,70,",
        "Four,,Team Blue,70,",
    ] {
        assert_contains(&book, row);
    }
    let no_groups = worksheet.replace("Team Red", "").replace("Team Blue", "");
    let class = read(&folders, Some(&no_groups)).unwrap();
    assert_eq!(class.missing.len(), 3);
    assert_contains(
        &exported(&class, CoursePlatform::Moodle, &no_groups),
        "no grade to export",
    );
    assert!(export::gradebook(&results(&class), request(CoursePlatform::Moodle, None)).is_err());
}

#[test]
fn moodles_extensions_count_and_its_drafts_go_to_a_person() {
    let worksheet = format!(
        "{WORKSHEET}Participant 10,Ann One,\"Submitted for grading - Extension granted until: \
         Wednesday, 27 January 2027, 5:00 PM\",,,100,2027-01-26 16:00\n\
         Participant 11,Ben Two,Draft (not submitted),,,100,2027-01-22 16:00\n"
    );
    let class = read(
        &[&moodle("Ann One_10"), &moodle("Ben Two_11")],
        Some(&worksheet),
    );
    let graded = results(&class.unwrap()).submissions;
    assert_eq!(
        (graded[0].score, graded[0].needs_review),
        (Some(100.0), false)
    );
    assert_eq!(graded[1].examination.doubts, [Doubt::OnlyADraft]);
}

#[test]
fn a_moodle_worksheet_in_another_language_is_a_roster() {
    let roster = "ID,Vollständiger Name\nTeilnehmer/in10,Ann One\n";
    let class = read(&[&moodle("Ann One_10")], Some(roster)).unwrap();
    assert!(class.missing.is_empty() && class.warnings.is_empty());
}

#[test]
fn export_minds_what_else_a_moodle_worksheet_says() {
    let worksheet = format!("{WORKSHEET}Participant 10,Ann One,\"0,0\",,,12.50,2027-01-22 16:00\n");
    let class = read(&[&moodle("Ann One_10")], Some(&worksheet)).unwrap();
    assert_contains(
        &exported(&class, CoursePlatform::Moodle, &worksheet),
        ",12.5,12.50,",
    );
    let later = worksheet.replace("01-22", "01-26");
    assert_contains(
        &exported(&class, CoursePlatform::Moodle, &later),
        "has handed in again",
    );
    let Export { warnings, .. } =
        export::gradebook(&results(&class), request(CoursePlatform::Moodle, None)).unwrap();
    assert_contains(&warnings.concat(), "tick the box on its import form");
}

#[test]
fn a_gradebook_goes_back_in_the_encoding_that_it_came_in() {
    let class = read(&["oneann_4101_9001_a.cpp"], None).unwrap();
    let text = CANVAS.replace(",A,", ",Первая вечерняя группа,");
    let bytes = encoding_rs::WINDOWS_1251.encode(&text).0;
    let export = export::gradebook(
        &results(&class),
        request(CoursePlatform::Canvas, Some(&bytes)),
    )
    .unwrap();
    let written = encoding_rs::WINDOWS_1251.decode(&export.bytes).0;
    assert_eq!(written, text.replacen("группа,", "группа,100", 1));
    assert_contains(&export.warnings.concat(), "read as windows-1251");
}

#[test]
fn two_times_for_one_student_are_an_error() {
    let roster = "Username,handed_in\nada,2027-01-22 16:00\nbo,\nada,2027-01-25 16:00\n";
    assert_contains(
        &read(&["ada/a.cpp"], Some(roster)).unwrap_err(),
        "lines 2 and 4",
    );
    let class = read(
        &["ada/a.cpp"],
        Some(&roster.replace("2027-01-22 16:00", "")),
    )
    .unwrap();
    assert_eq!(results(&class).submissions[0].score, Some(70.0));
}

#[test]
fn other_forms_of_download_reach_the_right_row() {
    let split_names = CANVAS
        .replace("Student", "LastName,FirstName")
        .replace("\"One, Ann\"", "One,Annie");
    let split_names = split_names
        .replace("\"Two, Ben\"", "Two,Ben")
        .replace("Possible", "Possible,");
    for (paths, gradebook) in [
        (&["oneann_4101_9001_a.cpp"][..], &*split_names),
        (&["oneann4101_question_77001_9001_a.cpp"], CANVAS),
        (&["cs2-tour-aone/a.cpp", "cs2-tour-other/a.cpp"], CANVAS),
        (
            &["31011-555 - Ann One- Jan 22, 2027 458 PM - a.cpp"],
            CANVAS,
        ),
        (
            &["31011-555 - N01 - Ann One- 22 January 2027 458 PM - a.cpp"],
            CANVAS,
        ),
    ] {
        let book = exported(
            &read(paths, None).unwrap(),
            CoursePlatform::Canvas,
            gradebook,
        );
        assert_contains(&book, "aone,A,100\n");
        assert_contains(&book, "btwo,A,\n");
    }
    let late = read(&["31011-555 - Ann One- Jan 24, 2027 630 PM - a.cpp"], None).unwrap();
    assert_eq!(results(&late).submissions[0].score, Some(70.0));
}

#[test]
fn a_canvas_team_is_pointed_out() {
    let class = read(&["teamred_4101_9001_a.cpp"], Some(CANVAS)).unwrap();
    assert_contains(&class.warnings.concat(), "these may be teams");
    assert!(
        read(&["oneann_4101_9001_a.cpp"], Some(CANVAS))
            .unwrap()
            .warnings
            .is_empty()
    );
}

#[test]
fn canvas_feedback_suits_the_file_whose_name_it_takes() {
    let files = [
        ("oneann_4101_9001_a.cpp", MAIN.as_bytes()),
        ("oneann_4101_9002_report.pdf", b""),
        ("twoben_4102_9003_work.zip", &zip(&[("a.cpp", MAIN)])),
    ];
    let root = folder(&files);
    let results = results(&class(root.path()));
    for graded in &results.submissions {
        write(root.path().join(format!("{}.txt", graded.id)), "Good");
    }
    let export =
        export::feedback_zip(&results, root.path(), request(CoursePlatform::Canvas, None)).unwrap();
    let mut packed = zip::ZipArchive::new(Cursor::new(export.bytes)).unwrap();
    for name in [
        "oneann_4101_9001_feedback.txt",
        "twoben_4102_9003_feedback.zip",
    ] {
        assert!(packed.by_name(name).is_ok(), "{name}");
    }
}

#[test]
fn blackboards_points_are_read_in_any_language() {
    let class = read(
        &[
            "Tour_aone_attempt_2027-01-22-16-58-07_a.cpp",
            "Tour_b_attempt_2027-01-22-16-58-07_a.cpp",
        ],
        None,
    );
    let gradebook = "Username,Tour [Puntos totales: 10 Puntuación] |44\naone,\n";
    assert_contains(
        &exported(&class.unwrap(), CoursePlatform::Blackboard, gradebook),
        "\"aone\",\"10\"",
    );
}

#[test]
fn javas_name_for_a_zone_with_only_a_number_is_the_courses_own() {
    let policy = assignment(&NEW_YORK.replace("America/New_York", "Asia/Singapore"))
        .policy
        .unwrap();
    let instant =
        |zone| course::clock::parse(&format!("2027-01-22 17:00 {zone}"))?.instant(None, &policy);
    assert_eq!(instant("SGT"), Ok("2027-01-22T09:00Z".parse().unwrap()));
    assert!(instant("EST").is_err() && instant("at night").is_err());
}

#[test]
fn oddities_in_gradescopes_list_stop_nobody() {
    let record = |number| {
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: Student {number}\n  \
             :created_at: 2027-01-22 16:00:00.000000000 Z\n  :commit: 123e4567\n  :output: |+\n    text\n\n"
        )
    };
    let metadata = format!("---\n{}...\n{}", record(1), record(2));
    let root = folder(&[
        ("submission_metadata.yml", &*metadata),
        ("submission_1/a.cpp", MAIN),
        ("submission_2/a.cpp", MAIN),
    ]);
    let class = class(root.path());
    assert_eq!(ids(&class), ["Student 1", "Student 2"]);
    assert!(matches!(class.submissions[1].handed_in, HandedIn::At(_)));
}
