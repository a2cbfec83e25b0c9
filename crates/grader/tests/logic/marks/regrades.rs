//! Runs `grade` repeatedly into the same folder, as an instructor would.

use std::fs;

use super::*;
use crate::support::{Outcome, assert_contains, grader, have, read_json, run, write};

mod guards;

struct Course(TempDir);

impl Course {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        write(
            root.path().join("quiz.toml"),
            [QUIZ, STYLE, POLICY, "points_per_day = 5"].concat(),
        );
        write(root.path().join("class/ada/a.py"), RIGHT);
        Self(root)
    }

    fn grade(&self, flags: &[&str]) -> Outcome {
        run(grader()
            .current_dir(&self.0)
            .args([
                "grade",
                "quiz.toml",
                "class",
                "--out",
                "out",
                "--no-sandbox",
            ])
            .args(flags))
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn export(&self) -> Outcome {
        run(grader()
            .current_dir(&self.0)
            .args(["export", "out", "--to", "canvas"]))
    }

    fn score(&self) -> Option<f64> {
        read_json(self.file("out/results.json"))["submissions"][0]["score"].as_f64()
    }
}

#[test]
fn a_forgotten_flag_changes_no_grade() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    write(
        course.file("roster.csv"),
        "username,handed_in\nada,2027-01-23 09:00\nbo,\n",
    );
    write(
        course.file("marks.csv"),
        "id,mark:style,comment\nada,15,Tidy\nbo,1,\n",
    );
    let first = course
        .grade(&["--roster", "roster.csv", "--adjustments", "marks.csv"])
        .expect_code(0);
    assert_contains(&first.stderr, "bo has handed in nothing");
    let feedback = course.read("out/feedback/ada.txt");
    assert_contains(&feedback, "so 1 day late: 1 × 5 points");
    assert_contains(&feedback, "Tidy");

    assert_contains(
        &course.grade(&[]).expect_code(0).stderr,
        "marks.csv, as the last run did",
    );
    assert_eq!(course.score(), Some(90.0));

    fs::remove_file(course.file("marks.csv")).unwrap();
    assert_contains(
        &course.grade(&[]).expect_code(2).stderr,
        "marks.csv, but that file no longer exists",
    );
    write(course.file("other.csv"), "id,mark:style\nada,20\n");
    assert_contains(
        &course
            .grade(&["--adjustments", "other.csv"])
            .expect_code(0)
            .stderr,
        "so they no longer apply",
    );
    assert_eq!(course.score(), Some(95.0));
}

#[test]
fn a_template_filled_in_where_it_lies_is_not_lost() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    assert_contains(
        &course.grade(&[]).expect_code(0).stdout,
        "To review 1 submission",
    );
    let template = course.file("out/review-template.csv");
    let filled = fs::read_to_string(&template)
        .unwrap()
        .replace(",,,,,,,,\n", ",12,,,,,,,\n");
    write(&template, &filled);
    assert_contains(
        &course.grade(&[]).expect_code(2).stderr,
        "has been filled in",
    );
    assert_contains(&course.export().expect_code(2).stderr, "has been filled in");
    course
        .grade(&["--adjustments", "out/review-template.csv"])
        .expect_code(0);
    assert_eq!(
        (course.score(), fs::read_to_string(&template).unwrap()),
        (Some(92.0), filled)
    );
}

#[test]
fn a_mistake_in_a_table_stops_the_run_before_it_starts() {
    let course = Course::new();
    write(course.file("bad.csv"), "id,override\nnobody,1\n");
    write(course.file("empty.csv"), "");
    assert_contains(
        &course
            .grade(&["--adjustments", "bad.csv"])
            .expect_code(2)
            .stderr,
        "bad.csv, line 2",
    );
    assert_contains(
        &course
            .grade(&["--roster", "empty.csv"])
            .expect_code(2)
            .stderr,
        "empty.csv: the file is empty",
    );
    write(course.file("roster.csv"), "username\nada\n");
    let with_roster = course.grade(&["--roster", "roster.csv", "--adjustments", "bad.csv"]);
    assert_contains(
        &with_roster.expect_code(2).stderr,
        "or add the student to the roster",
    );
    assert!(!course.file("out").exists());
}

#[test]
fn export_waits_for_a_regrade_after_an_edit() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    write(course.file("marks.csv"), "id,mark:style\nada,15\n");
    course.grade(&["--adjustments", "marks.csv"]).expect_code(0);
    write(course.file("marks.csv"), "id,mark:style\nada,16\n");
    assert_contains(
        &course.export().expect_code(2).stderr,
        "marks.csv has changed",
    );
    course.grade(&[]).expect_code(0);
    assert_contains(&course.export().expect_code(0).stdout, ",96\n");

    fs::rename(course.file("marks.csv"), course.file("moved.csv")).unwrap();
    assert_contains(&course.export().expect_code(0).stderr, "cannot check");
    let without_digests =
        serde_json::json!({ "roster": null, "adjustments": [course.file("moved.csv")] });
    write(course.file("out/inputs.json"), without_digests.to_string());
    course.export().expect_code(0);
    assert_contains(
        &course.grade(&[]).expect_code(0).stderr,
        "moved.csv, as the last run did",
    );
}

#[test]
fn a_second_round_of_review_keeps_the_first_and_reads_plainly() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    write(course.file("class/bo/work.zip"), "PK\x03\x04 cut short");
    write(course.file("class/cy/a.py"), RIGHT);
    write(course.file("first.csv"), "id,mark:style\nada,15\n");
    write(course.file("second.csv"), "id,override\nbo,40\n");
    let first = course
        .grade(&["--adjustments", "first.csv"])
        .expect_code(0)
        .stdout;
    assert_contains(&first, "--adjustments first.csv --adjustments NEW_FILE");
    assert_contains(
        &first,
        "Waiting only for marks that are given by hand: 1 submission.",
    );
    assert!(
        first.contains("  bo: ") && !first.contains("  cy: "),
        "{first}"
    );
    let index = course.read("out/index.html");
    let review = index
        .split_once("id=\"review\"")
        .unwrap()
        .1
        .split_once("</section>")
        .unwrap()
        .0;
    assert!(
        review.contains(">bo<") && !review.contains(">cy<") && review.contains(">1 submission<"),
        "{review}"
    );

    assert_contains(
        &course
            .grade(&["--adjustments", "second.csv"])
            .expect_code(2)
            .stderr,
        "first.csv",
    );
    let second = course
        .grade(&["--adjustments", "first.csv", "--adjustments", "second.csv"])
        .expect_code(0);
    assert!(!second.stderr.contains("/3]"), "{}", second.stderr);
    assert_eq!(course.score(), Some(95.0));
    for kind in ["txt", "html"] {
        assert!(
            !course
                .read(&format!("out/feedback/ada.{kind}"))
                .contains('✗')
        );
        let refused = course.read(&format!("out/feedback/bo.{kind}"));
        assert_contains(&refused, "work.zip is damaged");
        assert_contains(&refused, "A marker set the score to 40");
        assert!(
            !["0 of 1", "? /", "groups above", "EOCD"]
                .iter()
                .any(|text| refused.contains(text)),
            "{refused}"
        );
    }
}

#[test]
fn a_row_that_names_one_member_of_a_team_changes_only_that_member() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    fs::remove_dir_all(course.file("class")).unwrap();
    write(
        course.file("class/Team Red_12_assignsubmission_file/a.py"),
        RIGHT,
    );
    let rows = "Participant 10,Ann One,Team Red,\nParticipant 11,Ben Two,Team Red,\n";
    write(
        course.file("sheet.csv"),
        format!("Identifier,Full name,Group,Grade\n{rows}"),
    );
    let export = |marks: &str| {
        write(
            course.file("marks.csv"),
            format!("id,mark:style,extra,comment\nTeam Red_12,20,-1,\n{marks}"),
        );
        course
            .grade(&["--roster", "sheet.csv", "--adjustments", "marks.csv"])
            .expect_code(0);
        let words = [
            "export",
            "out",
            "--to",
            "moodle",
            "--gradebook",
            "sheet.csv",
        ];
        run(grader().current_dir(&course.0).args(words))
            .expect_code(0)
            .stdout
    };
    let grades = export("Ben Two,,-30,Did not take part\n");
    assert_contains(
        &grades,
        "Ann One,Team Red,99\nParticipant 11,Ben Two,Team Red,69\n",
    );
    assert!(
        !course
            .read("out/feedback/Team Red_12.txt")
            .contains("take part")
    );
    assert_contains(
        &course.read("out/feedback/Team Red_12-member-2.txt"),
        "take part",
    );
    let grades = export("Ben Two,10,,\nAnn One,,1,\n");
    assert_contains(
        &grades,
        "Ann One,Team Red,100\nParticipant 11,Ben Two,Team Red,89\n",
    );
}
