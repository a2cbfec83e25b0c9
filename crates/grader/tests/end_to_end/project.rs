//! Tests the export of one mark from several parts. One test opens the feedback in the browser,
//! which needs Unix.
#![cfg(unix)]

use crate::browser::Browser;
use crate::directory::Directory;
use crate::support::{assert_contains, have};

const RIGHT: &str = "print(2 * int(input()))";
/// A program that earns 60%.
const SMALL_ONLY: &str = "print(2 * int(input()) % 10)";

/// Part 2 is listed first, so that the order of the deadlines is not that of the file.
const PROJECT: &str = r#"
name = "Project 1"
[[part]]
results = "graded/two"
weight = 3
[[part]]
results = "graded/one"
weight = 1
"#;

/// Grades one part. Each student is given as their folder, their program and the day on which they handed in.
fn grade_part(directory: &Directory, name: &str, due_day: u32, students: &[(&str, &str, u32)]) {
    let toml = format!(
        "format = 1\nname = \"{name}\"\ntitle = \"Part {name}\"\n[judge.text]\n[language.python]\n\
         [policy]\ndue = \"2027-01-{due_day} 17:00\"\ntime_zone = \"UTC\"\npercent_per_day = 10\n\
         [[group]]\nname = \"a\"\npoints = 30\ntext.cases = [{{ name = \"a\", input = \"2\", output = \"4\" }}]\n\
         [[group]]\nname = \"b\"\npoints = 20\ntext.cases = [{{ name = \"b\", input = \"8\", output = \"16\" }}]\n"
    );
    directory.write(&format!("{name}/assignment.toml"), toml);
    let mut times = String::from("id,handed_in\n");
    for (folder, program, day) in students {
        directory.write(&format!("class-{name}/{folder}/a.py"), program);
        times += &format!("{folder},2027-01-{day} 12:00\n");
    }
    directory.write(&format!("{name}.csv"), times);
    let grade = format!("grade ./{name} class-{name} --adjustments {name}.csv");
    directory.run(&grade).expect_code(0);
}

/// The id and the score in each row of the plain table.
fn scores(directory: &Directory, flags: &str) -> Vec<String> {
    let table = directory
        .run(&format!("export project.toml {flags}"))
        .expect_code(0)
        .stdout;
    let rows = table
        .lines()
        .skip(1)
        .map(|row| Vec::from_iter(row.split(',')));
    let mut scores = Vec::from_iter(rows.map(|cells| format!("{} {}", cells[0], cells[2])));
    scores.sort();
    scores
}

#[test]
fn parts_are_weighted_a_missing_one_is_zero_and_a_doubtful_one_holds_the_mark_back() {
    if !have("python3") {
        return;
    }
    let directory = Directory::with(&[("project.toml", PROJECT)]);
    let first = [
        ("Ada Quill", SMALL_ONLY, 10),
        ("bo", RIGHT, 10),
        ("cy", "def", 10),
    ];
    grade_part(&directory, "one", 10, &first);
    grade_part(
        &directory,
        "two",
        20,
        &[("quill_ada", RIGHT, 20), ("cy", RIGHT, 20)],
    );
    assert_eq!(scores(&directory, ""), ["Ada Quill 90", "bo 25", "cy "]);
    assert_eq!(scores(&directory, "--include-unreviewed")[2], "cy 75");
    let feedback = directory.read("project-feedback/bo.txt");
    assert_contains(&feedback, "0  Part two: nothing was handed in");
    assert_contains(&feedback, "25  Part one: 50 / 50 × 25\nScore: 25 / 100");

    directory.write(
        "course.csv",
        "Student,ID,SIS Login ID,Project 1 (77)\nPoints Possible,,,20\n\"Quill, Ada\",1,aq,\n\"Fenn, Bo\",2,bo,\n\"Vale, Cy\",3,cy,\n",
    );
    let export = directory
        .run("export project.toml --to canvas --gradebook course.csv")
        .expect_code(0);
    assert_contains(
        &export.stdout,
        "1,aq,18\n\"Fenn, Bo\",2,bo,5\n\"Vale, Cy\",3,cy,\n",
    );
    assert_contains(
        &export.stderr,
        "Fenn, Bo handed in nothing for Part two, which counts as 0",
    );
    assert_contains(&export.stderr, "Vale, Cy: the work for the part in graded");
    directory
        .run("export project.toml -o graded/one/grades.csv")
        .expect_code(2);
    directory
        .run("export project.toml -o project.toml")
        .expect_code(2);
}

#[test]
fn free_late_days_go_to_the_earlier_deadline_first() {
    if !have("python3") {
        return;
    }
    let directory = Directory::with(&[("project.toml", &format!("free_late_days = 3{PROJECT}"))]);
    grade_part(
        &directory,
        "one",
        10,
        &[
            ("both", RIGHT, 12),
            ("second", RIGHT, 10),
            ("spent", RIGHT, 14),
        ],
    );
    grade_part(
        &directory,
        "two",
        20,
        &[
            ("both", RIGHT, 22),
            ("second", RIGHT, 23),
            ("spent", RIGHT, 21),
        ],
    );
    assert_eq!(
        scores(&directory, ""),
        ["both 92.5", "second 100", "spent 90"]
    );
    let feedback = directory.read("project-feedback/both.txt");
    assert_contains(
        &feedback,
        "You used 2 on Part one and 1 on Part two, which leaves 0.",
    );
    assert_contains(
        &feedback,
        "so 2 days late, minus 1 free late day: 1 × 10% of 50",
    );

    let Some(mut browser) = Browser::start() else {
        return;
    };
    browser.open(&directory.at("project-feedback/both.html"), 900);
    assert_eq!(
        browser.texts(".total"),
        ["92.5 / 100", "45 / 50", "50 / 50"]
    );
    browser.assert_is_accessible();
}

#[test]
fn a_student_under_two_names_gets_no_zero_and_a_gradebook_joins_the_names() {
    if !have("python3") {
        return;
    }
    let directory = Directory::with(&[("project.toml", PROJECT)]);
    grade_part(
        &directory,
        "one",
        10,
        &[("ada", RIGHT, 10), ("s1", RIGHT, 10)],
    );
    grade_part(
        &directory,
        "two",
        20,
        &[("ada-quill", RIGHT, 20), ("s12", RIGHT, 20)],
    );
    assert_eq!(
        scores(&directory, "--include-unreviewed"),
        ["ada ", "ada-quill ", "s1 25", "s12 75"]
    );

    directory.write(
        "course.csv",
        "Student,ID,SIS Login ID,Project 1 (77)\n\"Quill, Ada\",1,ada,\n",
    );
    let export = directory.run("export project.toml --to canvas --gradebook course.csv");
    assert_contains(&export.expect_code(0).stdout, "1,ada,100\n");
    assert!(!directory.at("project-feedback/ada-quill.txt").exists());
}

#[test]
fn a_mistake_in_the_file_is_shown_at_its_line() {
    let directory = Directory::with(&[("graded/two/results.json", "")]);
    for (old, new, message) in [
        ("weight = 3", "weight = 0", "a weight must be above 0"),
        ("weight = 3", "wieght = 3", "did you mean `weight`?"),
        (
            "graded/one",
            "graded/two/",
            "already uses this results folder",
        ),
        ("graded/one", "graded/three", "there is no results.json in"),
    ] {
        directory.write("project.toml", PROJECT.replace(old, new));
        let error = directory.run("export project.toml").expect_code(2).stderr;
        assert_contains(&error, message);
        assert_contains(&error, "--> project.toml:");
    }
}
