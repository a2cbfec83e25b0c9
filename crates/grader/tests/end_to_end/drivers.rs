//! Tests assignments in which the instructor's own `main` calls the student's class.

use grader::results::Doubt;

use crate::directory::{Directory, marks, text_assignment};
use crate::support::{assert_contains, grader, have, repo, run};

fn counter(language: &str, files: &[(&str, &str)]) -> Directory {
    let groups = format!(
        "[[group]]\nname = \"plus\"\npoints = 60\ntext.cases = [{{ name = \"a\", input = \"plus\", output = \"5\" }}]\n\
         [[group]]\nname = \"minus\"\npoints = 40\ntext.cases = [{{ name = \"b\", input = \"minus\", output = \"1\" }}]\n\
         [language.{language}]\nharness = \"harness\""
    );
    let directory = Directory::with(files);
    directory.write("task/assignment.toml", text_assignment("", &groups));
    directory
}

#[test]
fn an_operator_that_does_not_link_is_named_and_the_others_still_count() {
    if !have("g++") {
        return;
    }
    let driver = "#include <iostream>\n#include \"n.h\"\nint main() { std::string c; std::cin >> c;\n\
                  // begin plus: int operator+(N, N)\nif (c == \"plus\") std::cout << N{3} + N{2};\n// end plus\n\
                  // begin minus: int operator-(N, N)\nif (c == \"minus\") std::cout << N{3} - N{2};\n// end minus\n}\n";
    let header = "struct N { int n; };\nint operator+(N a, N b) { return a.n + b.n; }\nint operator-(N, N);\n";
    let directory = counter(
        "cpp",
        &[
            ("task/harness/driver.cpp", driver),
            ("class/half/n.h", header),
        ],
    );
    assert_eq!(marks(&directory.grade()), [("half", Some(60.0), true)]);
    assert_contains(
        &directory.read("out/feedback/half.txt"),
        "b: this test case needs `int operator-(N, N)`",
    );

    directory.write("task/harness/driver.cpp", driver.replace("// ", "// not "));
    assert_eq!(marks(&directory.grade()), [("half", Some(0.0), true)]);
    assert_contains(
        &directory.read("out/feedback/half.txt"),
        "`operator-(N, N)` is declared and used",
    );
}

#[test]
fn a_case_that_needs_a_missing_method_fails_even_if_its_output_is_right() {
    if !have("g++") {
        return;
    }
    let mut check = grader();
    check.args(["check", "linked-list"]);
    let report = run(check.arg(repo(
        "fixtures/handouts/linked-list/wrong-reverse-has-no-body",
    )));
    assert_contains(
        &report.stdout,
        "reverse-several: this test case needs `void reverse()`",
    );
    assert_contains(&report.stdout, "8 of 10 test cases passed");
}

#[test]
fn a_header_that_was_not_handed_in_is_named_and_no_other_file_is_blamed() {
    if !have("g++") {
        return;
    }
    let body = include_str!("../../../../assignments/examples/linked-list/solutions/cpp/list.cpp");
    let directory = Directory::with(&[("class/no-header/list.cpp", body)]);
    directory
        .run("assignment copy linked-list task")
        .expect_code(0);
    let examination = directory.grade().remove(0).examination;
    assert_eq!(
        examination.cases[0].finding.message,
        "the handout asks for the file list.h, but it is missing"
    );
    assert_eq!(examination.doubts, [Doubt::DoesNotBuild]);
}

#[test]
fn a_java_class_is_called_by_the_driver_and_not_by_its_own_main() {
    if !have("javac") {
        return;
    }
    let driver = "public class Driver { public static void main(String[] a) {\n\
                  String c = new java.util.Scanner(System.in).next();\n\
                  if (c.equals(\"plus\")) System.out.println(new Sums().plus(3, 2));\n\
                  // begin minus: int minus(int, int)\n\
                  if (c.equals(\"minus\")) System.out.println(new Sums().minus(3, 2));\n// end minus\n} }\n";
    let half = "public class Sums { int plus(int a, int b) { return a + b; }\n}";
    let whole = half.replace('\n', "int minus(int a, int b) { return a - b; }");
    let own_main = "public class Main { public static void main(String[] a) { new Sums(); } }";
    let directory = counter(
        "java",
        &[
            ("task/harness/Driver.java", driver),
            ("class/half/Sums.java", half),
            ("class/whole/src/Sums.java", &whole),
            ("class/whole/src/Main.java", own_main),
        ],
    );
    assert_eq!(
        marks(&directory.grade()),
        [("half", Some(60.0), true), ("whole", Some(100.0), false)]
    );
    assert_contains(
        &directory.read("out/feedback/half.txt"),
        "b: this test case needs `int minus(int, int)`",
    );
}

#[test]
fn a_python_module_is_imported_by_the_driver() {
    if !have("python3") {
        return;
    }
    let half = "def plus(a, b):\n    return a + b\n";
    let whole = format!("{half}def minus(a, b):\n    return a - b\n");
    let directory = counter(
        "python",
        &[
            (
                "task/harness/driver.py",
                "import sums\nprint(getattr(sums, input())(3, 2))",
            ),
            ("class/half/sums.py", half),
            ("class/whole/lab 3/sums.py", &whole),
            (
                "class/whole/lab 3/main.py",
                "import sums\nprint(sums.plus(int(input()), 1))",
            ),
        ],
    );
    assert_eq!(
        marks(&directory.grade()),
        [("half", Some(60.0), true), ("whole", Some(100.0), false)]
    );
    assert_contains(
        &directory.read("out/feedback/half.txt"),
        "has no attribute 'minus'",
    );
}
