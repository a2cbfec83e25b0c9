//! Tests a folder of test cases, recorded answers, and programs that read and write files.

use crate::directory::{Directory, marks, text_assignment};
use crate::support::{assert_contains, have, repo};

const FOLDERS: &str = r#"
[[group]]
name = "public"
points = 60
text.folder = "cases"
[[group]]
name = "secret"
points = 40
hidden = true
text.folder = './cases\secret/'
[language.python]
"#;
const SUM: &str = "import sys\nprint(sum(map(int, sys.stdin.read().split())))";

fn sums(judge: &str) -> Directory {
    Directory::with(&[
        ("task/assignment.toml", &text_assignment(judge, FOLDERS)),
        ("task/cases/2.in", "1\n2\n"),
        ("task/cases/10.in", "5 5"),
        ("task/cases/notes.txt", "The secret case adds up to 4321."),
        ("task/cases/secret/2.in", "4000 321\n"),
        ("task/solutions/mine/sum.py", SUM),
    ])
}

#[test]
fn answers_are_recorded_and_an_earlier_one_is_kept() {
    if !have("python3") {
        return;
    }
    let directory = sums("");
    directory.write("class/right/sum.py", SUM);
    let refusal = directory.run("grade ./task class").expect_code(2).stderr;
    assert_contains(&refusal, "grader assignment record ./task");

    directory.write("task/cases/10.ans", "typed by hand");
    directory.write(
        "broken/sum.py",
        SUM.replace("print(", "print(1 // (len(input()) - 3), "),
    );
    let failure = directory
        .run("assignment record ./task --solutions broken")
        .expect_code(1);
    assert_contains(
        &failure.stdout,
        "fails the test case `10` in the group `public`",
    );
    assert!(!directory.at("task/cases/2.ans").exists());

    directory.run("assignment record ./task").expect_code(0);
    let files = ["2.ans", "10.ans", "10.ans.old1", "secret/2.ans"];
    assert_eq!(
        files.map(|name| directory.read(&format!("task/cases/{name}"))),
        ["3\n", "10\n", "typed by hand", "4321\n"]
    );
    let graded = directory.grade();
    assert_eq!(marks(&graded), [("right", Some(100.0), false)]);
    let names = graded[0].examination.cases.iter().map(|case| &case.name);
    assert!(names.eq(["2", "10", "2"]));
}

#[test]
fn students_get_no_file_of_a_hidden_case() {
    let directory = sums("");
    for name in ["2", "10", "secret/2"] {
        directory.write(&format!("task/cases/{name}.ans"), "4");
    }
    directory.write("task/cases/secret/2.files/data.txt", "4321");
    directory
        .run("assignment copy ./task public --for-students")
        .expect_code(0);
    directory.run("init ./task home").expect_code(0);
    for copy in ["public", "home/.grader"] {
        let names = std::fs::read_dir(directory.at(copy).join("cases")).unwrap();
        let mut names = Vec::from_iter(names.map(|entry| entry.unwrap().file_name()));
        names.sort();
        assert_eq!(names, ["10.ans", "10.in", "2.ans", "2.in"]);
    }
}

#[test]
fn case_files_are_read_however_they_were_saved_and_a_long_input_is_read_whole() {
    if !have("python3") {
        return;
    }
    let directory = sums("");
    let utf16 = "\u{feff}3\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    directory.write("task/cases/2.in", "\u{feff}1\r\n2\r\n");
    directory.write("task/cases/2.ANS", Vec::from_iter(utf16));
    directory.write("task/cases/10.ans.txt", "10 \r\n\r\n");
    directory.write("task/cases/._2.in", [0, 5, 22, 7]);
    directory.write("task/cases/secret/2.in", "1\n".repeat(200_000));
    directory.write("task/cases/secret/2.ans", "200000");
    directory.write("class/right/sum.py", SUM);
    assert_eq!(marks(&directory.grade()), [("right", Some(100.0), false)]);

    directory.write("task/cases/3.ans", "");
    let refusal = directory.run("grade ./task class").expect_code(2).stderr;
    assert_contains(&refusal, "cases/3.ans has no `.in` file");
}

#[test]
fn the_command_that_repeats_a_case_tells_two_groups_apart() {
    if !have("python3") {
        return;
    }
    let directory = sums("");
    let toml = directory.read("task/assignment.toml");
    directory.write("task/assignment.toml", toml.replace("hidden = true", ""));
    directory.run("assignment record ./task").expect_code(0);
    directory.write(
        "home/sum.py",
        SUM.replace("print(", "print(1000 .__rmod__(") + ")",
    );
    assert_contains(
        &directory.run("check ./task home").stdout,
        "--case secret/2",
    );
    directory
        .run("check ./task home --case secret/2")
        .expect_code(1);
    directory
        .run("check ./task home --case public/2")
        .expect_code(0);
}

#[test]
fn a_case_gives_files_and_takes_its_answer_from_a_file() {
    if !have("python3") {
        return;
    }
    let group = "[[group]]\nname = \"all\"\npoints = 10\n[language.python]\n";
    let cases =
        r#"text.cases = [{ name = "a", input = "b.txt", files."b.txt" = "7", output = "7" }]"#;
    let groups = group.replace("[language", &format!("{cases}\n[language"));
    let keys = "input_file = \"name.txt\"\noutput_file = \"answer.txt\"";
    let reads = "text = open(open('name.txt').read().strip()).read()\n";
    let directory = Directory::with(&[
        ("task/assignment.toml", &text_assignment(keys, &groups)),
        (
            "class/links/a.py",
            "import os\nos.symlink('b.txt', 'answer.txt')",
        ),
        ("class/prints/a.py", &format!("{reads}print(text)")),
        ("class/prints/answer.txt", "7"),
        (
            "class/writes/a.py",
            &format!("{reads}print('Done')\nopen('Answer.txt', 'w').write(text)"),
        ),
        ("class/writes/name.txt", "their own file"),
    ]);
    assert_eq!(
        marks(&directory.grade()),
        [
            ("links", Some(0.0), true),
            ("prints", Some(0.0), true),
            ("writes", Some(10.0), false)
        ]
    );
    assert_contains(
        &directory.read("out/feedback/prints.txt"),
        "did not write the file `answer.txt`",
    );
}

#[test]
fn a_program_that_writes_every_number_into_the_file_does_not_pass() {
    if !have("python3") {
        return;
    }
    let keys = "compare = \"contains\"\noutput_file = \"answer.txt\"";
    let groups = "[[group]]\nname = \"all\"\npoints = 10\n\
                  text.cases = [{ name = \"a\", output = \"7\" }]\n\
                  [limits.run]\noutput_mb = 0.1\n[language.python]";
    let floods = "print(*range(100_000), file=open('answer.txt', 'w'))";
    let directory = Directory::with(&[
        ("task/assignment.toml", &text_assignment(keys, groups)),
        ("class/floods/a.py", floods),
    ]);
    assert_eq!(marks(&directory.grade()), [("floods", Some(0.0), true)]);
    assert_contains(
        &directory.read("out/feedback/floods.txt"),
        "printed more than 0.1 MB",
    );
}

#[test]
fn a_tour_is_asked_for_in_one_file_and_read_from_another() {
    if !have("g++") {
        return;
    }
    let directory = Directory::with(&[]);
    directory
        .run("assignment copy square-board task")
        .expect_code(0);
    let keys = "[judge.tour]\ninput_file = \"in.txt\"\noutput_file = \"out.txt\"";
    let toml = directory.read("task/assignment.toml");
    directory.write("task/assignment.toml", toml.replace("[judge.tour]", keys));
    let model = repo("assignments/examples/square-board/solutions/cpp/main.cpp");
    let model = std::fs::read_to_string(model).unwrap();
    let redirects =
        r#"int main() { freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout);"#;
    directory.write(
        "class/files/main.cpp",
        model.replace("int main() {", redirects),
    );
    directory.write("class/screen/main.cpp", model);
    assert_eq!(
        marks(&directory.grade()),
        [("files", Some(100.0), false), ("screen", Some(0.0), true)]
    );
}
