//! The results that a judge returns for one program. This module also has the loop that most judges
//! use to run their test cases, which skips the remaining cases once the program has hung several
//! times.

use super::cases::Case;
use super::runner::{CaseProgress, Conditions, Input, Runner};
use crate::results::{CaseResult, Doubt, Exchange, Finding, MethodRole, SearchReport, Verdict};
use crate::sandbox::{Run, SandboxError};

/// Everything that a judge found in one program. It has no points.
#[derive(Debug, Default)]
pub struct Judgement {
    /// The result of each test case, in any order.
    pub cases: Vec<JudgedCase>,
    /// A sentence on how the program's input format or numbering of squares differs from the
    /// handout's, if it differs.
    pub convention: Option<String>,
    /// The number of differences that `convention` lists.
    pub convention_differences: usize,
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
    pub roles: Vec<MethodRole>,
    pub search: Option<SearchReport>,
    /// The keys of `assignment.toml` that do not match this program. They are shown only if the
    /// program is the instructor's model answer.
    pub advice: Vec<String>,
    /// A failure on an extra test case that the assignment does not list, by a program that passes
    /// most of the listed cases. Such a failure suggests hard-coded answers.
    pub unlisted_failure: Option<String>,
    /// Whether these results might change if the assignment's other test cases were run as well.
    pub depends_on_other_cases: bool,
}

#[derive(Debug)]
pub struct JudgedCase {
    pub result: CaseResult,
    /// The input that repeats the run, or `None` if the test case was not run.
    pub input: Option<Input>,
}

/// The outcome of running one test case.
pub struct TriedCase {
    pub finding: Finding,
    pub input: Input,
    pub exchange: Exchange,
    /// The number of runs that reached the time or output limit without an answer.
    pub endless_runs: usize,
}

impl TriedCase {
    /// Makes the outcome of a test case that needs only one run.
    pub fn once(finding: Finding, input: Input, run: &Run, conditions: &Conditions) -> Self {
        Self {
            exchange: conditions.exchange(&input, run),
            endless_runs: usize::from(run.ran_on() && !finding.verdict.is_right()),
            finding,
            input,
        }
    }
}

impl Judgement {
    /// Runs each test case with `try_case`, and records the result. Skips the remaining cases once
    /// several runs have failed to finish.
    pub fn try_each<'c, T: 'c>(
        &mut self,
        program: &mut dyn Runner,
        cases: impl IntoIterator<Item = &'c Case<T>>,
        mut try_case: impl FnMut(&mut dyn Runner, &T) -> Result<TriedCase, SandboxError>,
    ) -> Result<(), SandboxError> {
        let mut endless_limit = EndlessRunLimit::default();
        for case in cases {
            if let Some(skipped) = endless_limit.skip_reason() {
                self.add_unrun(case, skipped);
                continue;
            }
            case.announce(program);
            let tried = try_case(program, &case.task)?;
            endless_limit.endless_runs += tried.endless_runs;
            let result = CaseResult {
                exchange: Some(tried.exchange),
                ..case.result(tried.finding)
            };
            if let Some(tell) = program.listener().filter(|_| result.is_failure()) {
                tell(CaseProgress::Failed(&result));
            }
            self.cases.push(JudgedCase {
                result,
                input: Some(tried.input),
            });
        }
        Ok(())
    }

    pub fn add_unrun<T>(&mut self, case: &Case<T>, finding: Finding) {
        self.cases.push(JudgedCase {
            result: case.result(finding),
            input: None,
        });
    }

    pub fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().map(|case| &case.result)
    }
}

/// Splits the test cases into one slice for each group. A group's cases must be next to each other.
pub fn by_group<T>(cases: &[Case<T>]) -> impl Iterator<Item = &[Case<T>]> {
    cases.chunk_by(|a, b| a.group == b.group)
}

/// Counts a program's runs that never finished, so that one hanging program does not delay the
/// grading of the whole class.
#[derive(Default)]
pub struct EndlessRunLimit {
    pub endless_runs: usize,
}

impl EndlessRunLimit {
    const RUNS: usize = 3;

    /// Returns the "skipped" finding for the remaining test cases once too many runs have not
    /// finished, or `None` if the next case should still run.
    pub fn skip_reason(&self) -> Option<Finding> {
        if self.endless_runs < Self::RUNS {
            return None;
        }
        let reason = format!(
            "the program had already failed to finish {} test cases",
            Self::RUNS
        );
        Some(Finding::new(Verdict::Skipped, reason))
    }
}
