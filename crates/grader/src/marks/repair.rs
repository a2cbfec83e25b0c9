//! The mark for a program that is a slip or two from right.

use super::sum::{Sum, round};
use crate::assignment::Assignment;
use crate::results::{Examination, GroupScore};
use crate::text::points;

/// Raises what the cases earned to a share of what the repaired program earns. That passes them all,
/// so only its requirements can cost it anything.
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
    let own: f64 = automatic.clone().filter_map(|group| group.score).sum();
    let repaired: f64 = automatic
        .filter_map(|group| {
            if group.requirement {
                group.score
            } else {
                Some(group.max_score)
            }
        })
        .sum();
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
        sum.step(format!("With {slips} mended it would earn {repaired}, and {percent}% of that is {raised_to}"), raised - own);
    }
}
