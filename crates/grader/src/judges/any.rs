//! Lets the rest of the grader use whichever judge an assignment names, without knowing its type.
//! [`AnyJudge`] is read from the `[judge]` table of `assignment.toml`, and is the only place that
//! lists all the judges. It dereferences to [`UntypedJudge`], which has the methods that they
//! share.

use std::ops::Deref;

use serde::Deserialize;

use super::board_class::calls::CallsJudge;
use super::board_class::roles::RolesJudge;
use super::case_folder::AnswerFile;
use super::cases::{AnyTask, Case, CaseSet, Pool};
use super::checker::{CheckerSettings, OutputChecker};
use super::game::GameJudge;
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::Judgement;
use super::runner::Runner;
use super::text::{TextCase, TextJudge, checker_warnings};
use super::tour::TourJudge;
use crate::sandbox::{Limits, SandboxError};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyJudge {
    Tour(TourJudge),
    Game(GameJudge),
    Calls(CallsJudge),
    Roles(RolesJudge),
    Text(TextJudge),
}

impl AnyJudge {
    /// Whether the handout asks for a backtracking search, which the judge can trace step by step.
    pub fn demands_backtracking(&self) -> bool {
        matches!(self, Self::Tour(judge) if !judge.never_backtracks())
    }

    /// Returns the settings of the instructor's own output checker, if the assignment names a
    /// checker.
    pub fn checker(&self) -> Option<CheckerSettings> {
        match self {
            Self::Text(judge) => judge.checker(),
            _ => None,
        }
    }

    /// Returns a test case's input and expected output, and the file that stores the expected
    /// output. Returns `None` unless the test case comes from a folder of `.in` files.
    pub fn folder_case<'c>(&self, case: &'c Case) -> Option<(&'c TextCase, &'c AnswerFile)> {
        let task = case.task.get::<TextCase>()?;
        Some((task, task.answer_file.as_ref()?))
    }

    /// Runs the instructor's checker on outputs that are certainly wrong. Returns a warning for
    /// each kind of output that the checker accepts or fails on.
    pub fn test_checker(&self, checker: &dyn OutputChecker, cases: &[Case]) -> Vec<String> {
        let cases = Vec::from_iter(cases.iter().filter_map(|case| case.task.get::<TextCase>()));
        checker_warnings(checker, &cases)
    }
}

impl Deref for AnyJudge {
    type Target = dyn UntypedJudge;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Tour(judge) => judge,
            Self::Game(judge) => judge,
            Self::Calls(judge) => judge,
            Self::Roles(judge) => judge,
            Self::Text(judge) => judge,
        }
    }
}

/// A quick test of whether an edited program may pass a test case. The search for an automatic fix
/// uses it to discard most edits cheaply.
pub type MayPassTest<'a> = Box<dyn Fn(&mut dyn Runner, &Case) -> Result<bool, SandboxError> + 'a>;

/// A [`Judge`] without its associated types, so that it can be used as a trait object. Each method
/// forwards to the [`Judge`] item that documents it. Test cases that belong to no judge, such as
/// "the program compiles", are skipped.
pub trait UntypedJudge {
    fn tables(&self) -> &'static [&'static str];
    fn needs_source(&self) -> bool;

    fn default_hints(&self) -> &'static str;
    fn repair_rules(&self) -> &'static str;

    fn takes_all_effort(&self) -> bool;

    fn gives_no_input(&self) -> bool;
    fn read_cases(&self, table: GroupTable) -> Result<CaseSet, TableError>;
    fn learn_and_judge(
        &self,
        program: &mut dyn Runner,
        cases: &[Case],
    ) -> Result<Judgement, SandboxError>;
    /// Learns the original program's input format and wording, and returns a function that tests an
    /// edited copy of the program on a single test case.
    fn quick_filter(&self, original: &mut dyn Runner) -> Result<MayPassTest<'_>, SandboxError>;
    fn effort_of(&self, case: &Case) -> Option<u64>;
    fn warnings(&self, cases: &[Case], limits: Limits) -> Vec<String>;
    fn case_like(&self, name: &str, listed: &[Case]) -> Option<Case>;
    fn why_no_case(&self, name: &str) -> Option<String>;
}

impl<J: Judge> UntypedJudge for J {
    fn tables(&self) -> &'static [&'static str] {
        J::TABLES
    }

    fn needs_source(&self) -> bool {
        J::NEEDS_SOURCE
    }

    fn default_hints(&self) -> &'static str {
        J::HINTS
    }

    fn repair_rules(&self) -> &'static str {
        J::REPAIR_RULES
    }

    fn takes_all_effort(&self) -> bool {
        self.is_exhaustive()
    }

    fn gives_no_input(&self) -> bool {
        self.has_no_input()
    }

    fn read_cases(&self, table: GroupTable) -> Result<CaseSet, TableError> {
        let CaseSet { pools, stakes } = self.cases(table)?;
        let pools = pools.into_iter().map(|Pool { cases, draw }| Pool {
            cases: cases.iter().map(untyped::<J>).collect(),
            draw,
        });
        Ok(CaseSet {
            pools: pools.collect(),
            stakes,
        })
    }

    fn learn_and_judge(
        &self,
        program: &mut dyn Runner,
        cases: &[Case],
    ) -> Result<Judgement, SandboxError> {
        let cases = typed::<J>(cases);
        if cases.is_empty() {
            return Ok(Judgement::default());
        }
        let habits = self.learn(program)?;
        self.judge(program, &habits, &cases)
    }

    fn quick_filter(&self, original: &mut dyn Runner) -> Result<MayPassTest<'_>, SandboxError> {
        let habits = self.learn(original)?;
        Ok(Box::new(move |program, case| {
            match &typed::<J>(std::slice::from_ref(case))[..] {
                [case] => self.may_pass(program, &habits, case),
                _ => Ok(true),
            }
        }))
    }

    fn effort_of(&self, case: &Case) -> Option<u64> {
        self.effort(case.task.get::<J::Task>()?)
    }

    fn warnings(&self, cases: &[Case], limits: Limits) -> Vec<String> {
        self.fairness_warnings(&typed::<J>(cases), limits)
    }

    fn why_no_case(&self, name: &str) -> Option<String> {
        self.why_name_is_invalid(name)
    }

    fn case_like(&self, name: &str, listed: &[Case]) -> Option<Case> {
        Some(untyped::<J>(
            &self.unlisted_case(name, &typed::<J>(listed))?,
        ))
    }
}

fn untyped<J: Judge>(case: &Case<J::Task>) -> Case {
    case.with_task(AnyTask::new(case.task.clone()))
}

/// Returns the test cases that belong to judge `J`, with their tasks converted back to `J`'s type.
fn typed<J: Judge>(cases: &[Case]) -> Vec<Case<J::Task>> {
    let cases = cases.iter();
    cases
        .filter_map(|case| Some(case.with_task(case.task.get::<J::Task>()?.clone())))
        .collect()
}
