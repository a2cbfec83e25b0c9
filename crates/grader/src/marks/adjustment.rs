//! What markers decided about one submission.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;

use serde::{Deserialize, Serialize};

use super::decision::{Edited, Item};
use super::sum::round;
use crate::results::{Doubt, GroupScore, HandedIn, LineComment};

/// All that markers decided about one submission. What their files say is stored with the results,
/// and what only the marking page can say is laid over that afresh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adjustment {
    /// An extension.
    pub(super) due: Option<Given<DateTime>>,
    pub(super) arrival: Option<Given<Timestamp>>,
    pub(super) days_late: Option<Given<u32>>,
    /// By the name of the group.
    pub(super) marks: BTreeMap<String, Given<f64>>,
    /// In place of all the groups' marks.
    pub(super) before_lateness: Option<Given<f64>>,
    pub(super) extra: Option<Given<f64>>,
    pub(super) final_score: Option<Given<f64>>,
    pub(super) reviewed: Option<Given<bool>>,
    pub(super) comments: Vec<String>,
    /// The rows that judged files which the student has since replaced.
    pub(super) outdated: Vec<String>,
    #[serde(skip)]
    pub(super) items: Vec<Item>,
    #[serde(skip)]
    pub(super) line_comments: Vec<LineComment>,
    #[serde(skip)]
    pub(super) edited: Option<Edited>,
    /// The kinds of doubt that were settled.
    #[serde(skip)]
    pub(super) settled: Vec<String>,
    /// Doubts about the marks themselves.
    #[serde(skip)]
    pub(super) reopened: Vec<Doubt>,
    /// A sentence for each row whose value was replaced.
    #[serde(skip)]
    pub overruled: Vec<String>,
}

/// A value, and the file and line that gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Given<T> {
    pub value: T,
    pub place: String,
}

impl Adjustment {
    /// The rows whose marks for groups cannot count, if the work itself could not be graded.
    pub fn marks_without_a_score(&self) -> impl Iterator<Item = &str> {
        let has_score = self.final_score.is_some() || self.before_lateness.is_some();
        let marks = self.marks.values().filter(move |_| !has_score);
        marks.take(1).map(|mark| mark.place.as_str())
    }
    /// With its rubric items.
    pub(super) fn mark_for(&self, group: &GroupScore) -> Option<f64> {
        let mark = self.marks.get(&group.name)?.value + self.points_of_items(Some(&group.name));
        Some(round(mark).clamp(0.0, round(group.max_score)))
    }

    pub(super) fn points_of_items(&self, group: Option<&String>) -> f64 {
        let items = self
            .items
            .iter()
            .filter(|item| item.group.as_ref() == group);
        items.map(|item| item.points).sum()
    }
    /// A marker's word comes before the download's.
    pub(super) fn handed_in(&self, in_download: HandedIn) -> HandedIn {
        self.arrival
            .as_ref()
            .map_or(in_download, |arrival| HandedIn::At(arrival.value))
    }
}
