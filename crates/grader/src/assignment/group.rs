//! A group of cases that share some points.

use std::collections::HashSet;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::mistake::Mistake;
use crate::judges::{
    AnyJudge, AnyTask, Case, CaseSet, GroupTable, NoKeys, Pool, Stakes, TableError,
};
use crate::text::{SourceFile, is_one_word};

/// A checked `[[group]]`.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub title: String,
    pub points: f64,
    /// Shown when `[hints]` has nothing for the bug.
    pub hint: Option<String>,
    /// Students see only the score of a hidden group.
    pub hidden: bool,
    pub kind: GroupKind,
    pub pools: Vec<Pool>,
}

/// How a group's cases become points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GroupKind {
    /// Each scored case earns an equal share.
    Shared,
    /// Nothing is earned, and each wrong answer costs its share of this many points.
    Penalty(f64),
    /// Nothing is earned or lost, and a failed case becomes a note.
    Note,
    /// A person gives the points.
    Manual,
    /// The requirement of the same name earns the points or, if it is not met, costs this many.
    Requirement { penalty: f64 },
}

/// The task of `[group.builds]`, which no judge sees.
#[derive(Debug)]
pub struct MustBuild;

/// The task of `[group.no_leaks]`. No judge sees it, since it needs a build of its own.
#[derive(Debug)]
pub struct MustNotLeak;

/// The tables that a group may have under any judge.
const BUILDS: &str = "builds";
const NO_LEAKS: &str = "no_leaks";
const MANUAL: &str = "manual";

/// A `[[group]]` as it is written, without its table of cases.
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
    ) -> Result<Self, Mistake> {
        let span = value.span();
        let known = [judge.tables(), &[BUILDS, NO_LEAKS, MANUAL]].concat();
        let tables = take_tables(&mut value, &known)?;
        let written = WrittenGroup::deserialize(ValueDeserializer::from(value))?;
        let group =
            only_table(&tables, &known, files).and_then(|table| written.with_cases(table, judge));
        group.map_err(|error| match error {
            TableError::AtKey(error) => error.into(),
            TableError::InGroup(advice) => Mistake::new(span, advice),
        })
    }

    /// Whether its cases can change a score.
    pub fn affects_score(&self) -> bool {
        match self.kind {
            GroupKind::Penalty(penalty) => penalty > 0.0,
            _ => self.points > 0.0,
        }
    }
}

/// Takes the tables of cases out of a group, and leaves its own keys.
fn take_tables<'a>(
    group: &mut Spanned<DeValue<'a>>,
    known: &[&str],
) -> Result<DeTable<'a>, Mistake> {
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
            return Err(Mistake::new(key.span(), message));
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

    fn kind(&self, is_manual: bool, stakes: Stakes) -> Result<GroupKind, &'static str> {
        match (&self.points, &self.penalty) {
            (Some(_), _) if stakes == Stakes::Goal => Err(
                "even a correct program may run out of time on these test cases, \
                 so this group must have `penalty`, not `points`",
            ),
            (Some(_), None) if is_manual => Ok(GroupKind::Manual),
            (Some(Points(0.0)), None) if stakes == Stakes::Manners => Ok(GroupKind::Note),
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
