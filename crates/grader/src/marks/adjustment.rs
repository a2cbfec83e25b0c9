//! What markers decided about one submission.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;

use serde::{Deserialize, Serialize};

use super::decision::{Comment, Decision, EditedCopy, Marked, SeenScore};
use super::sum::round;
use crate::assignment::RubricItem;
use crate::results::{Doubt, Graded, GroupScore, HandedIn, LineComment, Step};

/// All that markers decided about one submission. What their files say is stored with the results,
/// and what only the marking page can say is laid over that afresh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adjustment {
    /// An extension.
    pub(super) due: Option<SourcedValue<DateTime>>,
    pub(super) arrival: Option<SourcedValue<Timestamp>>,
    pub(super) days_late: Option<SourcedValue<u32>>,
    /// By the name of the group.
    pub(super) marks: BTreeMap<String, SourcedValue<f64>>,
    /// In place of all the groups' marks.
    pub(super) before_lateness: Option<SourcedValue<f64>>,
    pub(super) extra: Option<SourcedValue<f64>>,
    pub(super) final_score: Option<SourcedValue<f64>>,
    pub(super) reviewed: Option<SourcedValue<bool>>,
    pub(super) comments: Vec<String>,
    /// The rows that judged files which the student has since replaced.
    pub(super) outdated: Vec<String>,
    #[serde(skip)]
    pub(super) items: Vec<RubricItem>,
    #[serde(skip)]
    pub(super) line_comments: Vec<LineComment>,
    #[serde(skip)]
    pub(super) edited: Option<EditedCopy>,
    /// The steps of the search that a marker has overruled, and whether each holds.
    #[serde(skip)]
    pub(super) steps: BTreeMap<Step, bool>,
    /// For a count of days from the marking page: whether it already allows for the extension.
    #[serde(skip)]
    pub(super) page_count_allows_for_extension: Option<bool>,
    /// The kind and the subject of each doubt that was settled.
    #[serde(skip)]
    pub(super) settled: Vec<(String, Option<String>)>,
    /// The findings that the student is not to be told.
    #[serde(skip)]
    pub(super) struck_out: Vec<String>,
    /// Each marker's name, with the score that they saw last.
    #[serde(skip)]
    pub(super) seen_scores: Vec<(String, SeenScore)>,
    /// How many late days cost nothing, from a budget that the parts of a project share.
    #[serde(skip)]
    pub free_late_days: u32,
    /// Doubts about the marks themselves.
    #[serde(skip)]
    pub(super) marking_doubts: Vec<Doubt>,
    /// A sentence for each row whose value was replaced.
    #[serde(skip)]
    pub overruled: Vec<String>,
}

/// A value, and the file and line that gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SourcedValue<T> {
    pub value: T,
    pub place: String,
}

impl Adjustment {
    /// Takes in one decision, which was made at `place`. If that replaces another value, this returns
    /// the place of the other value. A decision that refers to the rubric is left to the caller.
    pub fn decide(&mut self, decision: &Decision, place: &str) -> Option<String> {
        match decision.clone() {
            Decision::Mark { of, value } => return self.give_mark(of, value?, place),
            Decision::Due { value } => return set_value(&mut self.due, value?, place),
            Decision::DaysLate { value, .. } => {
                return set_value(&mut self.days_late, value?, place);
            }
            Decision::HandedIn { value } => return set_value(&mut self.arrival, value, place),
            Decision::Reviewed { value } => return set_value(&mut self.reviewed, value, place),
            Decision::Comment { value, .. } => match value? {
                Comment::OnALine(comment) => self.line_comments.push(comment),
                Comment::General { text } if self.comments.contains(&text) => {}
                Comment::General { text } => self.comments.push(text),
            },
            Decision::Edit { value } => self.edited = value,
            Decision::Step { step, value } => _ = self.steps.insert(step, value?),
            Decision::Settle { doubt, subject } => self.settled.push((doubt, subject)),
            Decision::StrikeOut { finding, value } => {
                self.struck_out.extend(value.then_some(finding))
            }
            Decision::Item { .. }
            | Decision::Order { .. }
            | Decision::Apply { .. }
            | Decision::Accept
            | Decision::Saw(_) => {}
        }
        None
    }

    fn give_mark(&mut self, of: Marked, value: f64, place: &str) -> Option<String> {
        match of {
            Marked::Work => set_value(&mut self.before_lateness, value, place),
            Marked::Final => set_value(&mut self.final_score, value, place),
            Marked::Extra => set_value(&mut self.extra, value, place),
            Marked::Group(name) => {
                let mut slot = self.marks.remove(&name);
                let replaced = set_value(&mut slot, value, place);
                self.marks.extend(slot.map(|mark| (name, mark)));
                replaced
            }
        }
    }

    /// Makes a team's adjustment into that of one member, who has rows of their `own`. Their extra
    /// points are added to the team's, and their other values replace the team's. `team` is the
    /// result for the rest of the team.
    pub fn set_apart(&mut self, own: &Self, team: &Graded) {
        let of_the_team = self.extra.as_ref().map_or(0.0, |extra| extra.value);
        for (decision, place) in own.decisions() {
            self.decide(&decision, place);
        }
        if let Some((extra, _)) = self.extra.as_mut().zip(own.extra.as_ref()) {
            extra.value += of_the_team;
        }
        self.reviewed = own.reviewed.clone().or(self.reviewed.take());
        self.comments.extend(own.comments.iter().cloned());
        self.outdated.extend(own.outdated.iter().cloned());
        // The marking page shows the team's score, so that is the one which markers have seen.
        self.seen_scores.clear();
        let doubts = team.examination.doubts.iter();
        let about_it = doubts.filter(|doubt| {
            !doubt.can_be_settled() && !doubt.is_routine() && !self.marking_doubts.contains(doubt)
        });
        self.marking_doubts
            .extend(Vec::from_iter(about_it.cloned()));
    }

    /// Settles every doubt about points that were lost without proof.
    pub fn settle_lost_points(&mut self) {
        self.settled.push((Doubt::ALL_LOST_POINTS.into(), None));
    }

    /// The decisions about points and times that stand, each with the place that gave it.
    pub fn decisions(&self) -> Vec<(Decision, &str)> {
        let groups = self.marks.iter();
        let marks = groups
            .map(|(name, mark)| (Marked::Group(name.clone()), Some(mark)))
            .chain([
                (Marked::Work, self.before_lateness.as_ref()),
                (Marked::Extra, self.extra.as_ref()),
                (Marked::Final, self.final_score.as_ref()),
            ]);
        let marks = marks.map(|(of, mark)| {
            as_decision(mark, |value| Decision::Mark {
                of,
                value: Some(value),
            })
        });
        let times = [
            as_decision(self.due.as_ref(), |due| Decision::Due { value: Some(due) }),
            as_decision(self.days_late.as_ref(), |days| Decision::DaysLate {
                value: Some(days),
                before_extension: false,
            }),
            as_decision(self.arrival.as_ref(), |value| Decision::HandedIn { value }),
        ];
        marks.chain(times).flatten().collect()
    }

    /// Whether a marker has given a mark that does not depend on the submission's own cases.
    pub(super) fn replaces_the_groups(&self) -> bool {
        self.before_lateness.is_some() || self.edited.is_some()
    }

    /// A marker's mark for a group, with the group's rubric items.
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

    /// Whether the count of days late was made with the extension in mind, as when one row gives both.
    pub(super) fn count_allows_for_extension(&self) -> bool {
        let both = self.days_late.as_ref().zip(self.due.as_ref());
        let is_one_row = both.is_some_and(|(days, due)| days.place == due.place);
        self.page_count_allows_for_extension.unwrap_or(is_one_row)
    }

    /// A marker's word comes before the download's.
    pub(super) fn handed_in(&self, in_download: HandedIn) -> HandedIn {
        self.arrival
            .as_ref()
            .map_or(in_download, |arrival| HandedIn::At(arrival.value))
    }
}

/// Fills a slot. Returns the place of the value that was there, if that was a different value.
fn set_value<T: PartialEq>(
    slot: &mut Option<SourcedValue<T>>,
    value: T,
    place: &str,
) -> Option<String> {
    let replaced = slot.take().filter(|earlier| earlier.value != value);
    let place = place.into();
    *slot = Some(SourcedValue { value, place });
    replaced.map(|earlier| earlier.place)
}

fn as_decision<T: Copy>(
    given: Option<&SourcedValue<T>>,
    decision: impl FnOnce(T) -> Decision,
) -> Option<(Decision, &str)> {
    given.map(|given| (decision(given.value), given.place.as_str()))
}
