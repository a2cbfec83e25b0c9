//! Tests the requirements that check a program's source, and their effect on the mark. This file
//! holds the helpers that the submodules share.

mod checks;
mod points;
mod recursion;

use grader::assignment::Assignment;
use grader::requirements::{self, Behaviour};
use grader::results::RequirementResult;
use grader::submission::Submission;
use grader::text::SourceFile;

use crate::support::edited;

/// The built-in solver's assignment, with one more requirement, named `extra`.
fn with_requirement(keys: &str) -> Result<Assignment, String> {
    let table = format!("[[requirement]]\nname = \"extra\"\n{keys}\n[partial_credit]");
    edited("knights-tour", &[("[partial_credit]", &table)])
}

/// Checks the assignment's requirements on these files, as if the files had compiled.
fn results(assignment: &Assignment, files: &[(&str, &str)]) -> Vec<RequirementResult> {
    let files = files
        .iter()
        .map(|&(path, text)| SourceFile::new(path, text));
    let submission = Submission::of_files(files.collect(), assignment).unwrap();
    let sources = submission.program(0, assignment).unwrap().unwrap();
    let family = assignment.languages[&sources.language].family;
    let behaviour = Behaviour {
        has_no_input: false,
        builds: true,
        passes_every_case: true,
        unlisted_failure: None,
        search: None,
    };
    requirements::check(&assignment.source_checks(), &sources, family, &behaviour)
}

fn result(name: &str, files: &[(&str, &str)]) -> RequirementResult {
    let mut all = results(&Assignment::built_in("knights-tour").unwrap(), files).into_iter();
    all.find(|result| result.name == name).unwrap()
}

/// Checks that requirement `name` has the result `met` for each program. A program is a file
/// extension and its text. If a line should be reported, that line contains `HERE`.
#[track_caller]
fn assert_all(assignment: &Assignment, name: &str, met: Option<bool>, programs: &[(&str, &str)]) {
    let mut faults = Vec::new();
    for (ending, text) in programs {
        let mut all = results(assignment, &[(&format!("Main.{ending}"), text)]).into_iter();
        let result = all.find(|result| result.name == name).unwrap();
        let line = text
            .lines()
            .position(|line| line.contains("HERE"))
            .map(|index| index + 1);
        if result.met != met
            || result.unsure.is_some()
            || line.is_some_and(|line| result.line != Some(line))
        {
            faults.push(format!("{text}\n{result:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[track_caller]
fn assert_built_in(name: &str, met: Option<bool>, programs: &[(&str, &str)]) {
    assert_all(
        &Assignment::built_in("knights-tour").unwrap(),
        name,
        met,
        programs,
    );
}

/// A requirement is never reported as unmet in code with a parse error, so every file that students
/// are given must parse.
#[test]
fn all_the_code_that_students_are_given_parses() {
    for name in grader::assignment::built_in_names() {
        let assignment = Assignment::built_in(name).unwrap();
        for file in assignment
            .files
            .iter()
            .filter(|file| assignment.language_of(&file.path).is_some())
        {
            let flaw = grader::source::Source::read(file)
                .syntax()
                .first_unparsed_line;
            assert_eq!(flaw, None, "{name}/{}", file.path);
        }
    }
}
