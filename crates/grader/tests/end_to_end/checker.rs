//! Tests assignments whose answers are judged by the instructor's own checker program.

use crate::directory::{Directory, marks, text_assignment};
use crate::support::{assert_contains, copy_folder, have, repo};

/// The task is to print any divisor of the input, other than 1.
const GROUPS: &str = r#"
[[group]]
name = "public"
points = 60
text.cases = [{ name = "twelve", input = "12", output = "the secret is 2" }]
[[group]]
name = "secret"
points = 40
hidden = true
text.cases = [{ name = "other", input = "35" }]
[language.python]
"#;

const PYTHON_CHECKER: &str = r#"import sys
number, divisor = int(open(sys.argv[1]).read()), int(input())
if divisor < 2 or number % divisor:
    open(sys.argv[3] + "teammessage.txt", "w").write(f"{divisor} does not divide {number}\nTry again.")
    open(sys.argv[3] + "judgemessage.txt", "w").write(open(sys.argv[2]).read() + repr(sys.argv[4:]))
    sys.exit(43)
sys.exit(42)
"#;

fn divisors(path: &str, checker: &str) -> Directory {
    let keys = format!("checker = \"{path}\"\nchecker_arguments = \"strict 'two words'\"");
    Directory::with(&[
        ("task/assignment.toml", &text_assignment(&keys, GROUPS)),
        (&format!("task/{path}"), checker),
        ("class/itself/a.py", "print(input())"),
        ("class/seven/a.py", "input()\nprint(7)"),
    ])
}

#[test]
fn a_checker_decides_and_only_its_message_for_the_team_reaches_the_student() {
    if !have("python3") {
        return;
    }
    let directory = divisors("checker/check.py", PYTHON_CHECKER);
    let graded = directory.grade();
    assert_eq!(
        marks(&graded),
        [("itself", Some(100.0), false), ("seven", Some(40.0), true)]
    );
    for ending in ["txt", "html"] {
        let feedback = directory.read(&format!("out/feedback/seven.{ending}"));
        assert_contains(&feedback, "7 does not divide 12");
        assert_contains(&feedback, "Try again.");
        assert!(!feedback.contains("the secret is"), "{feedback}");
    }
    let for_staff = graded[1].examination.cases[0].finding.for_staff.as_deref();
    assert_eq!(for_staff, Some("the secret is 2['strict', 'two words']"));
    assert_contains(&directory.read("out/index.html"), "the secret is 2");

    directory.write("task/checker/check.py", "raise SystemExit(42)");
    assert_eq!(directory.grade()[1].score, Some(100.0));
}

#[test]
#[ignore = "slow: builds a checker in each language"]
fn a_checker_may_be_in_any_language() {
    if !["python3", "gcc", "g++", "javac", "rustc"]
        .into_iter()
        .all(have)
    {
        return;
    }
    let in_c = "#include <stdio.h>\n#include \"codes.h\"\nint main(int count, char **names) { int n, d; \
                fscanf(fopen(names[1], \"r\"), \"%d\", &n); scanf(\"%d\", &d); return n % d ? WRONG : 42; }";
    let in_java = "import java.util.*; public class Check { public static void main(String[] a) throws Exception { \
                   int n = new Scanner(new java.io.File(a[0])).nextInt(); \
                   System.exit(n % new Scanner(System.in).nextInt() == 0 ? 42 : 43); } }";
    let in_rust = "fn main() { let number = |text: String| text.trim().parse::<i32>().unwrap(); \
                   let n = number(std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap()); \
                   let d = number(std::io::read_to_string(std::io::stdin()).unwrap()); \
                   std::process::exit(if n % d == 0 { 42 } else { 43 }) }";
    for (name, checker) in [
        ("check.c", in_c),
        ("check.cc", in_c),
        ("Check.java", in_java),
        ("check.rs", in_rust),
    ] {
        let directory = divisors(&format!("checker/{name}"), checker);
        directory.write("task/checker/codes.h", "#define WRONG 43\n");
        let scores = Vec::from_iter(directory.grade().iter().map(|graded| graded.score));
        assert_eq!(scores, [Some(100.0), Some(40.0)], "{name}");
    }
}

#[test]
fn a_checker_that_fails_gives_no_score_unless_the_program_crashed() {
    if !have("python3") {
        return;
    }
    let directory = divisors("check.py", PYTHON_CHECKER);
    directory.write("class/crashes/a.py", "print(1 / 0)");
    directory.write("class/words/a.py", "print('twelve')");
    let graded = directory.grade();
    assert_eq!(marks(&graded)[0], ("crashes", Some(0.0), true));
    assert_eq!(marks(&graded)[3], ("words", None, true));
    let error = graded[3].examination.error.as_deref().unwrap();
    assert_contains(
        error,
        r#"check.py, gave no verdict on the output "twelve\n""#,
    );
    assert_contains(error, "check.py line 2: ValueError");
    let warnings = directory
        .run("assignment validate ./task --solutions class/itself")
        .stdout;
    assert_contains(
        &warnings,
        "an empty output, so a student who printed that would get no score",
    );

    for (checker, cause) in [
        ("pass", "exited with code 0"),
        ("def", "cannot be compiled"),
    ] {
        directory.write("task/check.py", checker);
        let graded = directory.grade().remove(1);
        assert_eq!(graded.score, None);
        assert_contains(&graded.examination.error.unwrap(), cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_cannot_read_the_instructors_files() {
    if !have("python3") {
        return;
    }
    let directory = divisors("check.py", "");
    let reads = format!(
        "open({:?}).read()\nraise SystemExit(42)",
        directory.at("class/seven/a.py")
    );
    directory.write("task/check.py", reads);
    let error = directory.grade().remove(0).examination.error;
    assert_contains(&error.unwrap(), "PermissionError");
}

#[test]
fn students_get_the_checker_only_if_a_public_group_needs_it() {
    if !have("python3") {
        return;
    }
    let directory = divisors("checker/check.py", PYTHON_CHECKER);
    directory.run("init ./task home").expect_code(0);
    directory.write("home/a.py", "print(input())");
    assert_contains(
        &directory
            .run("check home/.grader home")
            .expect_code(0)
            .stdout,
        "60 / 60",
    );

    let toml = directory.read("task/assignment.toml");
    let toml = toml.replace("points = 60", "points = 60\nhidden = true");
    directory.write(
        "task/assignment.toml",
        toml + "[[group]]\nname = \"b\"\npoints = 1\nbuilds = {}",
    );
    directory
        .run("assignment copy ./task public --for-students")
        .expect_code(0);
    assert!(!directory.at("public/checker").exists());
}

#[test]
fn a_checker_can_call_grader_verify() {
    if !have("python3") {
        return;
    }
    let directory = Directory::with(&[]);
    copy_folder(
        &repo("fixtures/assignments/square-numbers"),
        &directory.at("task"),
    );
    let model = directory.read("task/solutions/python/tour.py");
    directory.write("class/right/tour.py", &model);
    directory.write(
        "class/wrong/tour.py",
        model.replace("in path])", "in sorted(path)])"),
    );
    let graded = directory.grade();
    assert_eq!(
        marks(&graded),
        [("right", Some(100.0), false), ("wrong", Some(50.0), false)]
    );
    assert_contains(
        &directory.read("out/feedback/wrong.txt"),
        "is not a knight's move",
    );
    let report = directory
        .run("assignment validate ./task")
        .expect_code(0)
        .stdout;
    assert!(!report.contains("warning"), "{report}");
}
