//! Tells a student whether the bug in a failing solver is in their board class or in their search.
//!
//! The board class was written for an earlier part of the coursework, which the assignment names in
//! `builds_on`. This module runs the class through that part's test cases, and adds the result to
//! the feedback. No points depend on the result.

use super::examiner::Examiner;
use crate::assignment::Assignment;
use crate::build::{Sources, mentions_all_harness_names};
use crate::results::{Bug, EarlierPart, Examination, Finding, Verdict};
use crate::source::{GRADER_FOLDER, has_main, is_header};
use crate::submission::{Submission, choose_sources};
use crate::text::{SourceFile, joined};

impl Examiner<'_> {
    /// Tests a failing program's board class against the first earlier assignment for which the
    /// class compiles, and adds the result to `examination`. Does nothing if the program did not
    /// compile, has no failures, or is being checked on only some test cases.
    pub fn consult_earlier_part(
        &self,
        submission: &Submission,
        program: usize,
        examination: &mut Examination,
    ) {
        let runs_and_fails = !examination.main_bug().is_some_and(Bug::is_a_failed_build)
            && examination.error.is_none()
            && examination.failures().next().is_some();
        let is_wanted =
            runs_and_fails && self.other_cases.is_empty() && !self.assignment.builds_on.is_empty();
        let Some(Ok(Some(sources))) =
            is_wanted.then(|| submission.program(program, self.assignment))
        else {
            return;
        };
        for earlier in self
            .assignment
            .builds_on
            .iter()
            .flat_map(|name| Assignment::built_in(name))
        {
            let Some(class) = class_in(&sources, &earlier).filter(mentions_all_harness_names)
            else {
                continue;
            };
            let cases = earlier.all_cases();
            let class_results = self
                .for_cases(&earlier, &cases)
                .examine_sources(&class, None);
            if compiled_for_every_case(&class_results) {
                let files = files_of(&class);
                return record(&earlier, &files, &sources.main, &class_results, examination);
            }
        }
    }
}

/// Returns the student's files that have no `main`, as a program for the `earlier` assignment.
/// Returns `None` if they do not include a file that `earlier` asks for.
fn class_in(sources: &Sources, earlier: &Assignment) -> Option<Sources> {
    let language = earlier.languages.get(&sources.language)?;
    let own = sources
        .own()
        .filter(|source| !has_main(source, language.family));
    let files: Vec<SourceFile> = own.map(|source| source.to_file(false)).collect();
    let has_class = files
        .iter()
        .any(|file| language.hand_in.is_empty() || language.asks_for(&file.path));
    choose_sources(earlier, &sources.language, has_class.then_some(&files)?).ok()
}

fn compiled_for_every_case(class_results: &Examination) -> bool {
    let mut cases = class_results.cases.iter();
    class_results.error.is_none() && cases.all(|case| case.finding.verdict != Verdict::BuildFailed)
}

/// Lists the class's source files for a sentence, leaving out headers and the grader's own files.
fn files_of(class: &Sources) -> String {
    let mut files = Vec::from_iter(class.in_use.iter().chain([&class.main]).cloned());
    files.retain(|path| !path.starts_with(GRADER_FOLDER) && !is_header(path));
    files.dedup();
    joined(&files).unwrap_or_else(|| "its header".into())
}

/// Returns whether this failure of the board class could be the reason why the solver fails. The
/// finding must have details of what the class did.
///
/// Some failures are harmless to a solver. A solver that compiles has every member that it needs,
/// none of its test cases has a board above the size limit, and few have a tour longer than that of
/// an 8x8 board.
fn may_break_a_solver(finding: &Finding) -> bool {
    const CALLS_FOR_A_CHESSBOARD: usize = 65;
    let harmless = [
        Bug::WrongMembers,
        Bug::DefinedTwice,
        Bug::MissingMethod,
        Bug::SizeLimit,
    ];
    finding.detail.is_some()
        && finding.calls.len() <= CALLS_FOR_A_CHESSBOARD
        && finding.bug.is_some_and(|bug| !harmless.contains(&bug))
}

/// Adds to `examination` the class's failure that most likely breaks the solver. If the class
/// passed everything, adds a note that points the student to the file `main` instead.
fn record(
    earlier: &Assignment,
    files: &str,
    main: &str,
    class_results: &Examination,
    examination: &mut Examination,
) {
    let failure = class_results
        .failures()
        .filter(|case| may_break_a_solver(&case.finding))
        .min_by_key(|case| case.finding.bug != Some(Bug::NeverSet));
    match failure {
        Some(case) => {
            examination.earlier_part = Some(EarlierPart {
                assignment: earlier.name.clone(),
                files: files.into(),
                hint: case
                    .finding
                    .bug
                    .and_then(|bug| earlier.hints.get(&bug))
                    .cloned(),
                case: case.clone(),
            });
        }
        None if class_results.failures().next().is_none() && class_results.doubts.is_empty() => {
            examination.notes.push(format!(
                "Your board class passes every test case of the earlier assignment `{}`, so look \
                 for the bug in {main} first.",
                earlier.name
            ));
        }
        None => {}
    }
}
