//! The [`Judge`] trait, which each kind of assignment implements. The grader calls `cases` when it
//! loads the assignment. For each submission, it then calls `learn` to find the program's input
//! format, and `judge` to run the test cases. The other methods have defaults.

use std::fmt::Debug;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use super::cases::{Case, CaseSet};
use super::judgement::Judgement;
use super::runner::Runner;
use crate::sandbox::{Limits, SandboxError};
use crate::text::SourceFile;

/// Reads, runs and judges the test cases of one kind of assignment. The implementing type is read
/// from the `[judge.NAME]` table of `assignment.toml`.
pub trait Judge {
    /// The judge's own description of one test case, such as a board size and a starting square.
    type Task: Clone + Debug + Send + Sync + 'static;
    /// What the judge learns about one program before the test cases, such as its input format.
    type Habits;

    /// The names of the tables in which a test group may list its test cases, as in `[group.NAME]`.
    const TABLES: &[&str];
    /// Whether the judge needs the source code, because it compiles the student's class with its
    /// own test code. Such a judge cannot test a program that is already compiled.
    const NEEDS_SOURCE: bool = false;

    /// The default hints, as TOML, for an assignment that has no `[hints]` table.
    const HINTS: &str = "";
    /// Extra rules for automatic fixes that suit this judge's coursework, in the format of
    /// `repair/rules.toml`.
    const REPAIR_RULES: &str = "";

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Self::Task>, TableError>;

    /// Finds out the program's input format and wording, by trial runs that are not scored.
    fn learn(&self, program: &mut dyn Runner) -> Result<Self::Habits, SandboxError>;

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &Self::Habits,
        cases: &[Case<Self::Task>],
    ) -> Result<Judgement, SandboxError>;

    /// Whether an edited program may pass a test case. `habits` were learnt from the program before
    /// the edit. The search for an automatic fix calls this for hundreds of edits, so it should
    /// need only one run.
    fn may_pass(
        &self,
        program: &mut dyn Runner,
        habits: &Self::Habits,
        case: &Case<Self::Task>,
    ) -> Result<bool, SandboxError> {
        let judgement = self.judge(program, habits, std::slice::from_ref(case))?;
        Ok(judgement.results().all(|result| result.passed))
    }

    /// Estimates the number of steps that a correct program may take on a test case. Returns `None`
    /// if the test case is too slow, or otherwise unsuitable, for testing automatic fixes.
    fn effort(&self, _task: &Self::Task) -> Option<u64> {
        Some(0)
    }

    /// Whether every correct program needs all the steps that `effort` estimates, as a program that
    /// counts every tour does.
    fn is_exhaustive(&self) -> bool {
        false
    }

    /// Whether the program gets no input. In that case, its output cannot show whether the answer
    /// was computed or hard-coded.
    fn has_no_input(&self) -> bool {
        false
    }

    /// Returns a warning for each way in which one group's test cases could cost a correct program
    /// points.
    fn fairness_warnings(&self, _cases: &[Case<Self::Task>], _limits: Limits) -> Vec<String> {
        Vec::new()
    }

    /// Makes a test case from a name that a student typed and that the assignment does not list,
    /// modelled on one of the `listed` cases. Returns `None` if the name describes no valid case.
    fn unlisted_case(&self, _name: &str, _listed: &[Case<Self::Task>]) -> Option<Case<Self::Task>> {
        None
    }

    /// Explains why `name` is not a valid test case, such as a start that is off the board. Returns
    /// `None` if the name is valid, or does not look like a test case's name at all.
    fn why_name_is_invalid(&self, _name: &str) -> Option<String> {
        None
    }
}

/// The TOML table in which a test group lists its test cases, such as `[group.tours]`.
pub struct GroupTable<'a> {
    pub name: &'a str,
    pub value: Spanned<DeValue<'a>>,
    /// The assignment's files, which the table may refer to.
    pub files: &'a [SourceFile],
}

impl GroupTable<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, TableError> {
        T::deserialize(ValueDeserializer::from(self.value)).map_err(TableError::AtKey)
    }
}

/// A TOML table that must be empty, such as `[group.convention]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

/// A mistake in a group's table. `AtKey` points to one key, and `InGroup` to the whole group.
pub enum TableError {
    AtKey(toml::de::Error),
    InGroup(String),
}

impl From<String> for TableError {
    fn from(advice: String) -> Self {
        Self::InGroup(advice)
    }
}
