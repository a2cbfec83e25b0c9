//! What a judge found, and the loop that runs or skips each case.

use super::cases::Case;
use super::runner::{Conditions, Input, Progress, Runner};
use crate::results::{CaseResult, Doubt, Exchange, Finding, MethodRole, SearchReport, Verdict};
use crate::sandbox::{Run, SandboxError};

/// What a judge found in one program.
#[derive(Debug, Default)]
pub struct Judgement {
    /// In any order.
    pub cases: Vec<JudgedCase>,
    /// How the program names squares, when that is not as in the handout.
    pub convention: Option<String>,
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
    pub roles: Vec<MethodRole>,
    pub search: Option<SearchReport>,
    /// If the program is a model answer: which keys of the assignment it shows to be wrong.
    pub advice: Vec<String>,
    /// What went wrong in a case that is not listed, for a program that passes most of those that are.
    pub unlisted_failure: Option<String>,
    /// Whether these cases might be judged otherwise, if the assignment's others were run as well.
    pub depends_on_other_cases: bool,
}

#[derive(Debug)]
pub struct JudgedCase {
    pub result: CaseResult,
    /// What would repeat the run, if there was one.
    pub input: Option<Input>,
}

/// What came of running one case.
pub struct Tried {
    pub finding: Finding,
    pub input: Input,
    pub exchange: Exchange,
    /// How many runs used up their limits without an answer.
    pub endless_runs: usize,
}

impl Tried {
    /// For a case that is one run.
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
    /// Tries each case in turn, and skips the rest once several have never finished.
    pub fn try_each<'c, T: 'c>(
        &mut self,
        program: &mut dyn Runner,
        cases: impl IntoIterator<Item = &'c Case<T>>,
        mut try_case: impl FnMut(&mut dyn Runner, &T) -> Result<Tried, SandboxError>,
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
                tell(Progress::Failed(&result));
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

/// The cases, group by group.
pub fn by_group<T>(cases: &[Case<T>]) -> impl Iterator<Item = &[Case<T>]> {
    cases.chunk_by(|a, b| a.group == b.group)
}

/// Keeps a program that never finishes from holding up the class.
#[derive(Default)]
pub struct EndlessRunLimit {
    pub endless_runs: usize,
}

impl EndlessRunLimit {
    const RUNS: usize = 3;

    /// The finding for the remaining cases, once they are not worth running.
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
