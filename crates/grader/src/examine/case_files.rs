//! Passes a test case's input to a program and collects its output, through either the keyboard and
//! screen or the files that the handout names.
//!
//! A judge always supplies lines of input and reads printed output. If the assignment has an
//! `input_file`, this module writes the lines to that file. If it has an `output_file`, this module
//! presents that file's contents as the printed output. So no judge needs to know about files.

use crate::judges::{CaseFiles, Input};
use crate::sandbox::{AfterInput, Ending, Job, Limits, Purpose, Run};
use crate::source::GRADER_FOLDER;
use crate::text::SourceFile;

/// The most input lines that are typed one at a time. The sandbox waits for the program to ask for
/// each line, which is too slow for a long input, so a longer input is redirected from a file.
const MOST_TYPED_LINES: usize = 500;

pub fn is_too_long_to_type(input: &Input) -> bool {
    input.lines.len() > MOST_TYPED_LINES && input.after != AfterInput::Stop
}

/// Returns the sandbox `job` with one test case's input, files, arguments and limits added.
pub fn with_input(mut job: Job, input: &Input, limits: Limits, names: &CaseFiles) -> Job {
    let (mut typed, mut after_input) = (input.lines.clone(), input.after);
    let mut given = input.files.clone();
    if names.input.is_none() && is_too_long_to_type(input) {
        job.stdin_file = Some(format!("{GRADER_FOLDER}-input"));
    }
    if let Some(name) = names.input.as_ref().or(job.stdin_file.as_ref()) {
        let text = String::from_iter(typed.drain(..).map(|line| line + "\n"));
        given.push(SourceFile::new(name, text));
    }
    // Send end-of-file after the input, and let the program finish. If it were stopped at a "Press
    // Enter" prompt, it might not have closed its output file yet.
    if names.are_used() {
        after_input = AfterInput::EndOfFile { cpu: limits.cpu };
    }
    // Remove any input or output file that the student handed in, so that it is not mistaken for
    // this test case's file.
    let taken = Vec::from_iter(given.iter().map(|file| &file.path).chain(&names.output));
    (job.files).retain(|own| {
        !taken
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&own.path))
    });
    job.limits = Limits {
        disk_bytes: limits.disk_bytes
            + given
                .iter()
                .map(|file| file.bytes.len() as u64)
                .sum::<u64>(),
        ..limits
    };
    job.files.extend(given);
    job.files_to_read.extend(names.output.clone());
    job.args.extend(input.args.iter().map(Into::into));
    job.purpose = Purpose::Run {
        input: typed,
        after_input,
    };
    job
}

/// Rewrites a run that used the handout's files, so that it looks as if the program had read the
/// keyboard and printed its answer.
pub fn as_if_printed(run: &mut Run, limits: Limits, names: &CaseFiles) {
    if names.are_used() {
        run.asked_at = None;
    }
    let Some(name) = &names.output else {
        return;
    };
    let written = run.files.pop();
    // Report a missing output file only if the program did not crash. Java and Python crash with an
    // exit code and an error message, and that message is more useful.
    let has_only_exited = match run.ending {
        Ending::Exited(code) => code == 0 || run.stderr.is_empty(),
        _ => false,
    };
    if written.is_none() && has_only_exited {
        run.ending = Ending::NoOutputFile(name.clone());
    }
    run.stdout = written.map(|file| file.bytes).unwrap_or_default();
    // The sandbox reads the file only up to the output limit, so a file of that size means that the
    // program wrote too much.
    if run.stdout.len() as u64 >= limits.output_bytes {
        run.ending = Ending::OutputLimit;
    }
}
