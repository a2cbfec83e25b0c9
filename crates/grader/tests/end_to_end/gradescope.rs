//! Packages an autograder, and runs its scripts in folders that are laid out as on Gradescope.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{
    Outcome, assert_contains, copy_folder, grader, have, read_json, repo, run, write,
};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const ASSIGNMENT: &str = r#"
format = 1
name = "double"
[judge.text]

[policy]
due = "2027-01-22 23:59"
time_zone = "America/New_York"
points_per_day = 2

[language.c]
name = "C"
extensions = ["c"]
family = "c"
tool = ["gcc"]
tool_variable = "CC"
build = "{tool} {sources} -o {program}"
run = "{program}"

[[group]]
name = "public"
title = "Small numbers"
points = 6
text.cases = [{ name = "two", input = "2", output = "4" }]

[[group]]
name = "secret"
title = "Large numbers"
points = 4
hidden = true
text.cases = [{ name = "big", input = "4321", output = "8642" }]
"#;

const ON_TIME: &str = "2027-01-22T20:58:00.123456-08:00";

/// The autograder's zip. All tests share one, because the grader binary is large.
static PACKAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempdir().unwrap();
    write(folder.path().join("assignment.toml"), ASSIGNMENT);
    let zip = Path::new(env!("CARGO_TARGET_TMPDIR")).join("autograder.zip");
    let said = run(grader()
        .args(["assignment", "package", "--seed", "7", "-o"])
        .arg(&zip)
        .arg(folder.path()));
    assert_contains(&said.expect_code(0).stdout, "points to 10.");
    zip
});

/// A temporary folder that imitates `/autograder`, with the same permissions for other users.
struct Machine(TempDir);

impl Machine {
    fn new() -> Option<Self> {
        let machine = Self::with_package(&PACKAGE)?;
        machine.submit(&program(r#"printf("%d\n", 2 * n);"#), ON_TIME);
        Some(machine)
    }

    fn with_package(package: &Path) -> Option<Self> {
        if !(have("unzip") && have("gcc") && have("g++")) {
            return None;
        }
        let machine = Self(
            tempfile::Builder::new()
                .permissions(PermissionsExt::from_mode(0o755))
                .tempdir()
                .unwrap(),
        );
        run(Command::new("unzip")
            .arg("-q")
            .arg(package)
            .arg("-d")
            .arg(machine.at("source")))
        .expect_code(0);
        // The real installer would download compilers. This one only records what it is asked for.
        let installer = machine.at("stand-ins/micromamba");
        write(
            &installer,
            "#!/bin/sh\necho \"$@\" > \"$AUTOGRADER_ROOT/installed\"\n",
        );
        std::fs::set_permissions(installer, PermissionsExt::from_mode(0o755)).unwrap();
        Some(machine)
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn submit(&self, source: &str, time: &str) {
        write(self.at("submission/double.c"), source);
        let metadata =
            json!({ "created_at": time, "assignment": { "total_points": "10.0" }, "users": [] });
        write(self.at("submission_metadata.json"), metadata.to_string());
    }

    fn script(&self, name: &str) -> Command {
        self.rooted(Command::new(self.at("source").join(name)))
    }

    fn rooted(&self, mut command: Command) -> Command {
        let path = format!(
            "{}:{}",
            self.at("stand-ins").display(),
            std::env::var("PATH").unwrap()
        );
        command
            .env("PATH", path)
            .env("AUTOGRADER_ROOT", self.0.path())
            .env_remove("CC");
        command
    }

    fn without_landlock(&self) -> Command {
        let (source, launcher) = (
            repo("fixtures/mischief/without_landlock.c"),
            self.at("without_landlock"),
        );
        run(Command::new("gcc").arg(source).arg("-o").arg(&launcher)).expect_code(0);
        let mut command = self.rooted(Command::new(launcher));
        command.arg(self.at("source/run_autograder"));
        command
    }

    /// Runs the autograder. Returns its `results.json`, and the output that only staff see.
    fn grade_with(&self, command: &mut Command) -> (Value, String) {
        let Outcome { stderr, .. } = run(command).expect_code(0);
        (self.results(), stderr)
    }

    fn grade(&self) -> (Value, String) {
        self.grade_with(&mut self.script("run_autograder"))
    }

    fn results(&self) -> Value {
        read_json(self.at("results/results.json"))
    }
}

/// Returns a C program that reads `n` and then runs `body`.
fn program(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); {body} return 0; }}")
}

fn output(results: &Value) -> &str {
    results["output"].as_str().unwrap()
}

fn passed(name: &str, score: f64, visibility: &str) -> Value {
    json!({ "name": name, "score": score, "max_score": score, "status": "passed", "visibility": visibility })
}

#[track_caller]
fn assert_not_graded(results: &Value) {
    assert_contains(output(results), "NOT GRADED");
    assert_eq!(results["tests"][0]["status"], "failed");
}

#[test]
fn it_is_set_up_and_grades_right_wrong_late_and_broken_work() {
    let Some(machine) = Machine::new() else {
        return;
    };
    assert_contains(
        &run(&mut machine.script("setup.sh")).expect_code(0).stderr,
        "C: /",
    );
    let installed = std::fs::read_to_string(machine.at("installed")).unwrap();
    assert!(
        installed.contains(" gcc=") && !installed.contains("python"),
        "{installed}"
    );
    let (results, staff) = machine.grade();
    assert_eq!(
        (&results["score"], &results["output_format"]),
        (&json!(10.0), &json!("text"))
    );
    assert_eq!(results["stdout_visibility"], "hidden");

    assert_eq!(
        results["tests"],
        json!([
            passed("Small numbers", 6.0, "visible"),
            passed("Large numbers", 4.0, "after_published")
        ])
    );
    assert_contains(&staff, "Seed 7");

    // This program is correct only for the input 2. What students see must be the same as for the
    // correct program.
    machine.submit(&program(r#"printf("%d\n", n + 2);"#), ON_TIME);
    let (partly, _) = machine.grade();
    assert_eq!(
        (&partly["score"], output(&partly)),
        (&json!(6.0), output(&results))
    );
    assert!(!partly.to_string().contains("432"));

    machine.submit(
        &program(r#"printf("%d\n", 2 * n);"#),
        "2027-01-22T21:30:00-08:00",
    );
    let (late, _) = machine.grade();
    assert_eq!(
        (&late["score"], &late["tests"][2]["score"]),
        (&json!(8.0), &json!(-2.0))
    );

    machine.submit(&program("oops"), ON_TIME);
    let (broken, staff) = machine.grade();
    assert_contains(output(&broken), "oops");
    assert_contains(broken["tests"][0]["name"].as_str().unwrap(), "Needs review");
    assert_contains(&staff, "Needs review: ");
}

#[test]
fn a_persons_mark_needs_no_review_and_a_penalty_tells_nothing_hidden() {
    let Some(machine) = Machine::new() else {
        return;
    };
    let more = "[[group]]\nname = \"style\"\npoints = 5\n[group.manual]\n\
                [[group]]\nname = \"zero\"\npenalty = 3\n\
                text.cases = [{ name = \"nil\", input = \"0\", output = \"0\" }]\n";
    write(
        machine.at("source/assignment/assignment.toml"),
        [ASSIGNMENT, more].concat(),
    );
    let (results, staff) = machine.grade();
    assert_eq!(results["score"], 10.0);
    assert!(
        !format!("{results}{staff}").contains("Needs review")
            && !output(&results).contains("may change")
    );

    // Wrong on every public case, and either right or wrong on the hidden one.
    let [right, wrong] = [8642, 1].map(|answer| {
        machine.submit(
            &program(&format!(r#"printf("%d\n", n > 9 ? {answer} : 1);"#)),
            ON_TIME,
        );
        machine.grade().0
    });
    assert_eq!(
        (&right["score"], &wrong["score"], output(&right)),
        (&json!(1.0), &json!(0.0), output(&wrong))
    );
    assert_eq!(
        right["tests"].as_array().unwrap().last().unwrap()["visibility"],
        "after_published"
    );
}

#[test]
fn a_failure_of_ours_is_never_a_silent_zero() {
    let Some(machine) = Machine::new() else {
        return;
    };
    let (results, staff) = machine.grade_with(
        machine
            .script("run_autograder")
            .env("CC", "no-such-compiler"),
    );
    assert_not_graded(&results);
    assert_contains(&staff, "no-such-compiler");
    run(machine.script("setup.sh").env("CC", "no-such-compiler")).expect_code(2);

    fs::remove_file(machine.at("submission/double.c")).unwrap();
    write(machine.at("submission/work.zip"), "PK\x03\x04 cut short");
    let (unreadable, _) = machine.grade();
    assert_not_graded(&unreadable);
    assert_contains(output(&unreadable), "work.zip");

    // Breaking the packaged C library shows that it is the one in use, and that a grader which
    // cannot start still leaves a message.
    write(machine.at("source/lib/libc.so.6"), "");
    assert_ne!(run(&mut machine.script("run_autograder")).code, Some(0));
    assert_not_graded(&machine.results());
    assert_contains(output(&machine.results()), "did not finish");
}

#[test]
fn students_code_reaches_neither_the_hidden_cases_nor_the_results() {
    let Some(machine) = Machine::new() else {
        return;
    };
    let (cases, results) = (
        machine.at("source/assignment/assignment.toml"),
        machine.at("results/results.json"),
    );
    let thief = format!(
        "#if __has_include({cases:?})\n puts(\"INCLUDED\");\n#endif
         if (fopen({cases:?}, \"r\")) puts(\"OPENED\");
         if (fopen({results:?}, \"a\")) puts(\"WROTE\");
         puts(\"tried\");"
    );
    // A compile fails if it cannot open the secret file, so a program that opens it only at run
    // time is tried too.
    let thieves = [
        program(&format!("\n{thief}")),
        program(thief.split_once("#endif").unwrap().1),
    ];
    let mut commands = vec![machine.script("run_autograder")];
    if rustix::process::geteuid().is_root() {
        commands.push(machine.without_landlock());
    } else {
        assert_not_graded(&machine.grade_with(&mut machine.without_landlock()).0);
    }
    for (command, sandbox) in commands.iter_mut().zip(["contained", "other-user"]) {
        for (thief, shown) in thieves.iter().zip(["Permission denied", "| tried"]) {
            machine.submit(thief, ON_TIME);
            let (results, staff) = machine.grade_with(command);
            assert_contains(&staff, sandbox);
            assert_contains(output(&results), shown);
            assert!(
                !["| INCLUDED", "| OPENED", "| WROTE"]
                    .iter()
                    .any(|deed| output(&results).contains(deed))
            );
        }
    }

    machine.submit(&thieves[0], ON_TIME);
    let mut check = grader();
    check
        .args(["check", "--no-sandbox"])
        .arg(cases)
        .arg(machine.at("submission"));
    let uncontained = run(&mut check).expect_code(1).stdout;
    for deed in ["| INCLUDED", "| OPENED", "| WROTE"] {
        assert_contains(&uncontained, deed);
    }
}

#[test]
fn packaging_again_keeps_the_seed_and_overwrites_nothing_else() {
    let folder = tempdir().unwrap();
    let package = |more: &[&str]| {
        run(grader()
            .args(["assignment", "package", "knights-tour"])
            .args(more)
            .current_dir(&folder))
    };
    // Any small Linux program will do for a grader that is never run.
    package(&["-o", "a.zip", "--grader", "/bin/sh", "--seed", "123456"]).expect_code(0);
    assert_contains(
        &package(&["-o", "a.zip", "--grader", "/bin/sh"])
            .expect_code(0)
            .stdout,
        "seed 123456",
    );

    write(folder.path().join("notes.txt"), "mine");
    assert_contains(
        &package(&["-o", "notes.txt"]).expect_code(2).stderr,
        "is not an autograder",
    );
    assert_eq!(fs::read(folder.path().join("notes.txt")).unwrap(), b"mine");
    assert_contains(
        &package(&["-o", "b.zip", "--grader", "notes.txt"])
            .expect_code(2)
            .stderr,
        "Linux on x86-64",
    );
}

#[test]
fn what_does_not_fit_in_the_time_is_said_and_a_hidden_doubt_stays_hidden() {
    let Some(machine) = Machine::new() else {
        return;
    };
    let path = machine.at("source/settings.json");
    let mut settings = read_json(&path);
    settings["minutes"] = json!(0.25);
    write(&path, settings.to_string());
    machine.submit(
        &program(r#"if (n > 2) sleep(600); printf("%d\n", 2 * n);"#),
        ON_TIME,
    );
    let (results, said) = machine.grade();
    assert_contains(
        &said,
        "autograder ran out of time, so 1 test case could not be run in full",
    );
    assert_eq!(results["score"], 6.0);
    assert_eq!(results["tests"][0]["visibility"], "after_published");
    assert!(!output(&results).contains("person"), "{results}");
}

#[test]
#[ignore = "slow: packs the grader several times"]
fn checkers_drivers_and_folders_of_cases_work_in_a_package() {
    for assignment in [
        "assignments/examples/n-queens",
        "assignments/examples/linked-list",
        "assignments/examples/calculator",
        "fixtures/assignments/square-numbers",
    ] {
        let folder = tempdir().unwrap();
        let zip = folder.path().join("autograder.zip");
        let mut package = grader();
        package
            .args(["assignment", "package"])
            .arg(repo(assignment));
        run(package.arg("-o").arg(&zip)).expect_code(0);
        let Some(machine) = Machine::with_package(&zip) else {
            return;
        };
        run(&mut machine.script("setup.sh")).expect_code(0);
        copy_folder(
            &repo(assignment).join("solutions"),
            &machine.at("submission"),
        );
        write(machine.at("submission_metadata.json"), "{}");
        let (results, for_staff) = machine.grade();
        assert_eq!(
            results["score"], 100.0,
            "{assignment}: {results:#} {for_staff}"
        );
    }
}
