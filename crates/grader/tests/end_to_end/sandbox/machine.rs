//! Tests the sandbox as another user, on kernels that lack features, and when the machine itself
//! fails.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use grader::sandbox::{Ending, Sandbox};
use tempfile::tempdir;

use super::kit::{
    FIXTURES, READY_KIT, contained, expect, fixture, helper, is_root, job, shell, watchful,
};
use crate::support::{assert_contains, grader, have, read_json, run, write};

const NOBODY: u32 = 65534;

#[test]
fn a_missing_program_is_our_failure() {
    for sandbox in watchful() {
        let error = sandbox.run(&job("/no/such/compiler", &[])).unwrap_err();
        assert_contains(&error.to_string(), "cannot start /no/such/compiler");
    }
}

#[test]
fn a_program_that_is_ended_from_outside_is_our_failure() {
    for script in ["kill -TERM $$", "kill -HUP $$", "exit 143"] {
        let error = Sandbox::portable().run(&shell(script)).unwrap_err();
        assert_contains(&error.to_string(), "stopped by another program");
    }
    if let Some(sandbox) = contained() {
        expect(&sandbox, &shell("kill -TERM $$"), Ending::Exited(1));
    }
}

#[test]
fn a_native_programs_exit_code_is_its_own() {
    for code in [137, 143] {
        let mut job = shell(&format!("exit {code}"));
        job.is_native = true;
        expect(&Sandbox::portable(), &job, Ending::Exited(code));
    }
}

#[test]
fn an_assignment_in_a_students_folder_is_named_and_its_commands_are_contained() {
    if contained().is_none() {
        return;
    }
    let folder = tempdir().unwrap();
    let outside = folder.path().join("outside");
    let place = outside.display();
    let python = format!(r#""-c 'import os; os.mkdir(\"{place}\")'""#);
    for lookup in [
        format!("tool = ['touch']\nhome = '{place}'"),
        format!("tool = ['touch']\nhome = '--version'\nversion = '{place}'"),
        format!("home = {python}"),
        format!("version = {python}"),
    ] {
        let toml = format!(
            "format = 1\nname = 'own'\n[judge.text]\n[[group]]\nname = 'builds'\npoints = 100\n\
             builds = {{}}\n[language.python]\n{lookup}\n"
        );
        write(folder.path().join("work/.grader/assignment.toml"), toml);
        write(folder.path().join("work/main.py"), "print(1)");
        let mut check = grader();
        check.current_dir(folder.path()).args(["check", "work"]);
        let outcome = crate::support::run(&mut check).expect_code(2);
        assert_contains(
            &outcome.stderr,
            "the assignment `own` comes from work/.grader",
        );
        assert_contains(&outcome.stderr, "nothing could be checked");
        assert!(!outside.exists(), "{lookup}");
    }
}

#[test]
fn an_interrupted_run_leaves_no_temporary_files() {
    if !have("python3") {
        return;
    }
    let folder = tempdir().unwrap();
    let temp = folder.path().join("temp");
    fs::create_dir(&temp).unwrap();
    write(
        folder.path().join("class/ada/main.py"),
        "import time\ntime.sleep(60)",
    );
    let mut command = grader();
    command
        .args(["grade", "knights-tour", "class", "--no-sandbox"])
        .current_dir(&folder);
    let mut child = command
        .env("TMPDIR", &temp)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    // Wait for two temporary folders: one for the build, and one for a run.
    while fs::read_dir(&temp).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    run(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())])).expect_code(0);
    assert!(!child.wait().unwrap().success());
    assert_eq!(fs::read_dir(&temp).unwrap().count(), 0);
}

#[test]
fn where_a_childs_memory_cannot_be_read_grade_refuses() {
    if contained().is_none() || !have("gcc") {
        return;
    }
    let folder = tempdir().unwrap();
    // The filter blocks reads at very large offsets. Only the supervisor makes those, when it reads
    // a program's memory.
    let refusal = "#include <errno.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n\
        ssize_t pread64(int file, void *to, size_t count, off_t at) {\n\
          if (at >> 32) return errno = EACCES, -1;\n\
          return syscall(SYS_pread64, file, to, count, at); }";
    write(folder.path().join("refuse.c"), refusal);
    run(Command::new("gcc")
        .args(["-shared", "-fPIC", "refuse.c", "-o", "refuse.so"])
        .current_dir(&folder))
    .expect_code(0);
    let script = folder.path().join("helper");
    let library = folder.path().join("refuse.so");
    write(
        &script,
        format!(
            "#!/bin/sh\nLD_PRELOAD={library:?} exec {:?} \"$@\"\n",
            helper()
        ),
    );
    fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    assert_contains(
        &Sandbox::contained_with(script).unwrap_err().to_string(),
        "ptrace_scope",
    );
}

fn without_landlock() -> Command {
    let mut command = Command::new(fixture("without_landlock"));
    command.arg(helper());
    command
}

#[test]
fn without_landlock_grade_refuses_and_runs_nothing() {
    let folder = tempdir().unwrap();
    let (class, trace) = (folder.path().join("class"), folder.path().join("trace"));
    write(
        class.join("student/tour.c"),
        format!("#include <stdio.h>\nint main() {{ fopen({trace:?}, \"w\"); }}"),
    );
    let grade = |flags: &[&str]| {
        run(without_landlock()
            .args(["grade", "knights-tour", "class"])
            .args(flags)
            .current_dir(&folder))
    };

    let refusal = grade(&[]).expect_code(2).stderr;
    assert_contains(&refusal, "no Landlock");
    assert_contains(&refusal, "--no-sandbox");
    assert!(!trace.exists());

    grade(&["--no-sandbox"]).expect_code(0);
    assert!(trace.exists());
    assert_eq!(
        read_json(folder.path().join("graded/knights-tour/results.json"))["contained"],
        false
    );
}

#[test]
fn doctor_tells_what_is_there_and_what_to_install() {
    if contained().is_some() && have("g++") {
        let report = run(grader().arg("doctor").env_remove("CXX"))
            .expect_code(0)
            .stdout;
        assert_contains(&report, "✓ Compilers and programs run in a sandbox");
        assert_contains(&report, "✓ C++: /");
    }
    let report = run(without_landlock()
        .arg("doctor")
        .env_clear()
        .env("PATH", "/nowhere"))
    .expect_code(0)
    .stdout;
    assert_contains(&report, "✗ Not available: this Linux has no Landlock");
    assert_contains(&report, "apt install g++");
}

#[test]
fn another_user_is_kept_out_by_permissions_alone() {
    let folder = tempdir().unwrap();
    let private = [folder.path().to_owned()];
    let set_mode = |mode| fs::set_permissions(&folder, PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o755);
    let refusal = Sandbox::as_other_user(&private).unwrap_err().to_string();
    assert_contains(
        &refusal,
        if is_root() {
            "other users can open"
        } else {
            "only root"
        },
    );
    if is_root() {
        set_mode(0o700);
        write(folder.path().join("cases"), "secret");
        let job = shell(&format!(
            "touch own && ! cat {}/cases && ! setsid true",
            folder.path().display()
        ));
        expect(
            &Sandbox::as_other_user(&private).unwrap(),
            &job,
            Ending::Exited(0),
        );
        expect(&Sandbox::portable(), &job, Ending::Exited(1));
    }
}

/// When the tests run as root, this repeats them as an ordinary user. For any other user it has
/// nothing to add.
#[test]
fn an_ordinary_user_gets_the_same() {
    if !is_root() || contained().is_none() {
        return;
    }
    let kit = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o755))
        .tempdir()
        .unwrap();
    let binaries = [("grader", helper()), ("tests", env::current_exe().unwrap())];
    for (name, path) in FIXTURES
        .map(|name| (name, fixture(name)))
        .into_iter()
        .chain(binaries)
    {
        let copy: PathBuf = kit.path().join(name);
        fs::hard_link(&path, &copy)
            .or_else(|_| fs::copy(&path, &copy).map(drop))
            .unwrap();
    }
    let mut tests = Command::new(kit.path().join("tests"));
    tests.args([
        "containment::",
        "leftovers::",
        "input::every_way",
        "limits::disk",
        "limits::processes",
    ]);
    tests
        .env(READY_KIT, kit.path())
        .env("PATH", "/usr/bin:/bin")
        .env("CI", "true")
        .env_remove("TMPDIR");
    let outcome = run(tests.current_dir(&kit).uid(NOBODY).gid(NOBODY)).expect_code(0);
    assert_contains(
        &outcome.stdout,
        "containment::other_files_cannot_be_read ... ok",
    );
}
