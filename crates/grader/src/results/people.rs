//! Who handed in what, and when.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a class came from, or where its grades go. `export --to` takes those with a gradebook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Site {
    /// No site at all.
    #[default]
    #[value(skip)]
    Folder,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    #[value(skip)]
    Gradescope,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What is known of a student, for matching them to a gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    pub name: Option<String>,
    /// The course site's own number for them.
    pub site_id: Option<String>,
    /// The institution's number for them.
    pub student_id: Option<String>,
    pub username: Option<String>,
    pub email: Option<String>,
    /// How a file's name must begin for the course site to return it to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_as: Option<String>,
    /// Whether the site will give that file an archive's name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub return_zipped: bool,
    /// When they handed in, as the roster has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_time: Option<String>,
}

impl Student {
    /// Someone known by nothing but a name, which may really be any of their ids.
    pub fn named(name: &str) -> Self {
        Self {
            name: Some(name.into()),
            ..Self::default()
        }
    }

    pub fn has_id(&self) -> bool {
        [&self.site_id, &self.student_id, &self.username, &self.email]
            .iter()
            .any(|id| id.is_some())
    }

    /// Those of a team, if any is known.
    pub fn names(team: &[Self]) -> Option<String> {
        let names = Vec::from_iter(team.iter().filter_map(|student| student.name.as_deref()));
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// A name for each submission's id. Where two submissions have the same names, the id is added.
    pub fn distinct_names<'a>(
        submissions: impl IntoIterator<Item = (&'a str, &'a [Self])>,
    ) -> HashMap<String, String> {
        let mut names = HashMap::new();
        for (id, team) in submissions {
            names.insert(id.to_owned(), Self::names(team).unwrap_or(id.into()));
        }
        let mut counts: HashMap<String, usize> = HashMap::new();
        for name in names.values() {
            *counts.entry(name.to_lowercase()).or_default() += 1;
        }
        for (id, name) in &mut names {
            if counts[&name.to_lowercase()] > 1 {
                *name = format!("{name} ({id})");
            }
        }
        names
    }

    /// Their name, or failing that whatever else is known.
    pub fn label(&self) -> &str {
        [
            &self.name,
            &self.username,
            &self.email,
            &self.student_id,
            &self.site_id,
        ]
        .into_iter()
        .find_map(Option::as_deref)
        .unwrap_or("an unnamed student")
    }
}

/// When a submission was handed in, as far as the download tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HandedIn {
    #[default]
    Unknown,
    At(jiff::Timestamp),
    /// A clock time from a download that names no zone, for an assignment that names none either.
    Local(jiff::civil::DateTime),
    /// The course site says on time, but not when.
    OnTime,
    /// The course site says late, but not by how much.
    Late,
}

impl fmt::Display for HandedIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("unknown"),
            Self::At(instant) => instant.strftime("%Y-%m-%d %H:%M UTC").fmt(f),
            Self::Local(clock) => clock.strftime("%Y-%m-%d %H:%M").fmt(f),
            Self::OnTime => f.write_str("on time"),
            Self::Late => f.write_str("late"),
        }
    }
}

/// A file or folder that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
}
