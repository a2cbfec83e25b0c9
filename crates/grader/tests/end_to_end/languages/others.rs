//! Tests Java, Python, and a language that an instructor adds.

use grader::build::Variant;
use grader::submission::Submission;
use grader::text::SourceFile;

use super::{
    ASSIGNMENT, SANDBOX, assert_mentions, build, edited, output, reason, run, sources_in,
    submission,
};
use crate::support::{assert_contains, have};

#[test]
fn java_runs_from_any_package_and_any_file_name() {
    if !have("javac") {
        return;
    }
    let main = "package edu.tour;\nimport edu.board.*;\nclass Helper {}\npublic final class Knight {\n\
                public static void main(String[] a) {\
                System.out.print(Board.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let board = "package edu.board;\npublic class Board { public static int twice(int n) { return 2 * n; }\n\
                 public static void main(String[] a) {} }";
    let build = build(&[
        ("Knight-1.java", main),
        ("Board.java", board),
        ("old/Board.java", "class Board { broken }"),
    ]);
    assert_eq!((&*output(&build, &["21"]), build.doubts.len()), ("42", 0));
    assert_mentions(&build.notes, &["under the name Knight.java"]);
}

#[test]
fn python_begins_at_the_file_that_imports_the_others() {
    let build = build(&[
        (
            "src/solve.py",
            "from board import twice\nprint(twice(int(input('n? '))))\n1 / 0\n",
        ),
        (
            "src/board.py",
            "def twice(n):\n    return 2 * n\n\nif __name__ == '__main__':\n    print(twice(int(input())))\n",
        ),
        ("src/test_solve.py", "import solve\n"),
        ("notes.py", "this is not Python"),
    ]);
    assert_eq!(
        (&*output(&build, &["21"]), build.doubts.len()),
        ("n? 42", 0)
    );
    let errors = String::from_utf8(run(&build, &["21"]).stderr).unwrap();
    assert_contains(&errors.replace('\\', "/"), "File \"src/solve.py\", line 3");
    assert!(build.program.unwrap().time_scale() > 1.0);
}

#[test]
fn a_syntax_error_in_python_is_a_failed_build() {
    assert_contains(
        reason(&build(&[("a.py", "n = 1\nif n\n    pass\n")])),
        "a.py, line 2: SyntaxError",
    );
    assert_contains(
        reason(&build(&[("a.py", "if 1:\npass\n")])),
        "a.py, line 2: IndentationError",
    );
}

#[test]
fn an_instructor_adds_a_language_with_one_table() {
    if !have("sh") {
        return;
    }
    let table = "[language.shell]\nname = 'Shell'\nextensions = ['sh']\n\
                 tool = ['sh']\nversion = '-c true'\nrun = '{tool} {main}'\n";
    let assignment = edited("[language.rust]", &format!("{table}[language.rust]"));
    let sources = sources_in(&assignment, &[("tour.sh", "read n\r\necho $((n * 2))\r\n")]);
    let build = assignment
        .builder(&SANDBOX)
        .build(&sources, Variant::Optimised)
        .unwrap();
    assert_eq!(
        (&*output(&build, &["21"]), &*sources.language),
        ("42", "shell")
    );
}

#[test]
fn a_submission_with_no_program_says_which_languages_are_taken() {
    let essay = submission(&ASSIGNMENT, &[("essay.docx", ""), ("tourboard.h", "")]);
    assert_contains(
        &essay.programs(&ASSIGNMENT).unwrap().unwrap_err(),
        "no source files in any of these languages: C (.c), C++ (.cpp)",
    );
}

#[test]
fn a_program_in_a_second_language_is_a_candidate_unless_it_is_the_starter() {
    let both = submission(
        &ASSIGNMENT,
        &[
            ("KnightsTour.cpp", "int main() {}"),
            ("answer.py", "print('the real work is here')"),
        ],
    );
    let languages = |submission: Submission| {
        let programs = submission.programs(&ASSIGNMENT).unwrap().unwrap();
        Vec::from_iter(programs.into_iter().map(|program| program.language))
    };
    assert_eq!(languages(both), ["cpp", "python"]);

    let mut files = ASSIGNMENT.starter("rust");
    files.push(SourceFile::new("KnightsTour.cpp", "int main() {}"));
    files.push(SourceFile::new("helper.c", "int helper() { return 1; }"));
    let beside_a_starter = Submission::of_files(files, &ASSIGNMENT).unwrap();
    assert_eq!(languages(beside_a_starter), ["cpp"]);
}
