//! Checks that the cache of `check` saves work and changes no result.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::support::{assert_contains, have, write};
use crate::work::Work;

/// Returns the cache's files whose names end with `ending`, with the time at which each was
/// written.
fn kept(work: &Work, ending: &str) -> BTreeMap<PathBuf, SystemTime> {
    let all = WalkDir::new(work.beside("cache")).into_iter().flatten();
    all.filter(|file| file.file_name().to_string_lossy().ends_with(ending))
        .map(|file| {
            let written = file.metadata().unwrap().modified().unwrap();
            (file.into_path(), written)
        })
        .collect()
}

#[test]
fn only_what_has_changed_is_compiled_or_run_again() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    let first = work.check(&[]).expect_code(0).stdout;
    let (objects, results) = (kept(&work, "object"), kept(&work, ".examination"));
    // There is an object file for each of the two sources, and one for the traced copy of both.
    assert_eq!((objects.len(), results.len()), (3, 1));

    assert_eq!(work.check(&[]).expect_code(0).stdout, first);
    assert_eq!(kept(&work, ".examination"), results);

    work.edit("KnightsTour.cpp", "Rows: ", "How many rows? ");
    work.check(&[]).expect_code(0);
    let mut made = kept(&work, "object");
    made.retain(|path, written| objects.get(path) != Some(written));
    assert_eq!(made.len(), 2);
    assert_ne!(kept(&work, ".examination"), results);
}

#[test]
fn a_program_that_builds_as_before_is_not_run_again_but_its_source_is_read() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    let first = work.check(&[]).expect_code(0).stdout;
    assert_contains(&first, "line 11: `solveProblem` calls itself");
    let runs = kept(&work, "runs");
    assert_eq!(runs.len(), 1);

    work.edit(
        "KnightsTour.cpp",
        "// A model",
        "// One more line.\n// A model",
    );
    let second = work.check(&[]).expect_code(0).stdout;
    assert_eq!(second, first.replace("cpp line 11:", "cpp line 12:"));
    assert_eq!(kept(&work, "runs"), runs);

    work.edit("KnightsTour.cpp", "board.undo();", "");
    work.check(&[]).expect_code(1);
}

#[test]
fn a_cargo_project_is_not_run_again_for_a_comment() {
    let work = Work::new("knights-tour", "rust");
    work.check(&[]).expect_code(0);
    let runs = kept(&work, "runs");
    work.edit("src/main.rs", "A model answer", "My answer");
    work.check(&[]).expect_code(0);
    assert_eq!((runs.len(), &runs), (1, &kept(&work, "runs")));

    work.edit("src/main.rs", "board.undo();", "");
    work.check(&[]).expect_code(1);
}

#[test]
#[cfg(unix)]
fn a_launcher_that_no_edit_changes_is_run_again() {
    use crate::support::{grader, run};

    const ASSIGNMENT: &str = r#"
format = 1
name = "greeting"
[judge.text]
[[group]]
name = "all"
points = 10
text.cases = [{ name = "greets", input = "", output = "hello" }]
[language.shell]
name = "Shell"
extensions = ["sh"]
tool = ["bash"]
build = "{tool} launch.txt {program} {main}"
run = "{program}"
"#;
    const LAUNCH: &str =
        r#"cp "$2" "$1.sh"; printf '#!/bin/sh\n. "$0.sh"\n' > "$1"; chmod +x "$1""#;
    let home = tempfile::tempdir().unwrap();
    write(home.path().join("greeting/assignment.toml"), ASSIGNMENT);
    write(home.path().join("work/launch.txt"), LAUNCH);
    for (script, code) in [("echo hello", 0), ("echo goodbye", 1)] {
        write(home.path().join("work/main.sh"), script);
        let mut check = grader();
        check.env("GRADER_CACHE", home.path().join("cache"));
        check.current_dir(home.path());
        run(check.args(["check", "greeting", "work"])).expect_code(code);
    }
}

#[test]
fn an_edit_counts_in_a_header_and_in_a_unit_that_another_includes() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    work.check(&[]).expect_code(0);
    work.edit("tourboard.h", "MAX_SIDE = 15", "MAX_SIDE = 14");
    work.check(&[]).expect_code(1);

    let work = Work::new("knights-tour", "cpp");
    let case = ["--case", "3x4@0,0"];
    work.edit("KnightsTour.cpp", "tourboard.h", "tourboard.cpp");
    work.check(&case).expect_code(0);
    work.edit("tourboard.cpp", "m_rows * m_cols", "m_rows");
    work.check(&case).expect_code(1);
}

#[test]
fn a_damaged_cache_is_not_charged_to_the_student() {
    if !have("g++") {
        return;
    }
    let work = Work::new("tourboard", "cpp");
    let first = work.check(&[]).expect_code(0).stdout;
    for ending in ["object", ".gch", ".examination"] {
        for file in kept(&work, ending).keys() {
            let bytes = fs::read(file).unwrap();
            write(file, &bytes[..bytes.len() / 2]);
        }
    }
    assert_eq!(work.check(&[]).expect_code(0).stdout, first);

    for header in kept(&work, ".gch").keys() {
        let mut bytes = fs::read(header).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle..].fill(0);
        write(header, bytes);
    }
    work.edit("tourboard.cpp", "#include", "// A change.\n#include");
    assert_eq!(work.check(&[]).expect_code(0).stdout, first);

    fs::remove_dir_all(work.beside("cache")).unwrap();
    write(work.beside("cache"), "a file, where a folder is wanted");
    assert_eq!(work.check(&[]).expect_code(0).stdout, first);
}

#[test]
fn a_warning_is_kept_with_its_object() {
    if !have("g++") {
        return;
    }
    let work = Work::new("knights-tour", "cpp");
    work.edit("tourboard.cpp", "[last.x] = 0;", "[last.x] == 0;");
    for flags in [["--case", "5x5@2,2"], ["--case", "5x5@0,0"]] {
        let said = work.check(&flags).expect_code(1).stdout;
        assert_contains(&said, "tourboard.cpp:55:");
    }
}
