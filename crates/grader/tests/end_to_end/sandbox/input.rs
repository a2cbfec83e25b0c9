//! Checks that a program receives its input as if a person typed it, and that none of its output is
//! lost.

use std::thread;
use std::time::Duration;

use grader::sandbox::{AfterInput, Ending, Job, Sandbox};

use super::kit::{END_OF_FILE, expect, fixture, job, shell, text, typing, watchful};

const WAYS: [&str; 10] = [
    "stdio", "readv", "by-name", "poll", "select", "epoll", "nap", "echo", "bytes", "thread",
];

fn reading(way: &str, lines: &[&str], after_input: AfterInput) -> Job {
    typing(job(fixture("reading"), &[way]), lines, after_input)
}

fn all_sandboxes() -> impl Iterator<Item = Sandbox> {
    watchful().into_iter().chain([Sandbox::unwatched()])
}

#[test]
fn every_way_of_waiting_is_seen() {
    for sandbox in watchful() {
        for way in WAYS {
            for (after_input, ending) in [
                (AfterInput::Stop, Ending::WaitingForInput),
                (END_OF_FILE, Ending::Exited(0)),
            ] {
                let run = expect(
                    &sandbox,
                    &reading(way, &["5 5", "", "0"], after_input),
                    ending,
                );
                assert_eq!(text(&run.stdout), "?5 5\n?\n?0\n?", "{way}");
                assert_eq!(run.asked_at, Some(vec![1, 6, 8, 11]), "{way}");
            }
        }
    }
}

#[test]
fn an_unwatched_program_gets_its_input_and_then_the_end_of_it() {
    for way in ["stdio", "poll", "nap", "thread"] {
        let run = expect(
            &Sandbox::unwatched(),
            &reading(way, &["a", "b"], AfterInput::Stop),
            Ending::Exited(0),
        );
        assert_eq!(
            (text(&run.stdout).as_str(), run.asked_at),
            ("?a\n?b\n?", None),
            "{way}"
        );
    }
}

#[test]
fn a_program_that_spins_for_a_key_gets_it_too() {
    let mut job = reading("spinning", &["a"], AfterInput::Stop);
    job.limits.cpu = Duration::from_millis(800);
    let run = expect(&watchful()[0], &job, Ending::Exited(0));
    assert_eq!((text(&run.stdout).as_str(), run.asked_at), ("?a\n?", None));
}

#[test]
fn unread_lines_are_not_asked_for() {
    for sandbox in watchful() {
        let job = typing(
            shell("read a; echo $a; echo trouble >&2; exit 3"),
            &["one", "two"],
            AfterInput::Stop,
        );
        let run = expect(&sandbox, &job, Ending::Exited(3));
        assert_eq!(
            [text(&run.stdout), text(&run.stderr)],
            ["one\n", "trouble\n"]
        );
        assert_eq!(run.asked_at, Some(vec![0]));
    }
}

#[test]
fn long_lines_control_characters_and_long_scripts_arrive_unchanged() {
    let controls: String = ('\u{1}'..' ')
        .chain(['\u{7f}', 'þ', '♞'])
        .filter(|&c| c != '\n')
        .collect();
    let mut lines = vec![
        "x".repeat(500),
        "y".repeat(4096),
        "z".repeat(20_000),
        controls,
    ];
    lines.extend((0..400).map(|number| number.to_string()));
    let wanted = lines
        .iter()
        .fold("?".to_owned(), |all, line| all + line + "\n?");
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    for sandbox in all_sandboxes() {
        for way in ["stdio", "bytes"] {
            let run = expect(
                &sandbox,
                &reading(way, &lines, END_OF_FILE),
                Ending::Exited(0),
            );
            assert!(
                text(&run.stdout) == wanted,
                "{way} in {}",
                sandbox.describe()
            );
            assert!(
                run.asked_at
                    .is_none_or(|asked_at| asked_at.len() == lines.len() + 1)
            );
        }
    }
}

#[test]
fn the_end_of_input_lasts() {
    for sandbox in all_sandboxes() {
        expect(
            &sandbox,
            &reading("past-the-end", &["a"], END_OF_FILE),
            Ending::Exited(0),
        );
    }
}

#[test]
fn spinning_at_the_end_of_input_is_cut_short_and_loses_nothing() {
    let mut job = reading(
        "answer-then-spin",
        &[],
        AfterInput::EndOfFile {
            cpu: Duration::from_millis(30),
        },
    );
    job.limits.cpu = Duration::from_secs(20);
    for sandbox in all_sandboxes() {
        let run = expect(&sandbox, &job, Ending::CpuLimit);
        assert_eq!(text(&run.stdout), "answer\n");
        assert!(run.cpu < job.limits.cpu / 2);
    }
}

#[test]
fn pausing_and_clearing_the_screen_do_no_harm() {
    for sandbox in all_sandboxes() {
        let run = expect(
            &sandbox,
            &reading("after-shell", &["a"], END_OF_FILE),
            Ending::Exited(0),
        );
        assert_eq!(text(&run.stdout), "?a\n?");
    }
}

#[test]
fn a_script_may_leave_the_reading_to_its_children() {
    for sandbox in watchful() {
        let run = expect(
            &sandbox,
            &typing(shell("cat | cat | cat"), &["a", "b"], AfterInput::Stop),
            Ending::WaitingForInput,
        );
        assert_eq!(text(&run.stdout), "a\nb\n");
    }
}

#[test]
fn runs_at_one_time_share_nothing() {
    let script = "read word; echo $word
        for n in 3 4 5 6 7 8 9; do [ -e /proc/self/fd/$n ] && echo leaked; done; read more";
    for sandbox in &watchful() {
        thread::scope(|scope| {
            for word in ["a", "b", "c", "d", "e", "f", "g", "h"] {
                scope.spawn(move || {
                    for _ in 0..10 {
                        let run = expect(
                            sandbox,
                            &typing(shell(script), &[word], AfterInput::Stop),
                            Ending::WaitingForInput,
                        );
                        assert_eq!(
                            (text(&run.stdout), run.asked_at),
                            (format!("{word}\n"), Some(vec![0, 2]))
                        );
                    }
                });
            }
        });
    }
}
