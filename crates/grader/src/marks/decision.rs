//! Defines `Decision`: one thing that a marker can decide, such as a mark or an extension. A cell
//! of an adjustments file and an action on the marking page both become decisions. The marking page
//! saves decisions as JSON, so their names and fields must not change.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::sum::round;
use crate::assignment::{Assignment, RubricItem};
use crate::results::{Doubt, LineComment, SearchStep};
use crate::text::list;

/// One thing that a marker decided. A decision whose `value` is `None` removes the earlier value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum Decision {
    /// Defines, changes or deletes a rubric item, for the whole class.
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
    /// Records the score that the marker saw. The marking page adds this to every action that
    /// changes a score or settles a doubt.
    Saw(SeenScore),
    /// Settles a doubt, whose kind is `doubt`. If `subject` is `None`, this settles every doubt of
    /// that kind.
    Settle {
        doubt: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        subject: Option<String>,
    },
    /// Removes one of the grader's findings from the student's feedback, or restores it if `value`
    /// is false.
    StrikeOut {
        finding: String,
        value: bool,
    },
    Mark {
        of: MarkTarget,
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
        /// Whether `value` counts the days late before any extension is subtracted. An older
        /// release's marking page asked for the days that remain after the extension.
        #[serde(default)]
        before_extension: bool,
    },
    HandedIn {
        value: Timestamp,
    },
    Edit {
        value: Option<EditedCopy>,
    },
    /// Overrules the grader on whether a step of the search is correct.
    Step {
        step: SearchStep,
        value: Option<bool>,
    },
    /// The `reviewed` column of an adjustments file. `true` ends the review, unless a mark is still
    /// missing. `false` keeps the submission in review.
    Reviewed {
        value: bool,
    },
}

/// The score that a marker saw after one of their actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenScore {
    pub score: Option<f64>,
    /// The assignment's maximum score, followed by the maximum of each group that is marked by
    /// hand.
    pub out_of: Vec<f64>,
    /// Whether the marker accepted the score. If so, a change by any other marker needs review.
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

    /// Whether `score` and the assignment's maximum points are the same as when the marker saw
    /// them.
    pub fn is_still(&self, score: Option<f64>, assignment: &Assignment) -> bool {
        *self == Self::new(score, assignment, self.accepted)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkTarget {
    /// The mark for the whole work. A late penalty is still taken from it.
    Work,
    Final,
    Group(String),
    /// Points that are added or taken off after the late penalty.
    Extra,
}

impl MarkTarget {
    /// Returns the values that this mark may have, or `None` if the assignment has no such group.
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

/// A copy of the student's code that a marker edited and regraded, and whose mark the marker chose
/// to use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedCopy {
    /// The files that the marker changed.
    pub files: Vec<EditedFile>,
    /// The copy's score, not counting the groups that are marked by hand.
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
    /// Returns the name of the decision's *slot*: the thing that it decides, such as the mark for
    /// style. A later decision about a submission replaces an earlier one in the same slot.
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

    /// Whether the decision may be out of date if the student's files change. An extension, for
    /// example, stays valid.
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
