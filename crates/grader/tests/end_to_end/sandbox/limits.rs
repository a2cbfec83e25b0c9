//! Checks that exceeding each limit is reported as that limit, and that the same program ends
//! normally under higher limits.

use std::thread;
use std::time::Duration;

use grader::sandbox::{Death, Ending, Job, Limits, Sandbox};

use super::kit::{expect, fixture, job, text, watchful};
use crate::support::have;

fn greed(deed: &str, limits: Limits) -> Job {
    Job {
        limits,
        ..job(fixture("greed"), &[deed])
    }
}

#[track_caller]
fn assert_limited(deeds: &[&str], limits: Limits, ending: Ending) {
    for deed in deeds {
        expect(
            &Sandbox::portable(),
            &greed(deed, Limits::RUN),
            Ending::Exited(0),
        );
        for sandbox in watchful() {
            let run = expect(&sandbox, &greed(deed, limits), ending.clone());
            assert!(run.stdout.starts_with(b"begun\n"), "{deed} lost its output");
        }
    }
}

#[test]
fn processor_time() {
    let cpu = Duration::from_millis(100);
    assert_limited(
        &["cpu", "cpu-in-children"],
        Limits { cpu, ..Limits::RUN },
        Ending::CpuLimit,
    );
}

#[test]
fn time_on_the_clock() {
    assert_limited(
        &["wall"],
        Limits {
            wall: Duration::from_millis(50),
            ..Limits::RUN
        },
        Ending::WallLimit,
    );
}

#[test]
fn waiting_for_a_processor_is_not_time_on_the_clock() {
    if !have("taskset") {
        return;
    }
    // The three programs share one processor, so each waits for twice as long as it runs.
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let processor = (0..)
        .find(|&number| allowed.is_set(number))
        .unwrap()
        .to_string();
    let mut job = job(
        which::which("taskset").unwrap(),
        &["-c", &processor, fixture("greed").to_str().unwrap(), "cpu"],
    );
    job.limits.wall = Duration::from_millis(600);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| expect(&Sandbox::portable(), &job, Ending::Exited(0)));
        }
    });
}

#[test]
fn memory() {
    let limits = Limits {
        memory_bytes: 64 << 20,
        ..Limits::RUN
    };
    assert_limited(&["memory"], limits, Ending::MemoryLimit);
    expect(
        &watchful()[0],
        &greed("memory-then-shell", limits),
        Ending::Exited(0),
    );
}

#[test]
fn processes() {
    assert_limited(
        &["processes", "threads"],
        Limits {
            processes: 10,
            ..Limits::RUN
        },
        Ending::ProcessLimit,
    );
}

#[test]
fn disk() {
    let limits = Limits {
        disk_bytes: 2 << 20,
        ..Limits::RUN
    };
    assert_limited(
        &["one-file", "many-files", "nameless-files"],
        limits,
        Ending::DiskLimit,
    );
}

#[test]
fn output() {
    let limits = Limits {
        output_bytes: 1000,
        ..Limits::RUN
    };
    assert_limited(&["output", "errors"], limits, Ending::OutputLimit);
    let whole = expect(
        &watchful()[0],
        &greed("output", Limits::RUN),
        Ending::Exited(0),
    )
    .stdout;
    assert_eq!(whole.len(), "begun\n".len() + 3000 * 101);
    assert_eq!(
        expect(
            &watchful()[0],
            &greed("output", limits),
            Ending::OutputLimit
        )
        .stdout,
        whole[..1000]
    );
}

#[test]
fn crashes_are_named() {
    for sandbox in watchful() {
        expect(
            &sandbox,
            &greed("crash", Limits::RUN),
            Ending::Killed(Death {
                name: "a segmentation fault (SIGSEGV)".into(),
                is_abort: false,
            }),
        );
        expect(
            &sandbox,
            &greed("abort", Limits::RUN),
            Ending::Killed(Death {
                name: "an abort (SIGABRT)".into(),
                is_abort: true,
            }),
        );
    }
}

#[test]
fn every_run_has_the_same_stack_and_addresses() {
    for sandbox in watchful() {
        let layout =
            || text(&expect(&sandbox, &greed("layout", Limits::RUN), Ending::Exited(0)).stdout);
        assert!(layout().starts_with("begun\n8388608 0 "));
        assert_eq!(layout(), layout());
    }
}
