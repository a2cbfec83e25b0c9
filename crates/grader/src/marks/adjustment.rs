//! What markers decided about one submission.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::results::{GroupScore, HandedIn};

/// All that markers decided about one submission.
#[derive(Clone, Debug, Default)]
pub struct Adjustment {
    /// An extension.
    pub(super) due: Option<Given<DateTime>>,
    pub(super) arrival: Option<Given<Timestamp>>,
    pub(super) days_late: Option<Given<u32>>,
    /// By the name of the group.
    pub(super) marks: BTreeMap<String, Given<f64>>,
    pub(super) extra: Option<Given<f64>>,
    pub(super) final_score: Option<Given<f64>>,
    pub(super) reviewed: Option<Given<bool>>,
    pub(super) comments: Vec<String>,
    /// The rows that judged files which the student has since replaced.
    pub(super) outdated: Vec<String>,
}

/// A value, and the file and line that gave it.
#[derive(Clone, Debug)]
pub(super) struct Given<T> {
    pub value: T,
    pub place: String,
}

impl Adjustment {
    pub(super) fn mark_for(&self, group: &GroupScore) -> Option<f64> {
        self.marks.get(&group.name).map(|mark| mark.value)
    }
    /// A marker's word comes before the download's.
    pub(super) fn handed_in(&self, in_download: HandedIn) -> HandedIn {
        self.arrival
            .as_ref()
            .map_or(in_download, |arrival| HandedIn::At(arrival.value))
    }
}
