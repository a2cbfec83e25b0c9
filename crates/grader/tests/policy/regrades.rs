//! `grade` itself, run again and again as an instructor would.

use std::fs;

use super::support::{Outcome, assert_contains, grader, have, read_json, run, write};
use super::*;

struct Course(TempDir);

impl Course {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        write(root.path().join("quiz.toml"), [QUIZ, STYLE, POLICY, "points_per_day = 5"].concat());
        write(root.path().join("class/ada/a.py"), RIGHT);
        Self(root)
    }

    fn grade(&self, flags: &[&str]) -> Outcome {
        run(grader()
            .current_dir(&self.0)
            .args(["grade", "quiz.toml", "class", "--out", "out", "--no-sandbox"])
            .args(flags))
    }

    fn file(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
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
    write(course.file("roster.csv"), "username,handed_in\nada,2027-01-23 09:00\nbo,\n");
    write(course.file("marks.csv"), "id,mark:style,comment\nada,15,Tidy\nbo,1,\n");
    let first = course.grade(&["--roster", "roster.csv", "--adjustments", "marks.csv"]).expect_code(0);
    assert_contains(&first.stderr, "bo has handed in nothing");
    let feedback = fs::read_to_string(course.file("out/feedback/ada.txt")).unwrap();
    assert_contains(&feedback, "so 1 day late: 1 × 5 points");
    assert_contains(&feedback, "Tidy");

    assert_contains(&course.grade(&[]).expect_code(0).stderr, "marks.csv, as the last run did");
    assert_eq!(course.score(), Some(90.0));

    fs::remove_file(course.file("marks.csv")).unwrap();
    assert_contains(&course.grade(&[]).expect_code(2).stderr, "marks.csv, which is gone");
    write(course.file("other.csv"), "id,mark:style\nada,20\n");
    assert_contains(&course.grade(&["--adjustments", "other.csv"]).expect_code(0).stderr, "and no longer do");
    assert_eq!(course.score(), Some(95.0));
}

#[test]
fn a_template_filled_in_where_it_lies_is_not_lost() {
    if !have("python3") {
        return;
    }
    let course = Course::new();
    assert_contains(&course.grade(&[]).expect_code(0).stdout, "To review 1 submission");
    let template = course.file("out/review-template.csv");
    let filled = fs::read_to_string(&template).unwrap().replace(",,,,,,,,\n", ",12,,,,,,,\n");
    write(&template, &filled);
    assert_contains(&course.grade(&[]).expect_code(2).stderr, "has been filled in");
    course.grade(&["--adjustments", "out/review-template.csv"]).expect_code(0);
    assert_eq!((course.score(), fs::read_to_string(&template).unwrap()), (Some(92.0), filled));
}

#[test]
fn a_mistake_in_a_table_stops_the_run_before_it_starts() {
    let course = Course::new();
    write(course.file("bad.csv"), "id,override\nnobody,1\n");
    write(course.file("empty.csv"), "");
    assert_contains(&course.grade(&["--adjustments", "bad.csv"]).expect_code(2).stderr, "bad.csv, line 2");
    assert_contains(&course.grade(&["--roster", "empty.csv"]).expect_code(2).stderr, "empty.csv: the file is empty");
    assert!(!course.file("out").exists());
}
