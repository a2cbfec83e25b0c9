//! The messages between the grader and a supervisor. The grader sends a job as one line of JSON.
//! The supervisor replies with one line of JSON, followed by the raw bytes of the job's stdout and
//! stderr.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sandbox::job::{Ending, Job, Run, SandboxError};
use crate::text::SourceFile;

/// The command-line argument that starts the grader as a supervisor.
pub const SUPERVISE: &str = "--supervise";

type Outcome = Result<Run, SandboxError>;

/// The JSON part of a reply. It is a `Run` with the lengths of stdout and stderr in place of their
/// bytes, because encoding megabytes of output as JSON would be slow.
#[derive(Serialize, Deserialize)]
struct Summary {
    stdout: usize,
    stderr: usize,
    cpu: Duration,
    ending: Ending,
    asked_at: Option<Vec<usize>>,
    files: Vec<SourceFile>,
}

pub fn encode_request(job: &Job, private: &[PathBuf]) -> io::Result<Vec<u8>> {
    // The paths are sent as `OsStr`, because serde refuses to write a `Path` that is not valid
    // UTF-8.
    let private: Vec<_> = private.iter().map(|path| path.as_os_str()).collect();
    line_of(&(job, private))
}

pub fn read_request(mut source: impl BufRead) -> io::Result<(Job, Vec<PathBuf>)> {
    let (job, private): (Job, Vec<OsString>) = read_line(&mut source)?;
    Ok((job, private.into_iter().map(PathBuf::from).collect()))
}

pub fn write_reply(mut sink: impl Write, outcome: Outcome) -> io::Result<()> {
    match outcome {
        Ok(Run {
            stdout,
            stderr,
            cpu,
            ending,
            asked_at,
            files,
        }) => {
            let summary = Summary {
                stdout: stdout.len(),
                stderr: stderr.len(),
                cpu,
                ending,
                asked_at,
                files,
            };
            sink.write_all(&line_of(&Ok::<_, String>(summary))?)?;
            sink.write_all(&stdout)?;
            sink.write_all(&stderr)?;
        }
        Err(SandboxError(reason)) => sink.write_all(&line_of(&Err::<Summary, _>(reason))?)?,
    }
    sink.flush()
}

pub fn read_reply(mut source: impl BufRead) -> io::Result<Outcome> {
    let Summary {
        stdout,
        stderr,
        cpu,
        ending,
        asked_at,
        files,
    } = match read_line(&mut source)? {
        Ok(summary) => summary,
        Err(reason) => return Ok(Err(SandboxError(reason))),
    };
    let (mut stdout, mut stderr) = (vec![0; stdout], vec![0; stderr]);
    source.read_exact(&mut stdout)?;
    source.read_exact(&mut stderr)?;
    Ok(Ok(Run {
        stdout,
        stderr,
        cpu,
        ending,
        asked_at,
        files,
    }))
}

fn line_of(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

fn read_line<T: DeserializeOwned>(source: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    source.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
