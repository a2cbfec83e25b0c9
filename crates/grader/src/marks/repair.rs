//! The mark for a program that is a slip or two from right.

use super::requirements::points_for;
use super::sum::{Sum, round};
use crate::assignment::{Assignment, GroupKind};
use crate::results::{Examination, GroupScore};
use crate::text::points;

/// Raises what the cases earned to a share of what the repaired program earns. That passes them
/// all, so only its requirements can cost it anything.
pub(super) fn credit(
    assignment: &Assignment,
    examination: &Examination,
    groups: &[GroupScore],
    sum: &mut Sum,
) {
    let (Some(repairs), Some(repair)) = (assignment.repair, &examination.repair) else {
        return;
    };
    let automatic = groups.iter().filter(|group| !group.manual);
    let own: f64 = automatic.filter_map(|group| group.score).sum();
    // Its penalties are not capped at the little that the broken program earned.
    let repaired = assignment.groups.iter().map(|group| match group.kind {
        GroupKind::Manual => 0.0,
        GroupKind::Requirement { penalty } => points_for(group, penalty, examination),
        _ => group.points,
    });
    let repaired: f64 = repaired.sum();
    let share = repairs.share_for(repair.edits.len());
    let raised = round(share * repaired);
    if raised > own {
        let slips = if repair.edits.len() == 1 {
            "one slip"
        } else {
            "two slips"
        };
        let (percent, repaired, raised_to) =
            (points(share * 100.0), points(repaired), points(raised));
        let reason = format!(
            "With {slips} mended it would earn {repaired}, and {percent}% of that is {raised_to}"
        );
        sum.step(reason, raised - own);
    }
}
