//! Other users, other kernels, and the machine's own failures.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::kit::{FIXTURES, READY_KIT, contained, fixture, helper, is_root, job, watchful};
use crate::support::{assert_contains, run};

const NOBODY: u32 = 65534;

#[test]
fn a_missing_program_is_our_failure() {
    for sandbox in watchful() {
        let error = sandbox.run(&job("/no/such/compiler", &[])).unwrap_err();
        assert_contains(&error.to_string(), "cannot start /no/such/compiler");
    }
}

/// Root runs the tests again as another user. Anyone else has just run them as one.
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
