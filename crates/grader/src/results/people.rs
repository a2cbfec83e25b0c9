//! The stored facts about who handed in a submission, when, and through which course site. The
//! `course` module reads these facts from a download or a roster. Exports use them to find each
//! student's row in a gradebook.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The course site that submissions came from, or that grades go to. `export --to` accepts only the
/// sites whose gradebook it can fill in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CoursePlatform {
    /// A plain folder of submissions, from no course site.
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

impl fmt::Display for CoursePlatform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The names and ids that are known for a student, which are used to find them in a gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    pub name: Option<String>,
    /// The course site's own id for the student.
    pub site_id: Option<String>,
    /// The institution's id for the student.
    pub student_id: Option<String>,
    pub username: Option<String>,
    pub email: Option<String>,
    /// The prefix that a feedback file's name needs, so that the course site returns it to this
    /// student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_as: Option<String>,
    /// Whether the course site will give the returned feedback file the name of an archive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub return_zipped: bool,
    /// The hand-in time, as written in the roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_time: Option<String>,
}

impl Student {
    /// Creates a student with only a name. When students are matched, the name may turn out to be
    /// any of their ids.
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

    /// Joins the names of a team's students with commas. Returns `None` if no name is known.
    pub fn names(team: &[Self]) -> Option<String> {
        let names = Vec::from_iter(team.iter().filter_map(|student| student.name.as_deref()));
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Returns a map from each submission's id to a name to display. If two submissions have the
    /// same name, the id is added to each in brackets.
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

    /// Returns the student's name or, if that is not known, their username, email address or id.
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

/// When a submission was handed in, according to the download from the course site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HandedIn {
    #[default]
    Unknown,
    At(jiff::Timestamp),
    /// A time with no time zone, because neither the download nor the assignment names one.
    Local(jiff::civil::DateTime),
    /// The course site says that the work was on time, but gives no time.
    OnTime,
    /// The course site says that the work was late, but not how late.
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

/// A file or folder that was not graded, with the reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IgnoredFile {
    pub path: String,
    pub reason: String,
}
