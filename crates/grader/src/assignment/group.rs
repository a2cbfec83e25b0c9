//! A group of cases that share some points.

use serde::{Deserialize, Deserializer, de::Error};

use super::{Judge, Pool, Task, calls, game, text, tour};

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
}

/// A `[[group]]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenGroup {
    name: String,
    title: Option<String>,
    points: Option<Points>,
    penalty: Option<Points>,
    hint: Option<String>,
    #[serde(default)]
    hidden: bool,
    tours: Option<tour::Tours>,
    goal: Option<tour::Goal>,
    bad_input: Option<tour::BadInput>,
    convention: Option<NoKeys>,
    game: Option<game::Cases>,
    calls: Option<calls::Cases>,
    text: Option<text::Cases>,
    builds: Option<NoKeys>,
    manual: Option<NoKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoKeys {}

struct Points(f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            value if (0.0..=100_000.0).contains(&value) => Ok(Self(value)),
            _ => Err(D::Error::custom("expected points from 0 to 100000")),
        }
    }
}

impl WrittenGroup {
    pub fn check(self, judge: &Judge) -> Result<Group, String> {
        let plain = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        if self.name.is_empty() || !self.name.chars().all(plain) {
            return Err("a group's name is one word of letters, digits, `-` and `_`; put the rest in `title`".into());
        }
        let pools = self.pools(judge)?;
        if self.manual.is_none()
            && pools
                .iter()
                .all(|pool| pool.tasks.is_empty() || pool.draw == Some(0))
        {
            return Err("this group has no cases; add some, or remove the group".into());
        }
        let (kind, points) = self.worth()?;
        Ok(Group {
            title: self.title.unwrap_or_else(|| self.name.clone()),
            name: self.name,
            points,
            hint: self.hint,
            hidden: self.hidden,
            kind,
            pools,
        })
    }

    fn worth(&self) -> Result<(GroupKind, f64), &'static str> {
        match (&self.points, &self.penalty) {
            (Some(_), _) if self.goal.is_some() => Err(
                "a correct program may run out of time on a goal, so it takes `penalty`, not `points`",
            ),
            (Some(points), None) if self.manual.is_some() => Ok((GroupKind::Manual, points.0)),
            (Some(Points(0.0)), None) if self.convention.is_some() || self.bad_input.is_some() => {
                Ok((GroupKind::Note, 0.0))
            }
            (Some(points), None) => Ok((GroupKind::Shared, points.0)),
            (None, Some(penalty)) if self.manual.is_none() => {
                Ok((GroupKind::Penalty(penalty.0), 0.0))
            }
            (Some(_), Some(_)) => Err("a group has `points` or `penalty`, not both"),
            (None, _) => Err("this group needs its `points`, such as `points = 10`"),
        }
    }

    fn pools(&self, judge: &Judge) -> Result<Vec<Pool>, String> {
        let only = |name: &str, task| {
            vec![Pool {
                tasks: vec![(name.to_owned(), task)],
                draw: None,
            }]
        };
        let needs = |name: &str| format!("this kind of group needs `[judge.{name}]`");
        let tour = || match judge {
            Judge::Tour(settings) => Ok(settings),
            _ => Err(needs("tour")),
        };
        let tables = [
            self.tours.as_ref().map(|tours| tours.pools(tour()?)),
            self.goal.as_ref().map(|goal| goal.pools(tour()?)),
            self.bad_input.as_ref().map(|bad| bad.pools(tour()?)),
            self.convention
                .as_ref()
                .map(|_| tour().map(|_| only("convention", Task::Tour(tour::Task::Convention)))),
            self.game.as_ref().map(|cases| match judge {
                Judge::Game(_) => cases.pools(),
                _ => Err(needs("game")),
            }),
            self.calls.as_ref().map(|cases| match judge {
                Judge::Calls(_) => cases.pools(),
                _ => Err(needs("calls")),
            }),
            self.text.as_ref().map(|cases| match judge {
                Judge::Text(_) => Ok(cases.pools()),
                _ => Err(needs("text")),
            }),
            self.builds
                .as_ref()
                .map(|_| Ok(only("builds", Task::Build))),
            self.manual.as_ref().map(|_| Ok(Vec::new())),
        ];
        let mut present = tables.into_iter().flatten();
        match (present.next(), present.next()) {
            (Some(pools), None) => pools,
            _ => Err("a group has exactly one of [group.tours], [group.goal], [group.bad_input], \
                      [group.convention], [group.game], [group.calls], [group.text], [group.builds] and [group.manual]"
                .into()),
        }
    }
}
