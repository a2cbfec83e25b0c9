//! What a marker can decide on the marking page, as it is stored.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::results::LineComment;

/// With no `value`, a decision takes an earlier one away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum Decision {
    /// The only one that is about the whole class.
    Item {
        item: String,
        value: Item,
    },
    Apply {
        item: String,
        value: bool,
    },
    Accept,
    Settle {
        doubt: String,
    },
    Mark {
        of: Marked,
        value: Option<f64>,
    },
    Comment {
        comment: String,
        value: Option<Comment>,
    },
    Due {
        value: Option<DateTime>,
    },
    DaysLate {
        value: Option<u32>,
    },
    Edit {
        value: Option<Edited>,
    },
}

/// One line of the rubric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub title: String,
    pub points: f64,
    /// The manual group whose mark it changes. With none, it changes the mark for the work.
    pub group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marked {
    /// Lateness still applies.
    Work,
    Final,
    Group(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Comment {
    OnALine(LineComment),
    General { text: String },
}

/// A marker's edited copy, and the mark that was taken from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    /// Only those that were changed.
    pub files: Vec<EditedFile>,
    /// For all but the groups that a person marks.
    pub score: f64,
    pub penalty: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedFile {
    pub path: String,
    pub text: String,
}

impl Decision {
    /// Decisions with the same slot replace each other.
    pub fn slot(&self) -> String {
        match self {
            Self::Item { item, .. } | Self::Apply { item, .. } => format!("item {item}"),
            Self::Accept => "accept".into(),
            Self::Settle { doubt } => format!("doubt {doubt}"),
            Self::Mark { of, .. } => format!("mark {of:?}"),
            Self::Comment { comment, .. } => format!("comment {comment}"),
            Self::Due { .. } => "due".into(),
            Self::DaysLate { .. } => "days late".into(),
            Self::Edit { .. } => "edit".into(),
        }
    }

    /// Whether it is about the files, and not only about when they were due.
    pub fn judges(&self) -> bool {
        !matches!(self, Self::Due { .. } | Self::Item { .. })
    }
}

impl Comment {
    pub fn text(&self) -> &str {
        match self {
            Self::OnALine(LineComment { text, .. }) | Self::General { text } => text,
        }
    }
}
