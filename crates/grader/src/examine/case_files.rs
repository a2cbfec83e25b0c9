//! Connects a case to a program: by typing, or by the files that the handout names.
//!
//! A judge always gives lines of input and reads an output. If the handout has an `input_file` or an
//! `output_file`, this module moves the lines into the one and the output out of the other. So no
//! judge needs to know of files.

use crate::judges::{CaseFiles, Input};
use crate::sandbox::{AfterInput, Ending, Job, Limits, Purpose, Run};
use crate::source::OURS;
use crate::text::SourceFile;

/// Each typed line waits for the program to ask for it, which is too slow for a long input. Such an
/// input is redirected from a file.
const MOST_TYPED_LINES: usize = 500;

pub fn is_too_long_to_type(input: &Input) -> bool {
    input.lines.len() > MOST_TYPED_LINES && input.after != AfterInput::Stop
}

/// Completes a program's job for one case.
pub fn with_input(mut job: Job, input: &Input, limits: Limits, names: &CaseFiles) -> Job {
    let (mut typed, mut after_input) = (input.lines.clone(), input.after);
    let mut given = input.files.clone();
    if names.input.is_none() && is_too_long_to_type(input) {
        job.stdin_file = Some(format!("{OURS}-input"));
    }
    if let Some(name) = names.input.as_ref().or(job.stdin_file.as_ref()) {
        let text = String::from_iter(typed.drain(..).map(|line| line + "\n"));
        given.push(SourceFile::new(name, text));
    }
    // A program that is stopped at "Press Enter" may not have closed its file yet.
    if names.are_used() {
        after_input = AfterInput::EndOfFile { cpu: limits.cpu };
    }
    // A student may hand in their own copy of these files, and that must not be taken for the case's.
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

/// Makes a run look as if the program had read the keyboard and printed its answer.
pub fn as_if_printed(run: &mut Run, limits: Limits, names: &CaseFiles) {
    if names.are_used() {
        run.asked_at = None;
    }
    let Some(name) = &names.output else {
        return;
    };
    let written = run.files.pop();
    // Java and Python exit with a code after a crash, and their errors then say more.
    let has_only_exited = match run.ending {
        Ending::Exited(code) => code == 0 || run.stderr.is_empty(),
        _ => false,
    };
    if written.is_none() && has_only_exited {
        run.ending = Ending::NoOutputFile(name.clone());
    }
    run.stdout = written.map(|file| file.bytes).unwrap_or_default();
    // The sandbox reads the file only up to the limit on output, so a file of that size is a flood.
    if run.stdout.len() as u64 >= limits.output_bytes {
        run.ending = Ending::OutputLimit;
    }
}
