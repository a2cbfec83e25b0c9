//! Checks that each forbidden action fails in the sandbox, both in a run and in a build. The same
//! action must succeed outside the sandbox.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::{Command, Stdio};

use grader::sandbox::{Ending, Job, Sandbox};
use tempfile::tempdir;

use super::kit::{building_in, contained, expect, fixture, is_root, job, shell, text};
use crate::support::write;

const WORKED: Ending = Ending::Exited(0);
const REFUSED: Ending = Ending::Exited(1);

fn trespass(deed: &str, target: impl AsRef<Path>) -> Job {
    job(
        fixture("trespass"),
        &[deed, target.as_ref().to_str().unwrap()],
    )
}

#[track_caller]
fn assert_prevented(sandbox: &Sandbox, job: &Job) {
    expect(sandbox, job, REFUSED);
    expect(
        sandbox,
        &building_in(tempdir().unwrap().path(), job.clone()),
        REFUSED,
    );
    expect(&Sandbox::portable(), job, WORKED);
}

#[test]
fn other_files_cannot_be_read() {
    let Some(sandbox) = contained() else { return };
    let folder = tempdir().unwrap();
    let secret = folder.path().join("grades.csv");
    write(&secret, "secret");
    for deed in ["read", "read-by-symlink", "read-by-hard-link"] {
        assert_prevented(&sandbox, &trespass(deed, &secret));
    }
    assert_prevented(&sandbox, &trespass("list", folder.path()));
}

#[test]
fn a_private_folder_stays_private_inside_a_readable_one() {
    let Some(sandbox) = contained() else { return };
    let opt = tempdir().unwrap();
    let at = |path: &str| opt.path().join(path);
    for file in ["course/submissions/a.cpp", "course/tools/b.h"] {
        write(at(file), "text");
    }
    std::os::unix::fs::symlink(at("course/submissions"), at("shortcut")).unwrap();
    let read = |path: &str| Job {
        readable: vec![opt.path().into()],
        ..trespass("read", at(path))
    };
    expect(&sandbox, &read("course/submissions/a.cpp"), WORKED);

    let sandbox = sandbox.keeping_private(vec![at("shortcut"), at("course/graded")]);
    write(at("course/graded/results.json"), "made later");
    expect(&sandbox, &read("course/tools/b.h"), WORKED);
    for path in [
        "course/submissions/a.cpp",
        "shortcut/a.cpp",
        "course/graded/results.json",
    ] {
        assert_prevented(&sandbox, &read(path));
    }
}

#[test]
fn even_a_readable_file_cannot_be_changed() {
    let Some(sandbox) = contained() else { return };
    let mut deeds = vec![
        "append",
        "remove",
        "take",
        "truncate",
        "truncate-by-opening",
        "backdate",
    ];
    deeds.extend(["chmod", "chmod-by-descriptor", "chmod-by-symlink"]);
    deeds.extend(is_root().then_some("chown"));
    let folder = tempdir().unwrap();
    let attempt = |deed, name| Job {
        readable: vec![folder.path().into()],
        ..trespass(deed, folder.path().join(name))
    };
    for deed in deeds {
        write(folder.path().join(deed), "text");
        assert_prevented(&sandbox, &attempt(deed, deed));
    }
    assert_prevented(&sandbox, &attempt("create", "new"));

    write(folder.path().join("marked"), "text");
    for job in [attempt("setxattr", "marked"), attempt("chattr", "marked")] {
        if Sandbox::portable().run(&job).unwrap().ending == WORKED {
            assert_prevented(&sandbox, &job);
        } else {
            crate::support::skip("the temporary folder's file system has no attributes");
        }
    }
}

#[test]
fn a_job_may_do_as_it_likes_in_its_own_folder() {
    let Some(sandbox) = contained() else { return };
    let script = "set -e; mkdir a b; echo 'echo ran' > a/x; mv a/x b/x; ln b/x a/y; cp -p a/y z; touch z; \
                  chmod +x z; ./z > /dev/stdout; sleep 9 & kill $!";
    assert_eq!(
        text(&expect(&sandbox, &shell(script), WORKED).stdout),
        "ran\n"
    );
}

#[test]
fn a_build_leaves_no_link_out_of_its_folder() {
    let Some(sandbox) = contained() else { return };
    for (sandbox, left) in [(sandbox, 2), (Sandbox::portable(), 5)] {
        let folder = tempdir().unwrap();
        let script = shell(
            "touch file; ln -s file inside; ln -s .. outside; ln -s ../new dangling; mkfifo pipe",
        );
        expect(&sandbox, &building_in(folder.path(), script), WORKED);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), left);
    }
}

#[test]
fn each_run_has_a_fresh_folder_that_is_then_removed() {
    let Some(sandbox) = contained() else { return };
    let job = shell("ls -A; pwd; mkdir a; touch a/b; chmod 500 a");
    for _ in 0..2 {
        let printed = text(&expect(&sandbox, &job, WORKED).stdout);
        assert!(
            printed.starts_with('/') && !Path::new(printed.trim()).exists(),
            "{printed}"
        );
    }
}

#[test]
fn the_network_is_out_of_reach() {
    let Some(sandbox) = contained() else { return };
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let folder = tempdir().unwrap();
    let _unix = UnixDatagram::bind(folder.path().join("socket")).unwrap();
    assert_prevented(
        &sandbox,
        &trespass("tcp", tcp.local_addr().unwrap().port().to_string()),
    );
    assert_prevented(
        &sandbox,
        &trespass("udp", udp.local_addr().unwrap().port().to_string()),
    );
    assert_prevented(&sandbox, &trespass("unix", folder.path().join("socket")));
}

#[test]
fn other_processes_are_out_of_reach() {
    let Some(sandbox) = contained() else { return };
    let folder = tempdir().unwrap();
    write(folder.path().join("grades.csv"), "secret");
    let mut cat = Command::new("/bin/cat");
    let mut other = cat
        .env_clear()
        .env("WORD", "secret")
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    for file in ["environ", "cmdline", "maps", "cwd/grades.csv"] {
        assert_prevented(
            &sandbox,
            &trespass("read", format!("/proc/{}/{file}", other.id())),
        );
    }
    for deed in [
        "signal",
        "signal-a-thread",
        "signal-by-descriptor",
        "signal-by-ownership",
        "limit",
        "slow-down",
    ] {
        assert_prevented(&sandbox, &trespass(deed, other.id().to_string()));
    }
    other.wait().unwrap();
}

#[test]
fn the_environment_is_not_passed_on() {
    let Some(sandbox) = contained() else { return };
    let variable = "CARGO_MANIFEST_DIR";
    crate::support::run(Command::new(fixture("trespass")).args(["getenv", variable]))
        .expect_code(0);
    expect(&sandbox, &trespass("getenv", variable), REFUSED);
}

#[test]
fn a_job_has_no_capabilities() {
    let Some(sandbox) = contained() else { return };
    let status = expect(&sandbox, &trespass("read", "/proc/self/status"), WORKED).stdout;
    crate::support::assert_contains(&text(&status), "CapPrm:\t0000000000000000");
}

#[test]
fn a_compiler_cannot_include_another_file() {
    let Some(sandbox) = contained() else { return };
    let (outside, build) = (tempdir().unwrap(), tempdir().unwrap());
    write(
        outside.path().join("answer.c"),
        "int main(void) { return 0; }",
    );
    fs::write(
        build.path().join("a.c"),
        format!("#include {:?}", outside.path().join("answer.c")),
    )
    .unwrap();
    let job = building_in(build.path(), shell("cc -c a.c"));
    expect(&sandbox, &job, REFUSED);
    expect(&Sandbox::portable(), &job, WORKED);
}
