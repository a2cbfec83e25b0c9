//! What every judge does.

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

/// A judge's own fields are its `[judge.NAME]` table in `assignment.toml`.
pub trait Judge {
    /// What one case asks for.
    type Task: Clone + Debug + Send + Sync + 'static;
    /// How a program talks, where programs may differ.
    type Habits;

    /// The names of the tables in which a group may list its cases, as in `[group.NAME]`.
    const TABLES: &[&str];
    /// Whether it calls a student's class through a harness, and so cannot judge a ready program.
    const NEEDS_SOURCE: bool = false;

    /// The `[hints]` of an assignment that has none, as TOML.
    const HINTS: &str = "";
    /// Rules of repair that suit this judge's coursework, in the form of `repair/rules.toml`.
    const REPAIR_RULES: &str = "";

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Self::Task>, TableError>;

    /// Finds out how the program talks, by runs that are not scored.
    fn learn(&self, program: &mut dyn Runner) -> Result<Self::Habits, SandboxError>;

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &Self::Habits,
        cases: &[Case<Self::Task>],
    ) -> Result<Judgement, SandboxError>;

    /// Whether a program that is a small edit from the one with these habits may pass a case. It is
    /// asked of hundreds of edits, so it should take one run.
    fn may_pass(
        &self,
        program: &mut dyn Runner,
        habits: &Self::Habits,
        case: &Case<Self::Task>,
    ) -> Result<bool, SandboxError> {
        let judgement = self.judge(program, habits, std::slice::from_ref(case))?;
        Ok(judgement.results().all(|result| result.passed))
    }

    /// Roughly how many steps a right program may take on a case. None if it is not worth trying
    /// edits on.
    fn effort(&self, _task: &Self::Task) -> Option<u64> {
        Some(0)
    }

    /// Whether every right program takes all of a case's effort, as one that tries each path does.
    fn is_exhaustive(&self) -> bool {
        false
    }

    /// Whether a program is given nothing, so that a stored answer cannot be told by its output.
    fn has_no_input(&self) -> bool {
        false
    }

    /// A warning for each way in which one group's cases could cost a correct program points.
    fn unfairness(&self, _cases: &[Case<Self::Task>], _limits: Limits) -> Vec<String> {
        Vec::new()
    }

    /// The case that a student means by `name`, if it is like one of those that are `listed`.
    fn unlisted_case(&self, _name: &str, _listed: &[Case<Self::Task>]) -> Option<Case<Self::Task>> {
        None
    }

    /// Why there can be no case of this name, if it has the form of one.
    fn why_name_is_invalid(&self, _name: &str) -> Option<String> {
        None
    }
}

/// The table in which a group lists its cases.
pub struct GroupTable<'a> {
    pub name: &'a str,
    pub value: Spanned<DeValue<'a>>,
    /// The assignment's files, which the table may name.
    pub files: &'a [SourceFile],
}

impl GroupTable<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, TableError> {
        T::deserialize(ValueDeserializer::from(self.value)).map_err(TableError::AtKey)
    }
}

/// A table that is only its name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

pub enum TableError {
    AtKey(toml::de::Error),
    InGroup(String),
}

impl From<String> for TableError {
    fn from(advice: String) -> Self {
        Self::InGroup(advice)
    }
}
