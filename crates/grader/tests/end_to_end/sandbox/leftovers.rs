//! Checks that no process keeps running after its job or the grader has ended.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use grader::sandbox::{Ending, Sandbox};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use super::kit::{contained, expect, fixture, job, watchful};

/// The environment variable that tells `stand_in_for_the_grader` which sandbox to use, what to run,
/// and which tag to give the processes.
const ORDERS: &str = "SANDBOX_TEST_ORDERS";

/// Returns a unique last argument, by which a test recognises the processes that it started.
fn mark(test: &str) -> String {
    format!("mark-{}-{test}", std::process::id())
}

fn marked(mark: &str) -> Vec<Pid> {
    let ending = format!("\0{mark}\0");
    let is_marked = |entry: &fs::DirEntry| {
        fs::read(entry.path().join("cmdline")).is_ok_and(|line| line.ends_with(ending.as_bytes()))
    };
    let entries = fs::read_dir("/proc").unwrap().flatten().filter(is_marked);
    entries
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        .collect()
}

#[track_caller]
fn await_that(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_daemon_ends_with_its_job() {
    let Some(sandbox) = contained() else { return };
    let mark = mark("daemon");
    let job = job(fixture("greed"), &["daemon", &mark]);
    expect(&sandbox, &job, Ending::Exited(0));
    assert_eq!(marked(&mark), []);

    expect(&Sandbox::portable(), &job, Ending::Exited(0));
    let [daemon] = marked(&mark)[..] else {
        panic!("uncontained, the daemon stays")
    };
    kill_process(daemon, Signal::KILL).unwrap();
}

#[test]
#[ignore = "the tests below start this and kill it"]
fn stand_in_for_the_grader() {
    let Ok(orders) = env::var(ORDERS) else { return };
    let words: Vec<&str> = orders.split(' ').collect();
    let sandbox = if words[0] == "contained" {
        contained().unwrap()
    } else {
        Sandbox::portable()
    };
    expect(
        &sandbox,
        &job(fixture("greed"), &words[1..]),
        Ending::Exited(0),
    );
}

/// Kills a grader that runs under `nohup`, and waits for the job's two processes to go.
fn kill_the_grader(sandbox: &str, deed: &str) -> tempfile::TempDir {
    let (mark, temporary) = (mark(sandbox), tempdir().unwrap());
    let mut grader = Command::new("nohup")
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "stand_in_for_the_grader"])
        .env(ORDERS, format!("{sandbox} {deed} {mark}"))
        .env("TMPDIR", temporary.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    await_that(|| marked(&mark).len() == 2);
    grader.kill().unwrap();
    grader.wait().unwrap();
    await_that(|| marked(&mark).is_empty());
    temporary
}

#[test]
fn a_killed_grader_leaves_no_contained_process_or_folder() {
    if contained().is_some() {
        let temporary = kill_the_grader("contained", "daemon-and-stay");
        await_that(|| fs::read_dir(&temporary).unwrap().next().is_none());
    }
}

#[test]
fn a_killed_grader_leaves_no_ordinary_process_of_the_portable_runner() {
    kill_the_grader("portable", "child-and-stay");
}

#[test]
fn a_program_killed_from_outside_is_not_to_blame() {
    for sandbox in watchful() {
        let mark = mark("victim");
        let job = job(fixture("greed"), &["child-and-stay", &mark]);
        thread::scope(|scope| {
            let running = scope.spawn(|| sandbox.run(&job));
            await_that(|| marked(&mark).len() == 2);
            let leader = rustix::process::getpgid(Some(marked(&mark)[0])).unwrap();
            kill_process(leader, Signal::KILL).unwrap();
            assert!(
                running
                    .join()
                    .unwrap()
                    .unwrap_err()
                    .to_string()
                    .contains("killed from outside")
            );
        });
        await_that(|| marked(&mark).is_empty());
    }
}
