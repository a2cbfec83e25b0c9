//! Provides helpers that grade a Rust closure as if it were a student's program.

use std::time::Duration;

use grader::assignment::Assignment;
use grader::examine::{Examiner, KeptOutput};
use grader::judges::{Case, Runner};
use grader::marks::score;
use grader::results::{Finding, Graded};
use grader::sandbox::{Death, Ending, Run, Sandbox};
use grader::submission::Submission;

pub fn graded(assignment: &Assignment, cases: &[Case], program: &mut dyn Runner) -> Graded {
    let sandbox = Sandbox::portable();
    let examination = Examiner::new(assignment, &sandbox, cases, KeptOutput::Everything)
        .examine_scripted(program);
    score(assignment, &Submission::default(), examination)
}

/// Returns a run that printed `stdout`, on a system that cannot report when a program reads its
/// input.
pub fn printing(stdout: impl Into<Vec<u8>>, ending: Ending) -> Run {
    Run {
        files: Vec::new(),
        stdout: stdout.into(),
        stderr: Vec::new(),
        cpu: Duration::ZERO,
        ending,
        asked_at: None,
    }
}

pub fn killed(name: &str, is_abort: bool) -> Ending {
    Ending::Killed(Death {
        name: name.into(),
        is_abort,
    })
}

#[track_caller]
pub fn finding<'a>(graded: &'a Graded, case: &str) -> &'a Finding {
    let mut cases = graded.examination.cases.iter();
    &cases
        .find(|each| each.name == case)
        .unwrap_or_else(|| panic!("there is no case {case}"))
        .finding
}

pub fn failed_groups(graded: &Graded) -> Vec<&str> {
    let mut groups: Vec<&str> = graded
        .examination
        .failures()
        .map(|case| case.group.as_str())
        .collect();
    groups.dedup();
    groups
}
