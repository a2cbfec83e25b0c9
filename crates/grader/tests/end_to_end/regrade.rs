//! Tests the cache and the lock of `grade`, and checks that nothing is lost when a run is
//! interrupted or the machine fails.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::support::{Outcome, assert_contains, grader, have, read_json, run, write};
use serde_json::Value;

const DOUBLE: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

const ASSIGNMENT: &str = r#"format = 1
name = "double"
[judge.text]
[limits.run]
cpu_seconds = 2
[[group]]
name = "all"
points = 10
[group.text]
cases = [{ name = "two", input = "2", output = "4" }, { name = "five", input = "5", output = "10" }]
[language.c]
name = "C"
extensions = ["c"]
tool = ["gcc"]
build = "{tool} -O1 -o {program} {sources}"
run = "{program}"
"#;

/// A class of small C programs: `a`, `b` and `c`.
struct Course(tempfile::TempDir);

impl Course {
    fn new() -> Option<Self> {
        let course = have("gcc").then(|| Self(tempfile::tempdir().unwrap()))?;
        write(course.path("assignment.toml"), ASSIGNMENT);
        for id in ["a", "b", "c"] {
            write(
                course.path(&format!("class/{id}/main.c")),
                format!("// {id}\n{DOUBLE}"),
            );
        }
        Some(course)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self) -> Command {
        let mut grade = grader();
        grade.current_dir(self.0.path()).args([
            "grade",
            "assignment.toml",
            "class",
            "--out",
            "out",
            "--jobs",
            "1",
        ]);
        grade.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        grade
    }

    /// Grades, and returns the ids that were not served from the cache.
    fn grade(&self) -> String {
        examined(&run(&mut self.command()).expect_code(0))
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert_contains(&text, old);
        write(self.path(name), text.replace(old, new));
    }

    fn results(&self) -> Value {
        read_json(self.path("out/results.json"))
    }

    fn scores(&self) -> Vec<Option<f64>> {
        self.results()["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|graded| graded["score"].as_f64())
            .collect()
    }
}

fn examined(outcome: &Outcome) -> String {
    let progress = outcome.stderr.lines().filter(|line| line.starts_with('['));
    progress
        .map(|line| line.rsplit(' ').next().unwrap())
        .collect()
}

#[test]
fn a_regrade_runs_only_what_has_changed() {
    let Some(course) = Course::new() else { return };
    assert_eq!(course.grade(), "abc");
    let seed = course.results()["seed"].clone();
    assert_eq!(course.grade(), "");

    course.edit(
        "assignment.toml",
        "points = 10",
        "points = 20\nhint = \"Multiply.\"",
    );
    course.edit("class/b/main.c", "2 * n", "2 + n");
    assert_eq!(course.grade(), "b");
    assert_eq!(course.scores(), [Some(20.0), Some(10.0), Some(20.0)]);
    assert_eq!(course.results()["seed"], seed);

    fs::remove_dir_all(course.path("class/c")).unwrap();
    assert_eq!(course.grade(), "");
    assert!(
        course.path("out/feedback/a.txt").exists() && !course.path("out/feedback/c.txt").exists()
    );
}

#[test]
fn a_changed_flag_case_limit_compiler_or_sandbox_is_never_served_from_the_cache() {
    let Some(course) = Course::new().filter(|_| have("clang")) else {
        return;
    };
    course.grade();
    for (old, new) in [
        ("-O1", "-O0"),
        ("\"10\"", "\"11\""),
        ("cpu_seconds = 2", "cpu_seconds = 3"),
    ] {
        course.edit("assignment.toml", old, new);
        assert_eq!(course.grade(), "abc", "after {new}");
    }
    if cfg!(target_os = "linux") {
        assert_eq!(examined(&run(course.command().arg("--no-sandbox"))), "abc");
        course.grade();
    }
    course.edit("assignment.toml", "\"gcc\"", "\"clang\"");
    assert_eq!(course.grade(), "abc");
}

#[test]
fn a_changed_supplied_file_is_run_again_and_another_language_is_no_change() {
    let Some(course) = Course::new() else { return };
    course.edit(
        "assignment.toml",
        "[language.c]",
        "[language.c]\nsupplied = 'supplied'",
    );
    write(course.path("supplied/extra.h"), "// One.");
    course.grade();
    let other = "[language.sh]\nname = 'Shell'\nextensions = ['sh']\ntool = ['sh']\nrun = 'sh'\n";
    course.edit(
        "assignment.toml",
        "[language.c]",
        &format!("{other}[language.c]"),
    );
    assert_eq!(course.grade(), "");
    write(course.path("supplied/extra.h"), "// Two.");
    assert_eq!(course.grade(), "abc");
}

#[test]
fn another_build_of_the_grader_is_never_served_from_the_cache() {
    let Some(course) = Course::new() else { return };
    course.grade();
    let other = course.path(&format!("other{}", std::env::consts::EXE_SUFFIX));
    run(Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_grader"))
        .arg(&other))
    .expect_code(0);
    let outcome = run(Command::new(other)
        .args(course.command().get_args())
        .current_dir(course.path("")));
    assert_eq!(examined(&outcome.expect_code(0)), "abc");
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let Some(course) = Course::new() else { return };
    course.grade();
    course.edit(
        "out/cache/a.examination",
        "\"passed\":true",
        "\"passed\":false",
    );
    write(course.path("out/cache/c.examination"), b"\xff\0");
    assert_eq!(course.grade(), "ac");
    assert_eq!(course.scores(), [Some(10.0); 3]);
}

#[test]
fn a_killed_run_leaves_the_old_results_and_the_next_carries_on() {
    let Some(course) = Course::new() else { return };
    course.grade();
    let before = fs::read(course.path("out/results.json")).unwrap();
    course.edit("class/a/main.c", "2 * n", "2 + n");
    // This submission loops forever, which keeps the run going until the test kills it.
    course.edit("class/b/main.c", "int n;", "volatile int n = 1; while (n);");

    let mut child = course
        .command()
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap() == "[1/3] a"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read(course.path("out/results.json")).unwrap(), before);

    course.edit("class/b/main.c", "while (n);", "");
    assert_eq!(course.grade(), "b");
    assert_eq!(course.scores(), [Some(5.0), Some(10.0), Some(10.0)]);
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let Some(course) = Course::new() else { return };
    let start = || {
        course
            .command()
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let outcomes = [start(), start()]
        .map(|child| Outcome::from(child.wait_with_output().unwrap()).expect_code(0));
    assert_eq!(outcomes.iter().map(examined).collect::<String>(), "abc");
    assert_eq!(course.scores(), [Some(10.0); 3]);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_old_results_whole() {
    let Some(course) = Course::new() else { return };
    course.grade();
    let before = fs::read(course.path("out/results.json")).unwrap();
    course.edit("assignment.toml", "points = 10", "points = 20");
    // Writes fail part of the way through a file, as they do on a full disk.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_grader"),
    ]);
    let outcome = run(limited
        .args(course.command().get_args())
        .current_dir(course.path("")))
    .expect_code(2);
    assert_contains(&outcome.stderr, "cannot write");
    assert_eq!(fs::read(course.path("out/results.json")).unwrap(), before);
    assert_eq!(course.grade(), "");
    assert_eq!(course.scores(), [Some(20.0); 3]);
}

#[test]
fn a_missing_compiler_is_our_error_and_never_a_zero() {
    let Some(course) = Course::new() else { return };
    course.edit(
        "assignment.toml",
        "tool = [\"gcc\"]",
        "tool = [\"no-such-compiler\"]",
    );
    for _ in 0..2 {
        let outcome = run(&mut course.command()).expect_code(2);
        assert_eq!(examined(&outcome), "abc");
        assert_contains(&outcome.stderr, "no-such-compiler");
    }
    assert_eq!(course.scores(), [None; 3]);
    assert_eq!(
        course.results()["submissions"][0]["cases"][0]["verdict"],
        "grader-error"
    );
    assert_contains(
        &fs::read_to_string(course.path("out/grades.csv")).unwrap(),
        "\na,a,,10,true,",
    );
}

#[test]
fn another_assignments_results_are_kept() {
    let Some(course) = Course::new() else { return };
    course.grade();
    course.edit("assignment.toml", "name = \"double\"", "name = \"triple\"");
    assert_contains(
        &run(&mut course.command()).expect_code(2).stderr,
        "contains the results of another assignment, `double`",
    );
}

#[test]
fn the_program_that_passes_is_graded_and_nobody_is_asked() {
    let Some(course) = Course::new() else { return };
    let triple = DOUBLE.replace("2 * n", "3 * n");
    write(course.path("class/a/main.c"), &triple);
    write(course.path("class/a/second.c"), DOUBLE);
    write(course.path("class/b/main.c"), &triple);
    write(
        course.path("class/b/second.c"),
        DOUBLE.replace("2 * n", "n * n"),
    );
    course.edit(
        "assignment.toml",
        "name = \"C\"",
        "name = \"C\"\nfamily = \"c\"",
    );
    course.grade();
    assert_eq!(course.scores(), [Some(10.0), Some(5.0), Some(10.0)]);
    let graded = &course.results()["submissions"];
    assert_eq!(graded[0]["needs_review"], false);
    assert_eq!(graded[1]["doubts"][0]["kind"], "two-programs");
    assert_eq!(graded[1]["doubts"][0]["graded"], "second.c");
}

#[test]
fn a_run_that_lacked_a_package_is_made_again() {
    let Some(course) = Course::new().filter(|_| have("python3")) else {
        return;
    };
    course.edit(
        "assignment.toml",
        "[language.c]",
        "[language.python]\n[language.c]",
    );
    write(course.path("class/d/main.py"), "import no_such_package\n");
    // The submission in a slow language is started first.
    assert_eq!(course.grade(), "dabc");
    assert_eq!(course.grade(), "d");
}
