//! Builds small submissions with the real compilers, and runs what comes out.

mod at_home;
mod c_and_cpp;
mod machine;
mod other_compilers;
mod others;
mod rust;

use std::sync::LazyLock;

use grader::assignment::Assignment;
use grader::build::{Build, Builder, Sources, Variant};
use grader::sandbox::{AfterInput, Limits, Run, Sandbox};
use grader::submission::Submission;
use grader::text::SourceFile;

static ASSIGNMENT: LazyLock<Assignment> =
    LazyLock::new(|| Assignment::built_in("knights-tour").unwrap());
/// The sandbox for these tests. It is the restrictive one wherever that is available, because a
/// compiler is most likely to fail there.
static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    Sandbox::contained_with(env!("CARGO_BIN_EXE_grader")).unwrap_or_else(|_| Sandbox::portable())
});
static BUILDER: LazyLock<Builder> = LazyLock::new(|| ASSIGNMENT.builder(&SANDBOX));

fn submission(assignment: &Assignment, files: &[(&str, impl AsRef<[u8]>)]) -> Submission {
    let files = files
        .iter()
        .map(|(path, bytes)| SourceFile::new(*path, bytes.as_ref()));
    Submission::of_files(files.collect(), assignment).unwrap()
}

fn sources_in(assignment: &Assignment, files: &[(&str, impl AsRef<[u8]>)]) -> Sources {
    submission(assignment, files)
        .program(0, assignment)
        .unwrap()
        .unwrap()
}

fn sources(files: &[(&str, impl AsRef<[u8]>)]) -> Sources {
    sources_in(&ASSIGNMENT, files)
}

fn build(files: &[(&str, &str)]) -> Build {
    BUILDER.build(&sources(files), Variant::Optimised).unwrap()
}

#[track_caller]
fn run(build: &Build, input: &[&str]) -> Run {
    let program = build
        .program
        .as_ref()
        .unwrap_or_else(|reason| panic!("{reason}\n{}", build.messages));
    let input = input.iter().map(|line| (*line).into()).collect();
    let limits = Limits::RUN.with_time_scaled(program.time_scale());
    let mut run = SANDBOX
        .run(&program.job(input, AfterInput::Stop, limits))
        .unwrap();
    program.simplify_errors(&mut run);
    run
}

#[track_caller]
fn output(build: &Build, input: &[&str]) -> String {
    String::from_utf8_lossy(&run(build, input).stdout)
        .trim()
        .replace('\r', "")
}

#[track_caller]
fn reason(build: &Build) -> &str {
    build.program.as_ref().expect_err("the build fails")
}

#[track_caller]
fn assert_mentions(remarks: &[impl ToString], wanted: &[&str]) {
    let remarks: Vec<String> = remarks.iter().map(ToString::to_string).collect();
    for wanted in wanted {
        crate::support::assert_contains(&remarks.join("\n"), wanted);
    }
}

/// The assignment with one change to its TOML.
fn edited(from: &str, to: &str) -> Assignment {
    crate::support::edited("knights-tour", &[(from, to)]).unwrap()
}
