//! What a marker can decide. A cell of an adjustments file and an action on the marking page both
//! become one of these, and the page stores them in this form.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::results::{Doubt, LineComment, Step};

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
    HandedIn {
        value: Timestamp,
    },
    Edit {
        value: Option<Edited>,
    },
    /// Whether a step of the search holds, whatever the grader saw.
    Step {
        step: Step,
        value: Option<bool>,
    },
    /// `true` settles every doubt, and `false` holds the mark back.
    Reviewed {
        value: bool,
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
    /// Points that are added, or taken off, after lateness.
    Extra,
}

impl Marked {
    /// The values that this mark may have. Returns `None` if the assignment has no such group.
    pub fn range(&self, assignment: &Assignment) -> Option<RangeInclusive<f64>> {
        let most = assignment.max_score();
        Some(match self {
            Self::Work | Self::Final => 0.0..=most,
            Self::Extra => -most..=most,
            Self::Group(name) => {
                let mut groups = assignment.groups.iter();
                0.0..=groups.find(|group| group.name == *name)?.points
            }
        })
    }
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
    /// The reasons for review that the copy would have had, if it had been handed in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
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
            Self::HandedIn { .. } => "handed in".into(),
            Self::Edit { .. } => "edit".into(),
            Self::Reviewed { .. } => "reviewed".into(),
            Self::Step { step, .. } => format!("step {}", step.name()),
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
