//! Which reasons for review are left after the markers' decisions, and which those decisions add.

use super::adjustment::Adjustment;
use super::credit::Credit;
use crate::results::{Doubt, GroupScore, Topic};

/// A mark for the whole work answers every doubt except those about lateness. An edited copy does
/// too, but brings the doubts that it would have raised if it had been handed in.
pub(super) fn after_marks_for_the_work(doubts: &mut Vec<Doubt>, adjustment: &Adjustment) {
    if adjustment.replaces_the_groups() {
        doubts.retain(|doubt| doubt.topic() == Topic::Lateness);
    }
    if let (Some(edited), None) = (&adjustment.edited, &adjustment.before_lateness) {
        doubts.extend(edited.doubts.iter().cloned());
    }
}

/// Drops the doubts that a marker has answered, and adds those about the marking itself. Saying
/// "reviewed" cannot stand in for a missing mark. `has_mark` is whether the work has a mark before
/// any final score.
pub(super) fn settle(
    doubts: &mut Vec<Doubt>,
    groups: &[GroupScore],
    credit: Option<&Credit>,
    has_mark: bool,
    adjustment: &Adjustment,
) {
    let has_final_score = adjustment.final_score.is_some();
    let reviewed = adjustment.reviewed.as_ref();
    if has_final_score || (has_mark && reviewed.is_some_and(|reviewed| reviewed.value)) {
        doubts.clear();
    }
    if !has_final_score && adjustment.before_lateness.is_none() {
        let manual = groups.iter().filter(|group| group.manual);
        let unmarked = manual.filter(|group| !adjustment.marks.contains_key(&group.name));
        doubts.extend(unmarked.map(|group| Doubt::WaitsForMark {
            group: group.title.clone(),
        }));
    }
    if let Some(credit) = credit.filter(|_| !has_final_score && !adjustment.replaces_the_groups()) {
        for (group, mark) in &adjustment.marks {
            if let Some(reason) = credit.reason_for_no_effect(group, adjustment) {
                let place = mark.place.clone();
                doubts.push(Doubt::MarkHasNoEffect { place, reason });
            }
        }
    }
    if let Some(reviewed) = reviewed.filter(|reviewed| !reviewed.value) {
        let place = reviewed.place.clone();
        doubts.push(Doubt::HeldByMarker { place });
    }
    let outdated = adjustment.outdated.iter().cloned();
    doubts.extend(outdated.map(|place| Doubt::FilesChanged { place }));
    doubts.extend(adjustment.marking_doubts.iter().cloned());
    if has_mark || has_final_score {
        let settled = &adjustment.settled;
        doubts.retain(|doubt| {
            let mut each = settled.iter();
            !each.any(|(kind, subject)| doubt.is_settled_with(kind, subject.as_deref()))
        });
    }
}
