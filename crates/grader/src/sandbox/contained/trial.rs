//! Tests a sandbox by running a short shell script in it. Only a real run shows what a kernel or a
//! container allows.

use std::ffi::OsString;
use std::time::Duration;

use crate::sandbox::job::{AfterInput, Ending, Job, Purpose, Run, SandboxError};
use crate::sandbox::limits::Limits;

/// Runs the shell command `condition` through `run`, and returns whether the command succeeded.
///
/// The script first reads one line and then the end of its input. If that does not work, the result
/// is an error, because students would lose marks on a kernel whose terminals behave so.
pub fn trial(
    condition: &str,
    args: Vec<OsString>,
    run: impl Fn(&Job) -> Result<Run, SandboxError>,
) -> Result<bool, SandboxError> {
    let script = format!("read line && ! read line || exit 2; {condition}");
    let job = Job {
        program: "/bin/sh".into(),
        args: ["-c".into(), script.into()]
            .into_iter()
            .chain(args)
            .collect(),
        env: Vec::new(),
        readable: Vec::new(),
        files: Vec::new(),
        stdin_file: None,
        files_to_read: Vec::new(),
        purpose: Purpose::Run {
            input: vec![String::new()],
            after_input: AfterInput::EndOfFile {
                cpu: Limits::RUN.cpu,
            },
        },
        limits: Limits {
            wall: Duration::from_secs(10),
            ..Limits::RUN
        },
        sanitized: false,
        is_native: false,
    };
    match run(&job)?.ending {
        Ending::Exited(code @ (0 | 1)) => Ok(code == 0),
        other => Err(SandboxError(format!(
            "a simple test program does not run properly in the sandbox on this machine ({other:?})"
        ))),
    }
}
