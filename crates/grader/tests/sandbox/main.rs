//! The sandbox, on real programs.
#![cfg(unix)]

use grader::assignment::Limits;
use grader::sandbox::{AfterInput, Ending, Job, Purpose, Sandbox};

#[test]
fn lines_are_typed_as_they_are_asked_for() {
    let job = Job {
        program: "/bin/sh".into(),
        args: vec![
            "-c".into(),
            "printf a; read x; echo $x | cat; echo e >&2; read y".into(),
        ],
        env: vec![],
        readable: vec![],
        purpose: Purpose::Run {
            input: vec!["hi".into()],
            after_input: AfterInput::Stop,
        },
        limits: Limits::RUN,
        sanitized: false,
    };
    let run = Sandbox::contained_with(env!("CARGO_BIN_EXE_grader"))
        .unwrap()
        .run(&job)
        .unwrap();
    assert_eq!(
        (&run.stdout[..], &run.stderr[..]),
        (&b"ahi\n"[..], &b"e\n"[..])
    );
    assert_eq!(run.ending, Ending::WaitingForInput);
    assert_eq!(run.asked_at, Some(vec![1, 4]));
}
