//! The `text` judge gives a program each test case's input, and checks what the program prints. It
//! knows nothing about chess, so it suits any assignment.
//!
//! The output is either compared with the expected text (`compare`), or given to the instructor's
//! own checker. `case` reads the test cases, and `driver` handles a student's class that lacks a
//! method which the tests call.

mod case;
mod compare;
mod driver;

use std::collections::HashSet;

use serde::Deserialize;

use super::cases::{Case, CaseSet};
use super::checker::{CheckerSettings, CheckerVerdict, OutputChecker};
use super::ending::{failure, missing_method};
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::{Judgement, TriedCase};
use super::runner::{Conditions, Runner};
use crate::results::{Bug, Doubt, Finding, Verdict};
use crate::sandbox::{Ending, Run, SandboxError};
use crate::text::{decode_output, path};
use case::TextGroupTable;
use compare::{Strictness, TextComparison};

pub use case::TextCase;

/// The number of steps assumed for every test case. This judge cannot know the real number, so it
/// uses a high one to give automatic fixes as much time as possible.
const UNKNOWN_EFFORT: u64 = 1_000_000;
/// A test case with more bytes than this in its input, answer and files is not used to test
/// automatic fixes, because hundreds of edits are tried.
const MOST_BYTES_FOR_REPAIR: usize = 16 << 10;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "TextJudgeTable")]
pub struct TextJudge {
    comparison: TextComparison,
    checker: Option<CheckerSettings>,
}

/// The `[judge.text]` table as the instructor wrote it, before validation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TextJudgeTable {
    compare: Option<Strictness>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
    checker: Option<String>,
    checker_arguments: Option<String>,
}

impl TryFrom<TextJudgeTable> for TextJudge {
    type Error = &'static str;

    fn try_from(written: TextJudgeTable) -> Result<Self, Self::Error> {
        if (written.tolerance).is_some_and(|tolerance| !(0.0..1.0).contains(&tolerance)) {
            return Err("`tolerance` must be at least 0 and less than 1, such as 1e-6");
        }
        let compares = written.compare.is_some()
            || written.ignore_case.is_some()
            || written.tolerance.is_some();
        let checker = match (written.checker, written.checker_arguments) {
            (None, None) => None,
            (None, Some(_)) => return Err("`checker_arguments` needs a `checker`"),
            (Some(_), _) if compares => {
                return Err("the checker alone decides whether an output is correct, \
                            so remove `compare`, `ignore_case` and `tolerance`");
            }
            (Some(typed), arguments) => Some(CheckerSettings {
                path: (path::relative(&typed).filter(|path| !path.is_empty())).ok_or(
                    "`checker` must be inside the assignment's folder, such as \
                     \"checker/check.py\"",
                )?,
                arguments: shlex::split(&arguments.unwrap_or_default())
                    .ok_or("`checker_arguments` has a quote that is never closed")?,
            }),
        };
        let comparison = TextComparison {
            strictness: written.compare.unwrap_or_default(),
            ignore_case: written.ignore_case.unwrap_or_default(),
            tolerance: written.tolerance,
        };
        Ok(Self {
            comparison,
            checker,
        })
    }
}

impl Judge for TextJudge {
    type Task = TextCase;
    type Habits = ();

    const TABLES: &[&str] = &["text"];

    fn cases(&self, table: GroupTable) -> Result<CaseSet<TextCase>, TableError> {
        let files = table.files;
        let written: TextGroupTable = table.read()?;
        let pool = written.into_pool(files, self.checker.is_some())?;
        Ok(CaseSet::required(vec![pool]))
    }

    fn learn(&self, _: &mut dyn Runner) -> Result<(), SandboxError> {
        Ok(())
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        _: &(),
        cases: &[Case<TextCase>],
    ) -> Result<Judgement, SandboxError> {
        let Conditions {
            limits,
            unbuilt_parts,
            ..
        } = program.conditions().clone();
        let (mut judgement, mut callable) = (Judgement::default(), Vec::new());
        for case in cases {
            match driver::missing_part(&unbuilt_parts, case) {
                Some(part) => judgement.add_unrun(case, missing_method(part)),
                None => callable.push(case),
            }
        }
        let runs = callable
            .iter()
            .map(|case| (case.task.input(limits), limits));
        program.expect(&Vec::from_iter(runs));
        judgement.try_each(program, callable, |program, case| {
            let input = case.input(limits);
            let run = program.run(&input, limits)?;
            let finding = self.finding(case, &run, program.conditions())?;
            Ok(TriedCase::once(finding, input, &run, program.conditions()))
        })?;
        driver::report_missing_parts(&unbuilt_parts, &mut judgement);
        if self.checker.is_none() && gives_one_answer_to_all(&judgement, cases) {
            let seen =
                "prints the same output for every test case, and passes although the expected \
                 answers differ"
                    .into();
            judgement.doubts.push(Doubt::NeverRead { seen });
        }
        Ok(judgement)
    }

    /// Whether an edited program passes the test case. An edit can make a program print anything,
    /// so an error in the instructor's checker rejects the edit instead of stopping the grader.
    fn may_pass(
        &self,
        program: &mut dyn Runner,
        _: &(),
        case: &Case<TextCase>,
    ) -> Result<bool, SandboxError> {
        let limits = program.conditions().limits;
        let run = program.run(&case.task.input(limits), limits)?;
        let finding = self.finding(&case.task, &run, program.conditions());
        Ok(finding.is_ok_and(|finding| finding.verdict.is_right()))
    }

    fn effort(&self, case: &TextCase) -> Option<u64> {
        let files = case.files.iter().map(|file| file.bytes.len());
        let bytes = case.input.len() + case.output.len() + files.sum::<usize>();
        (bytes <= MOST_BYTES_FOR_REPAIR).then_some(UNKNOWN_EFFORT + bytes as u64)
    }
}

impl TextJudge {
    pub fn checker(&self) -> Option<CheckerSettings> {
        self.checker.clone()
    }

    /// Judges one run. A correct output passes even if the program crashed or timed out after
    /// printing it. Returns an error if the checker fails on the output of a run that ended
    /// normally.
    fn finding(
        &self,
        case: &TextCase,
        run: &Run,
        conditions: &Conditions,
    ) -> Result<Finding, SandboxError> {
        let stopped = failure(run, &conditions.limits);
        // A program that prints without end might print the expected words by chance, so its output
        // is not compared.
        let has_no_answer = matches!(run.ending, Ending::OutputLimit | Ending::NoOutputFile(_));
        if let Some(stopped) = stopped.clone().filter(|_| has_no_answer) {
            return Ok(stopped);
        }
        let judged = match &conditions.checker {
            Some(checker) => {
                (checker.check(&case.checker_request(&run.stdout))).map(finding_from_verdict)
            }
            None => Ok(self.compared(case, &decode_output(&run.stdout))),
        };
        match (judged, stopped) {
            (Ok(finding), _) if finding.verdict.is_right() => Ok(finding),
            // Report the crash or timeout: it explains a wrong output, and also a checker that
            // fails on an incomplete output.
            (_, Some(stopped)) => Ok(stopped),
            (judged, None) => Ok(judged?.proven_if(true)),
        }
    }

    fn compared(&self, case: &TextCase, printed: &str) -> Finding {
        let (comparison, expected) = (&self.comparison, &*case.output);
        if !comparison.agree(expected, printed) {
            return Finding::wrong(Bug::WrongOutput, "the output is not what was expected")
                .with_detail(comparison.difference(expected, printed));
        }
        let mut forbidden = case.without.iter();
        match forbidden.find(|other| comparison.also_has(expected, printed, other)) {
            Some(other) => Finding::wrong(
                Bug::WrongOutput,
                format!(
                    "the output contains \"{other}\", which must not be printed in this test case"
                ),
            ),
            None => Finding::new(Verdict::Correct, "the output is as expected"),
        }
    }
}

/// Turns the checker's verdict into a finding. The first line of `teammessage.txt` becomes the
/// finding's message, and any further lines become its detail.
fn finding_from_verdict(verdict: CheckerVerdict) -> Finding {
    if verdict.is_right {
        return Finding::new(Verdict::Correct, "the answer is correct");
    }
    let message = (verdict.for_student.as_deref()).unwrap_or("the answer is not correct");
    let (first_line, rest) = message.split_once('\n').unzip();
    Finding {
        detail: rest.map(String::from),
        for_staff: verdict.for_staff,
        ..Finding::wrong(Bug::WrongOutput, first_line.unwrap_or(message).trim_end())
    }
}

/// Whether the program passed every test case with identical output, although the cases have
/// different inputs and answers. This suggests that it prints every possible answer at once.
fn gives_one_answer_to_all(judgement: &Judgement, cases: &[Case<TextCase>]) -> bool {
    let outputs = judgement
        .results()
        .map(|case| Some(&case.exchange.as_ref().filter(|_| case.passed)?.output));
    let outputs: Option<HashSet<_>> = outputs.collect();
    let inputs: HashSet<_> = cases.iter().map(|case| &case.task.input).collect();
    let expected: HashSet<_> = cases.iter().map(|case| &case.task.output).collect();
    inputs.len() > 1 && expected.len() > 1 && outputs.is_some_and(|outputs| outputs.len() == 1)
}

/// Runs the checker on up to five test cases with nonsense outputs, and returns a warning for each
/// output that it accepts or fails on. Students will print nothing, words instead of numbers, and
/// numbers that are out of range. A checker that fails on those would leave them with no score.
pub fn checker_warnings(checker: &dyn OutputChecker, cases: &[&TextCase]) -> Vec<String> {
    const MOST_CASES: usize = 5;
    let spread = cases
        .iter()
        .step_by(cases.len().div_ceil(MOST_CASES).max(1));
    let mut warnings = Vec::new();
    for (what, output) in [
        ("an empty output", ""),
        ("an output of words", "Please enter the input: oops\n"),
        ("an output of large numbers", "987654321 -987654321\n"),
    ] {
        let verdicts = spread
            .clone()
            .map(|case| checker.check(&case.checker_request(output.as_bytes())));
        match verdicts.collect::<Result<Vec<_>, _>>() {
            Err(error) => warnings.push(format!(
                "the checker fails on {what}, so a student who printed that would get no score: \
                 {error}"
            )),
            Ok(all) if !all.is_empty() && all.iter().all(|verdict| verdict.is_right) => {
                warnings.push(format!("the checker accepts {what} as a correct answer."));
            }
            Ok(_) => {}
        }
    }
    warnings
}
