//! Updates a submission's doubts to reflect the markers' decisions, after `finality` has listed the
//! grader's own doubts. It removes the doubts that a marker has settled or made irrelevant. It also
//! adds doubts about the marking itself, such as a mark that is still missing.

use super::adjustment::Adjustment;
use super::credit::Credit;
use crate::results::{Doubt, DoubtTopic, GroupScore};

/// If a marker gave a mark for the whole work or used the mark of an edited copy, removes every
/// doubt except those about lateness. An edited copy also adds the doubts that it would have raised
/// if the student had handed it in.
pub(super) fn after_marks_for_the_work(doubts: &mut Vec<Doubt>, adjustment: &Adjustment) {
    if adjustment.replaces_the_groups() {
        doubts.retain(|doubt| doubt.topic() == DoubtTopic::Lateness);
    }
    if let (Some(edited), None) = (&adjustment.edited, &adjustment.before_lateness) {
        doubts.extend(edited.doubts.iter().cloned());
    }
}

/// Removes the doubts that a marker has settled, and adds the doubts about the marking itself.
/// Setting `reviewed` does not remove the doubt about a missing mark. `has_mark` is whether the
/// work has a score without counting a marker's final score.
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
