//! Tests the commands that a student uses: `list`, `init` and `check`, with and without `--watch`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use crate::support::{
    Outcome, assert_contains, copy_folder, grader, have, read_json, repo, run, write,
};
use grader::assignment::{Assignment, built_in_names};
use tempfile::TempDir;

use crate::watching::Watching;

fn grader_in(folder: &Path, words: &str) -> Outcome {
    run(grader().current_dir(folder).args(words.split(' ')))
}

/// Returns a temporary folder with two subfolders. `course` is the instructor's copy of the
/// assignment `leap-year`, and `work` is a student's folder that `grader init` made from that copy.
fn leap_year() -> TempDir {
    let home = TempDir::new().unwrap();
    copy_folder(
        &repo("fixtures/assignments/leap-year"),
        &home.path().join("course"),
    );
    grader_in(home.path(), "init course work").expect_code(0);
    home
}

fn leap_year_answer() -> Vec<u8> {
    fs::read(repo(
        "fixtures/assignments/leap-year/solutions/python/leap.py",
    ))
    .unwrap()
}

/// The command that feedback gives for a case, without its first word.
fn repeat_command(feedback: &str) -> &str {
    feedback
        .lines()
        .find_map(|line| line.trim().strip_prefix("Run it again: grader "))
        .expect(feedback)
}

#[test]
fn list_names_each_assignment_and_its_starters() {
    let listed = run(grader().arg("list")).expect_code(0).stdout;
    for name in built_in_names() {
        let line = listed
            .lines()
            .find(|line| line.split_whitespace().next() == Some(name))
            .expect(name);
        assert_contains(line, &Assignment::built_in(name).unwrap().title);
        assert!(
            line.trim_end().ends_with(&languages_of(name).join(", ")),
            "{line}"
        );
    }
}

fn languages_of(name: &str) -> &[&str] {
    if name == "tourboard-open" {
        &["cpp"]
    } else {
        &["cpp", "rust"]
    }
}

#[test]
#[ignore = "builds every starter; CI runs it"]
fn starters_build_by_themselves_without_warnings() {
    if !have("make") || !have("g++") {
        return;
    }
    for name in built_in_names() {
        for (language, build) in [
            ("cpp", ["make", "CXX=g++ -fsyntax-only"]),
            ("rust", ["cargo", "check"]),
        ] {
            if !languages_of(name).contains(&language) {
                continue;
            }
            let home = TempDir::new().unwrap();
            grader_in(home.path(), &format!("init {name} . --lang {language}")).expect_code(0);
            assert!(home.path().join("handout.md").is_file());
            let mut command = Command::new(build[0]);
            // Linking is left to the test that validates each assignment.
            let built = run(command
                .arg(build[1])
                .current_dir(&home)
                .env_remove("CARGO_TARGET_DIR"))
            .expect_code(0);
            assert!(
                !built.stderr.contains("warning"),
                "{name} in {language}: {}",
                built.stderr
            );
        }
    }
}

#[test]
fn init_changes_nothing_where_a_file_is_in_the_way() {
    let home = TempDir::new().unwrap();
    write(home.path().join("work/tourboard.h"), "mine");
    let refusal = grader_in(home.path(), "init knights-tour work --lang C++")
        .expect_code(2)
        .stderr;
    assert_contains(&refusal, "already has tourboard.h");
    assert_eq!(fs::read_dir(home.path().join("work")).unwrap().count(), 1);
    assert_eq!(
        fs::read(home.path().join("work/tourboard.h")).unwrap(),
        b"mine"
    );

    for (words, advice) in [
        ("init knights-tour new", "--lang cpp or --lang rust"),
        (
            "init knights-tour new --lang go",
            "does not accept the language `go`",
        ),
        (
            "init knights-tour new --lang rust --from work",
            "no Rust code in work",
        ),
        ("init knights-tour work/tourboard.h --lang cpp", "is a file"),
    ] {
        assert_contains(&grader_in(home.path(), words).expect_code(2).stderr, advice);
        assert!(!home.path().join("new").exists());
    }
}

#[test]
fn part_two_starts_from_the_students_own_part_one() {
    let home = TempDir::new().unwrap();
    let read = |path: &str| fs::read_to_string(home.path().join(path)).unwrap();
    write(home.path().join("one/src/lib.rs"), "// my board");
    write(home.path().join("one/src/point.rs"), "// my point");
    write(home.path().join("one/src/main.rs"), "fn main() {}");
    write(home.path().join("one/target/debug/build.rs"), "");
    let said = grader_in(home.path(), "init knights-tour two --lang rust --from one")
        .expect_code(0)
        .stderr;
    assert_contains(&said, "Did not copy src/main.rs");
    assert_eq!(
        [read("two/src/lib.rs"), read("two/src/point.rs")],
        ["// my board", "// my point"]
    );
    assert_contains(&read("two/src/main.rs"), "fn solve_problem");
    assert!(!home.path().join("two/target").exists());
}

#[test]
fn init_says_when_part_two_lacks_a_finished_part_one() {
    for (language, placeholder) in [
        ("cpp", "tourboard.cpp and tourboard.h"),
        ("rust", "src/lib.rs"),
    ] {
        let home = TempDir::new().unwrap();
        let init = |words: &str| {
            grader_in(home.path(), &format!("init {words} --lang {language}")).expect_code(0)
        };
        assert!(!init("tourboard one").stdout.contains("earlier part"));
        assert_contains(
            &init("knights-tour bare").stdout,
            &format!("replace {placeholder} with your own code from the earlier part."),
        );
        assert_contains(
            &init("knights-tour early --from one").stderr,
            "still the unchanged starter code",
        );
        copy_folder(
            &repo(&format!("fixtures/solutions/tourboard/{language}")),
            &home.path().join("one"),
        );
        let ready = init("knights-tour two --from one");
        assert!(!ready.stderr.contains("starter") && !ready.stdout.contains("earlier part"));
    }
}

#[test]
fn a_gap_in_the_starter_is_no_crash_and_an_error_has_no_rows_of_zeros() {
    let home = TempDir::new().unwrap();
    grader_in(home.path(), "init tourboard one --lang rust").expect_code(0);
    let said = grader_in(home.path(), "check one --no-repair")
        .expect_code(1)
        .stdout;
    assert_contains(&said, "Part of the code is not written yet");
    assert!(!said.contains("crash"), "{said}");
    write(home.path().join("one/src/lib.rs"), "fn");
    let said = grader_in(home.path(), "check one --no-repair")
        .expect_code(1)
        .stdout;
    assert_contains(&said, "The compiler says");
    assert!(!said.contains("cases passed"), "{said}");
}

#[test]
fn a_board_printed_where_there_is_no_tour_is_told_so() {
    let home = TempDir::new().unwrap();
    write(
        home.path().join("out.txt"),
        "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 16\n",
    );
    let said = grader_in(home.path(), "verify out.txt --size 4x4 --start 0,0").expect_code(1);
    assert_contains(&said.stdout, "The 4x4 board has no tour");
}

#[test]
fn the_list_of_cases_leaves_out_hidden_ones() {
    let home = TempDir::new().unwrap();
    let assignment = "format = 1\nname = 'double'\n[judge.text]\n[language.python]\n\
        [[group]]\nname = 'open'\npoints = 1\n\
        text.cases = [{ name = 'a small one', input = '2', output = '4' }]\n\
        [[group]]\nname = 'secret'\npoints = 1\nhidden = true\n\
        text.cases = [{ name = 'big', input = '9', output = '18' }]";
    write(home.path().join("double.toml"), assignment);
    let listed = grader_in(home.path(), "check double.toml --list")
        .expect_code(0)
        .stdout;
    assert_eq!(listed, "open\n  'a small one'\n");
}

#[test]
#[cfg(target_os = "linux")]
fn one_case_is_shown_as_a_conversation() {
    if have("g++") {
        let words = "check knights-tour fixtures/solutions/knights-tour/cpp --case 3x9@0,0";
        let said = grader_in(&repo(""), words).expect_code(0).stdout;
        assert_contains(&said, ": «3»\n");
        assert_contains(&said, ": «(0, 0)»\n");
    }
}

#[test]
fn a_bare_check_knows_an_instructors_own_assignment() {
    if !have("python3") {
        return;
    }
    let home = leap_year();
    let work = home.path().join("work");
    fs::remove_dir_all(home.path().join("course")).unwrap();
    assert!(work.join("dialogue.py").is_file());
    assert!(
        !fs::read_to_string(work.join(".grader/assignment.toml"))
            .unwrap()
            .contains("1900")
    );

    let first = grader_in(&work, "check").expect_code(1).stdout;
    assert_contains(&first, "Score: 2.5 / 7");
    assert_contains(&first, "hidden test cases, which are worth 3 more points");
    assert_contains(&first, "Hint: Every fourth year");
    assert_contains(
        &grader_in(&work, repeat_command(&first))
            .expect_code(1)
            .stdout,
        "2024 is a common year",
    );
    let from_outside = grader_in(home.path(), "check work").expect_code(1).stdout;
    grader_in(home.path(), repeat_command(&from_outside)).expect_code(1);

    write(work.join("leap.py"), leap_year_answer());
    fs::create_dir(work.join("notes")).unwrap();
    let passed = grader_in(&work.join("notes"), "check")
        .expect_code(0)
        .stdout;
    assert!(!passed.contains("hand in"), "{passed}");
    fs::rename(work.join("leap.py"), work.join("main.py")).unwrap();
    assert_contains(
        &grader_in(&work, "check").expect_code(0).stdout,
        "Missing from what you must hand in: leap.py",
    );
}

#[test]
fn the_command_in_returned_feedback_works_in_the_students_folder() {
    if !have("python3") {
        return;
    }
    let home = leap_year();
    copy_folder(
        &home.path().join("work"),
        &home.path().join("class/student"),
    );
    grader_in(home.path(), "grade course class --out out --no-sandbox").expect_code(0);
    let files = &read_json(home.path().join("out/results.json"))["submissions"][0]["files"];
    assert!(!files.to_string().contains(".grader"), "{files}");
    let feedback = fs::read_to_string(home.path().join("out/feedback/student.txt")).unwrap();
    let again = grader_in(&home.path().join("work"), repeat_command(&feedback)).expect_code(1);
    assert_contains(&again.stdout, "2024 is a common year");
}

#[test]
fn check_refuses_a_folder_that_is_not_one_program() {
    let home = TempDir::new().unwrap();
    write(home.path().join("essays/notes.txt"), "");
    write(home.path().join("other/main.cpp"), "int main() {}");
    let essays = home.path().join("essays");
    assert_contains(
        &grader_in(&essays, "check").expect_code(2).stderr,
        "grader check NAME",
    );
    assert_contains(
        &grader_in(&essays, "check knights-tour")
            .expect_code(2)
            .stderr,
        "there is no code in",
    );
    assert_contains(
        &grader_in(&essays, "check knights-tour --watch")
            .expect_code(2)
            .stderr,
        "there is no code in",
    );
    let mut at_home = grader();
    at_home
        .args(["check", "knights-tour"])
        .current_dir(&home)
        .env("HOME", home.path())
        .env("USERPROFILE", home.path());
    assert_contains(
        &run(&mut at_home).expect_code(2).stderr,
        "contains all of your files",
    );
}

#[test]
fn a_watch_checks_again_for_a_saved_source_and_for_nothing_else() {
    if !have("python3") {
        return;
    }
    let home = leap_year();
    let work = home.path().join("work");
    let watching = Watching::start(grader().current_dir(&work));
    assert_eq!(watching.next_score(), "Score: 2.5 / 7");

    // If any of these files started a check, the old score would be printed before the new one.
    for output in [
        "target/debug/made.py",
        "leap.o",
        "output.txt",
        ".leap.py.swp",
    ] {
        write(work.join(output), "1");
    }
    thread::sleep(Duration::from_secs(1));
    // Save as editors do, by writing a new file and renaming it over the old one.
    write(work.join("draft"), leap_year_answer());
    fs::rename(work.join("draft"), work.join("leap.py")).unwrap();
    assert_eq!(watching.next_score(), "Score: 5 / 7");
}

#[test]
fn a_watch_checks_again_when_a_file_that_the_program_reads_is_saved() {
    if !have("python3") {
        return;
    }
    let home = leap_year();
    let work = home.path().join("work");
    write(
        work.join("rules.txt"),
        fs::read(work.join("leap.py")).unwrap(),
    );
    write(
        work.join("leap.py"),
        "import dialogue\nexec(open('rules.txt').read())",
    );
    let watching = Watching::start(grader().current_dir(&work));
    assert_eq!(watching.next_score(), "Score: 2.5 / 7");
    write(work.join("rules.txt"), leap_year_answer());
    assert_eq!(watching.next_score(), "Score: 5 / 7");
}
