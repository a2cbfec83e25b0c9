//! Reads a `[[requirement]]` table of `assignment.toml`. A *requirement* is something that the
//! source code must have or avoid, whatever the program prints, such as recursion. The table also
//! says what the requirement is worth, and whether a submission that does not meet it needs review.
//! The `requirements` module does the checking.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::group::{Group, GroupKind, Points};
use crate::requirements::{Check, Queries, Requirement};
use crate::source::{Grammar, words};
use crate::text::is_one_word;

/// A requirement, and whether a submission that does not meet it needs review
/// (`needs_review_if_unmet`). Any points for the requirement are in a [`Group`] of the same name.
#[derive(Clone, Debug)]
pub struct AssignmentRequirement {
    pub requirement: Requirement,
    pub needs_review_if_unmet: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenRequirement {
    name: String,
    title: Option<String>,
    check: CheckKind,
    #[serde(rename = "type")]
    type_name: Option<String>,
    side: Option<u16>,
    names: Option<Vec<String>>,
    query: Option<BTreeMap<Grammar, String>>,
    forbid: Option<bool>,
    #[serde(default)]
    ask: bool,
    points: Option<Points>,
    penalty: Option<Points>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum CheckKind {
    Recursion,
    Type,
    Array,
    Forbidden,
    NoStoredAnswers,
    Query,
}

impl WrittenRequirement {
    /// Validates the table. Returns the requirement, and its group if it has points or a penalty.
    pub fn read(mut self) -> Result<(AssignmentRequirement, Option<Group>), String> {
        if !is_one_word(&self.name) {
            return Err(
                "a requirement's name must be one word of letters, digits, `-` and `_`; \
                 put a longer name in `title`"
                    .into(),
            );
        }
        let requirement = Requirement {
            check: self.take_check()?,
            title: self.title.take().unwrap_or_else(|| self.name.clone()),
            name: self.name.clone(),
        };
        if let Some(key) = self.unused_key() {
            return Err(format!(
                "this kind of `check` does not use `{key}`; remove that key"
            ));
        }
        let group = self.group(&requirement)?;
        let asks = self.ask;
        Ok((
            AssignmentRequirement {
                requirement,
                needs_review_if_unmet: asks,
            },
            group,
        ))
    }

    fn take_check(&mut self) -> Result<Check, String> {
        Ok(match self.check {
            CheckKind::Recursion => Check::Recursion,
            CheckKind::NoStoredAnswers => Check::NoStoredAnswers,
            CheckKind::Type => Check::Type(
                self.type_name
                    .take()
                    .ok_or("give the type's name, such as `type = \"TourBoard\"`")?,
            ),
            CheckKind::Array => Check::Array(
                self.side
                    .take()
                    .ok_or("give the length of the array's side, such as `side = 15`")?
                    .into(),
            ),
            CheckKind::Forbidden => {
                let names = self.names.take().filter(|names| {
                    !names.is_empty() && names.iter().all(|name| words(name).next().is_some())
                });
                Check::Forbidden(
                    names.ok_or("list what is forbidden, such as `names = [\"system\"]`")?,
                )
            }
            CheckKind::Query => {
                let queries = self.query.take().filter(|queries| !queries.is_empty());
                let queries = queries.ok_or(
                    "give a query for each language, \
                     such as `query.cpp = \"(goto_statement) @here\"`",
                )?;
                Check::Query(Queries::new(queries, self.forbid.take().unwrap_or(false))?)
            }
        })
    }

    /// Returns a key that was given but that this kind of check does not use. Call this after
    /// `take_check`, which removes the keys that it uses.
    fn unused_key(&self) -> Option<&'static str> {
        let given = [
            ("type", self.type_name.is_some()),
            ("side", self.side.is_some()),
            ("names", self.names.is_some()),
            ("query", self.query.is_some()),
            ("forbid", self.forbid.is_some()),
        ];
        given
            .into_iter()
            .find_map(|(key, is_given)| is_given.then_some(key))
    }

    fn group(&self, requirement: &Requirement) -> Result<Option<Group>, String> {
        let (points, penalty) = match (&self.points, &self.penalty) {
            (Some(_), Some(_)) => {
                return Err("a requirement can have `points` or `penalty`, not both".into());
            }
            (Some(points), None) => (points.0, 0.0),
            (None, Some(penalty)) => (0.0, penalty.0),
            (None, None) => (0.0, 0.0),
        };
        Ok((points + penalty > 0.0).then(|| Group {
            name: requirement.name.clone(),
            title: requirement.title.clone(),
            points,
            hint: None,
            hidden: false,
            kind: GroupKind::Requirement { penalty },
            pools: Vec::new(),
        }))
    }
}
