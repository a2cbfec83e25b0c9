//! Defines `Adjustment`: the combined effect of all the markers' decisions about one submission.
//! Rows of adjustments files fill it in first, and then `Marking::adjust` adds the decisions from
//! the marking page. Scoring reads only the adjustment, and never the files or the ledger.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;

use serde::{Deserialize, Serialize};

use super::decision::{Comment, Decision, EditedCopy, MarkTarget, SeenScore};
use super::sum::round;
use crate::assignment::RubricItem;
use crate::results::{Doubt, Graded, GroupScore, HandedIn, LineComment, SearchStep};

/// Everything that markers decided about one submission. The fields that adjustments files can set
/// are stored with the graded class. The `#[serde(skip)]` fields are worked out again for each
/// scoring, mostly from the marking page's ledger.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adjustment {
    /// The new due time, if the student has an extension.
    pub(super) due: Option<SourcedValue<DateTime>>,
    pub(super) arrival: Option<SourcedValue<Timestamp>>,
    pub(super) days_late: Option<SourcedValue<u32>>,
    /// The markers' marks for groups, keyed by the group's name.
    pub(super) marks: BTreeMap<String, SourcedValue<f64>>,
    /// A mark for the whole work, which replaces the marks of all the groups.
    pub(super) before_lateness: Option<SourcedValue<f64>>,
    pub(super) extra: Option<SourcedValue<f64>>,
    pub(super) final_score: Option<SourcedValue<f64>>,
    pub(super) reviewed: Option<SourcedValue<bool>>,
    pub(super) comments: Vec<String>,
    /// The file and line of each row that was written for an older version of the student's files.
    pub(super) outdated: Vec<String>,
    #[serde(skip)]
    pub(super) items: Vec<RubricItem>,
    #[serde(skip)]
    pub(super) line_comments: Vec<LineComment>,
    #[serde(skip)]
    pub(super) edited: Option<EditedCopy>,
    /// The steps of the search on which a marker overruled the grader. `true` means correct.
    #[serde(skip)]
    pub(super) steps: BTreeMap<SearchStep, bool>,
    /// Whether the extension has already been subtracted from `days_late`. This is `None` unless
    /// `days_late` came from the marking page.
    #[serde(skip)]
    pub(super) page_count_allows_for_extension: Option<bool>,
    /// The kind and subject of each doubt that a marker settled.
    #[serde(skip)]
    pub(super) settled: Vec<(String, Option<String>)>,
    /// The keys of the findings that a marker removed from the student's feedback.
    #[serde(skip)]
    pub(super) struck_out: Vec<String>,
    /// The scores that markers last saw, each with the marker's name.
    #[serde(skip)]
    pub(super) seen_scores: Vec<(String, SeenScore)>,
    /// The number of late days that cost nothing. They come from an allowance that the parts of a
    /// project share.
    #[serde(skip)]
    pub free_late_days: u32,
    /// Doubts about the markers' own decisions, such as a disagreement between two markers.
    #[serde(skip)]
    pub(super) marking_doubts: Vec<Doubt>,
    /// A warning for each row of an adjustments file that the marking page overruled.
    #[serde(skip)]
    pub overruled: Vec<String>,
}

/// A value, and where it came from: for example "mine.csv, line 3" or "Ann on the marking page".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SourcedValue<T> {
    pub value: T,
    pub place: String,
}

impl Adjustment {
    /// Applies one decision, which was made at `place`. If the decision replaces a different value,
    /// returns the place of that earlier value. Decisions about the rubric, acceptances and seen
    /// scores are ignored here, and left to the caller.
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

    fn give_mark(&mut self, of: MarkTarget, value: f64, place: &str) -> Option<String> {
        match of {
            MarkTarget::Work => set_value(&mut self.before_lateness, value, place),
            MarkTarget::Final => set_value(&mut self.final_score, value, place),
            MarkTarget::Extra => set_value(&mut self.extra, value, place),
            MarkTarget::Group(name) => {
                let mut slot = self.marks.remove(&name);
                let replaced = set_value(&mut slot, value, place);
                self.marks.extend(slot.map(|mark| (name, mark)));
                replaced
            }
        }
    }

    /// Turns a team's adjustment into the adjustment for one member. `own` comes from the rows that
    /// name only that member. The member's extra points are added to the team's, and the member's
    /// other values replace the team's. `team` is the result for the rest of the team.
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
        // Markers saw the team's score, not this member's. So do not compare the member's score
        // with the seen scores, but copy the team's doubts about disagreements and changed scores.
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

    /// Returns the marks and times in this adjustment as decisions, each with the place that it
    /// came from.
    pub fn decisions(&self) -> Vec<(Decision, &str)> {
        let groups = self.marks.iter();
        let marks = groups
            .map(|(name, mark)| (MarkTarget::Group(name.clone()), Some(mark)))
            .chain([
                (MarkTarget::Work, self.before_lateness.as_ref()),
                (MarkTarget::Extra, self.extra.as_ref()),
                (MarkTarget::Final, self.final_score.as_ref()),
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

    /// Whether a mark for the whole work, or the mark of an edited copy, replaces the points from
    /// the submission's own test cases.
    pub(super) fn replaces_the_groups(&self) -> bool {
        self.before_lateness.is_some() || self.edited.is_some()
    }

    /// Returns a marker's mark for the group plus the group's rubric items, limited to the group's
    /// range. Returns `None` if no marker has given the group a mark.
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

    /// Whether the extension has already been subtracted from `days_late`. That is assumed when one
    /// row of an adjustments file gives both values.
    pub(super) fn count_allows_for_extension(&self) -> bool {
        let both = self.days_late.as_ref().zip(self.due.as_ref());
        let is_one_row = both.is_some_and(|(days, due)| days.place == due.place);
        self.page_count_allows_for_extension.unwrap_or(is_one_row)
    }

    /// Returns the hand-in time that a marker gave, or else the time from the download.
    pub(super) fn handed_in(&self, in_download: HandedIn) -> HandedIn {
        self.arrival
            .as_ref()
            .map_or(in_download, |arrival| HandedIn::At(arrival.value))
    }
}

/// Stores `value` in `slot`. If the slot contained a different value, returns the place that the
/// old value came from.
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
