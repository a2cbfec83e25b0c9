//! Reads a `[[group]]` table of `assignment.toml`. A *test group* is a set of test cases that share
//! some points. Each group has its own keys, such as `name` and `points`, and exactly one inner
//! table that describes its test cases, such as `[group.tours]`. The assignment's judge reads that
//! inner table, except for `builds`, `no_leaks` and `manual`, which are read here.

use std::collections::HashSet;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::mistake::TomlMistake;
use crate::judges::{
    AnyJudge, AnyTask, Case, CaseSet, GradingRule, GroupTable, NoKeys, Pool, TableError,
};
use crate::text::{SourceFile, is_one_word};

/// A validated test group.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub title: String,
    pub points: f64,
    /// The hint for a failed test case of this group, used if `[hints]` has no hint for the bug.
    pub hint: Option<String>,
    /// Whether the test cases are secret. Students see only the title and score of a hidden group.
    pub hidden: bool,
    pub kind: GroupKind,
    pub pools: Vec<Pool>,
}

/// How a group's points are worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroupKind {
    /// Each scored test case that passes earns an equal share of the points.
    Shared,
    /// The group earns no points. Each wrong answer costs its share of this many points.
    Penalty(f64),
    /// The group neither earns nor costs points. A failed test case only produces a note.
    Note,
    /// A marker gives the points by hand.
    Manual,
    /// The group earns its points if the requirement of the same name is met, and costs `penalty`
    /// points if it is not.
    Requirement { penalty: f64 },
}

/// The task of the test case in `[group.builds]`, which passes if the code compiles. No judge
/// handles this task.
#[derive(Debug)]
pub struct MustBuild;

/// The task of the test case in `[group.no_leaks]`, which passes if the program frees its memory.
/// No judge handles this task, because the program must be compiled again to detect leaks.
#[derive(Debug)]
pub struct MustNotLeak;

/// The names of the inner tables that a group may have with any judge.
const BUILDS: &str = "builds";
const NO_LEAKS: &str = "no_leaks";
const MANUAL: &str = "manual";

/// A `[[group]]` as it is written in the TOML file, without its inner table of test cases.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGroup {
    name: String,
    title: Option<String>,
    points: Option<Points>,
    penalty: Option<Points>,
    hint: Option<String>,
    #[serde(default)]
    hidden: bool,
}

pub(super) struct Points(pub f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            value if (0.0..=100_000.0).contains(&value) => Ok(Self(value)),
            _ => Err(D::Error::custom("expected points from 0 to 100000")),
        }
    }
}

impl Group {
    pub(super) fn read(
        mut value: Spanned<DeValue<'_>>,
        judge: &AnyJudge,
        files: &[SourceFile],
    ) -> Result<Self, TomlMistake> {
        let span = value.span();
        let known = [judge.tables(), &[BUILDS, NO_LEAKS, MANUAL]].concat();
        let tables = take_tables(&mut value, &known)?;
        let written = WrittenGroup::deserialize(ValueDeserializer::from(value))?;
        let group =
            only_table(&tables, &known, files).and_then(|table| written.with_cases(table, judge));
        group.map_err(|error| match error {
            TableError::AtKey(error) => error.into(),
            TableError::InGroup(advice) => TomlMistake::new(span, advice),
        })
    }

    /// Returns whether the group's results can change a student's score.
    pub fn affects_score(&self) -> bool {
        match self.kind {
            GroupKind::Penalty(penalty) => penalty > 0.0,
            _ => self.points > 0.0,
        }
    }
}

/// Removes a group's inner tables of test cases and returns them, leaving only the group's own
/// keys. Fails if an inner table's name is not in `known`.
fn take_tables<'a>(
    group: &mut Spanned<DeValue<'a>>,
    known: &[&str],
) -> Result<DeTable<'a>, TomlMistake> {
    let DeValue::Table(keys) = group.get_mut() else {
        return Ok(DeTable::new());
    };
    let mut tables = DeTable::new();
    for (key, value) in std::mem::take(keys) {
        if known.contains(&&**key.get_ref()) {
            tables.insert(key, value);
        } else if value.get_ref().is_table() {
            let message = format!(
                "unknown table `{}` for this judge, expected one of `{}`",
                key.get_ref(),
                known.join("`, `")
            );
            return Err(TomlMistake::new(key.span(), message));
        } else {
            keys.insert(key, value);
        }
    }
    Ok(tables)
}

fn only_table<'a>(
    tables: &'a DeTable<'a>,
    known: &[&str],
    files: &'a [SourceFile],
) -> Result<GroupTable<'a>, TableError> {
    match tables.iter().next() {
        Some((name, value)) if tables.len() == 1 => Ok(GroupTable {
            name: name.get_ref(),
            value: value.clone(),
            files,
        }),
        _ => Err(format!(
            "a group must have exactly one of [group.{}]",
            known.join("], [group.")
        )
        .into()),
    }
}

impl WrittenGroup {
    fn with_cases(self, table: GroupTable, judge: &AnyJudge) -> Result<Group, TableError> {
        if !is_one_word(&self.name) {
            let advice = "a group's name must be one word of letters, digits, `-` and `_`; \
                          put a longer name in `title`";
            return Err(advice.to_owned().into());
        }
        let is_manual = table.name == MANUAL;
        let CaseSet { pools, stakes } = read_cases(table, judge)?;
        if !is_manual {
            check_cases(&pools)?;
        }
        let mut group = Group {
            kind: self.kind(is_manual, stakes).map_err(str::to_owned)?,
            title: self.title.unwrap_or_else(|| self.name.clone()),
            name: self.name,
            points: self.points.map_or(0.0, |points| points.0),
            hint: self.hint,
            hidden: self.hidden,
            pools,
        };
        let counts = group.affects_score();
        for case in group.pools.iter_mut().flat_map(|pool| &mut pool.cases) {
            case.group.clone_from(&group.name);
            case.hidden = group.hidden;
            case.counts = counts;
        }
        Ok(group)
    }

    fn kind(&self, is_manual: bool, stakes: GradingRule) -> Result<GroupKind, &'static str> {
        match (&self.points, &self.penalty) {
            (Some(_), _) if stakes == GradingRule::Goal => Err(
                "even a correct program may run out of time on these test cases, \
                 so this group must have `penalty`, not `points`",
            ),
            (Some(_), None) if is_manual => Ok(GroupKind::Manual),
            (Some(Points(0.0)), None) if stakes == GradingRule::Optional => Ok(GroupKind::Note),
            (Some(_), None) => Ok(GroupKind::Shared),
            (None, Some(penalty)) if !is_manual => Ok(GroupKind::Penalty(penalty.0)),
            (Some(_), Some(_)) => Err("a group can have `points` or `penalty`, not both"),
            (None, _) => Err("this group needs its `points`, such as `points = 10`"),
        }
    }
}

fn read_cases(table: GroupTable, judge: &AnyJudge) -> Result<CaseSet, TableError> {
    let cases = match table.name {
        BUILDS => vec![Case::new(BUILDS, AnyTask::new(MustBuild))],
        NO_LEAKS => vec![Case::new("no-leaks", AnyTask::new(MustNotLeak))],
        MANUAL => Vec::new(),
        _ => return judge.read_cases(table),
    };
    table.read::<NoKeys>()?;
    Ok(CaseSet::required(vec![Pool::always(cases)]))
}

fn check_cases(pools: &[Pool]) -> Result<(), String> {
    if pools
        .iter()
        .all(|pool| pool.cases.is_empty() || pool.draw == Some(0))
    {
        return Err("this group has no test cases; add some, or remove the group".into());
    }
    let mut seen = HashSet::new();
    let mut cases = pools.iter().flat_map(|pool| &pool.cases);
    match cases.find(|case| !seen.insert(&case.name)) {
        Some(case) => Err(format!(
            "this group has the test case `{}` twice; remove or rename one of them",
            case.name
        )),
        None => Ok(()),
    }
}
