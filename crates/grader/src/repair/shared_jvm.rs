//! Runs many edited versions of a Java program on one input, in a single JVM.
//!
//! Starting a JVM costs ten times as much as running a small test case. The quick filter shares a
//! JVM only for its first test case. The Java code that runs each version is in
//! `runtime/Count.java`.

use std::collections::HashMap;

use crate::examine::{LimitedRunner, SandboxedRunner};
use crate::judges::{Input, Runner};
use crate::sandbox::{Ending, Limits, Run, SandboxError};
use crate::source::{Source, words};

/// The most edits that share one JVM.
pub const MOST_EDITS: usize = 50;

/// Returns whether a program's edits may share a JVM. A program that starts threads may not, since
/// it could keep printing after `main` returns.
pub fn is_safe_for(files: &[&Source]) -> bool {
    let is_about_threads = |word: &str| word.starts_with("Thread") || word.starts_with("Executor");
    !files
        .iter()
        .any(|file| words(&file.code().replace("Thread.sleep", "")).any(is_about_threads))
}

/// Runs each edit numbered in `choices` on `input`, in one JVM. Returns the runs by edit number,
/// leaving out any that did not finish.
pub fn run_each(
    program: &mut LimitedRunner<SandboxedRunner>,
    choices: &[usize],
    input: &Input,
) -> Result<HashMap<usize, Run>, SandboxError> {
    let list = Vec::from_iter(choices.iter().map(usize::to_string)).join(",");
    let typed = String::from_iter(input.lines.iter().map(|line| format!("{line}\n")));
    let (usual, variables) = (program.most.unwrap_or(Limits::RUN), program.inner.env.len());
    program.inner.env.extend([
        ("GRADER_EDITS".into(), list.into()),
        ("GRADER_INPUT".into(), typed.into()),
    ]);
    let limits = Limits {
        cpu: 3 * usual.cpu,
        wall: 3 * usual.wall,
        output_bytes: 8 << 20,
        ..usual
    };
    let all = program.inner.run(
        &Input {
            lines: Vec::new(),
            ..input.clone()
        },
        limits,
    )?;
    program.inner.env.truncate(variables);
    let printed = String::from_utf8_lossy(&all.stdout);
    let runs = printed.split_inclusive('\n').filter_map(|line| {
        let mut fields = line
            .strip_prefix("@@edit ")?
            .strip_suffix('\n')?
            .splitn(3, ' ');
        let (choice, code) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let stdout = fields.next()?.replace('\u{1f}', "\n").into();
        Some((
            choice,
            Run {
                stdout,
                ..Run::silent(Ending::Exited(code))
            },
        ))
    });
    Ok(runs.collect())
}
