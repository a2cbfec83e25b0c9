//! What a marker can decide. A cell of an adjustments file and an action on the marking page both
//! become one of these, and the page stores them in this form.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::sum::round;
use crate::assignment::{Assignment, RubricItem};
use crate::results::{Doubt, LineComment, Step};
use crate::text::list;

/// With no `value`, a decision takes an earlier one away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum Decision {
    /// Defines, changes or deletes an item of the rubric, for the whole class.
    Item {
        item: String,
        value: Option<RubricItem>,
    },
    /// Puts the rubric's items in this order, for the whole class.
    Order {
        items: Vec<String>,
    },
    Apply {
        item: String,
        value: bool,
    },
    Accept,
    /// It is added to every action that changes a score or settles a doubt.
    Saw(SeenScore),
    /// `doubt` is the kind. With no `subject`, every doubt of that kind is settled.
    Settle {
        doubt: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        subject: Option<String>,
    },
    /// Whether one of the grader's findings is left out of the student's feedback.
    StrikeOut {
        finding: String,
        value: bool,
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
        /// Whether the marker was asked for the days before any extension. The page of an earlier
        /// release asked for the days to charge.
        #[serde(default)]
        before_extension: bool,
    },
    HandedIn {
        value: Timestamp,
    },
    Edit {
        value: Option<EditedCopy>,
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

/// The score that a marker saw after one of their actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenScore {
    pub score: Option<f64>,
    /// The most that the work could earn, and then the points of each group that a person marks.
    pub out_of: Vec<f64>,
    /// Whether the marker accepted it. Only that marker can then change it with nobody being asked.
    pub accepted: bool,
}

impl SeenScore {
    pub fn new(score: Option<f64>, assignment: &Assignment, accepted: bool) -> Self {
        let manual = assignment.manual_groups().map(|group| group.points);
        Self {
            score,
            out_of: [assignment.max_score()]
                .into_iter()
                .chain(manual)
                .map(round)
                .collect(),
            accepted,
        }
    }

    /// Whether the mark is still what the marker saw.
    pub fn is_still(&self, score: Option<f64>, assignment: &Assignment) -> bool {
        *self == Self::new(score, assignment, self.accepted)
    }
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
pub struct EditedCopy {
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

impl EditedCopy {
    /// Returns the paths of the changed files as words for a sentence: "tour.cpp and tour.h".
    pub(super) fn file_list(&self) -> String {
        list(&Vec::from_iter(self.files.iter().map(|file| &file.path)))
    }
}

impl Decision {
    /// Decisions with the same slot replace each other.
    pub fn slot(&self) -> String {
        match self {
            Self::Item { item, .. } | Self::Apply { item, .. } => format!("item {item}"),
            Self::Accept => "accept".into(),
            Self::Order { .. } => "order".into(),
            Self::Saw(_) => "score seen".into(),
            Self::Settle { doubt, subject } => format!("doubt {doubt} {subject:?}"),
            Self::StrikeOut { finding, .. } => format!("finding {finding}"),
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

    pub fn seen_score(&self) -> Option<&SeenScore> {
        match self {
            Self::Saw(seen) => Some(seen),
            _ => None,
        }
    }

    /// Whether it is about the files, and not only about when they were due.
    pub fn judges_the_work(&self) -> bool {
        !matches!(
            self,
            Self::Due { .. } | Self::Item { .. } | Self::Order { .. } | Self::Saw(_)
        )
    }
}

impl Comment {
    pub fn text(&self) -> &str {
        match self {
            Self::OnALine(LineComment { text, .. }) | Self::General { text } => text,
        }
    }
}
