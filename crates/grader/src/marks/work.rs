//! Works out the mark for the whole work, which is the score before any late penalty. It starts
//! from the sum of the groups. It then applies the markers' marks, any partial credit and the
//! rubric, and records each change as a step.

use super::adjustment::Adjustment;
use super::credit::Credit;
use super::decision::EditedCopy;
use super::groups::AutomaticScore;
use super::search;
use super::sum::Sum;
use crate::results::GroupScore;
use crate::text::points;

/// Returns the mark for the whole work, before rubric items. A marker's mark for the whole work
/// replaces everything else. Failing that, the mark of an edited copy replaces the automatically
/// marked groups. Otherwise the markers' marks for groups are applied, and then the partial credit.
/// `is_forfeited` means that the program did not search, and so loses the points of its test cases.
pub(super) fn mark(
    groups: &[GroupScore],
    credit: Option<&Credit>,
    is_forfeited: bool,
    adjustment: &Adjustment,
) -> Sum {
    let mut sum = Sum::of(groups);
    if let Some(mark) = &adjustment.before_lateness {
        let reason = format!(
            "A marker set the mark for the whole work to {}",
            points(mark.value)
        );
        sum.step(reason, mark.value - sum.total);
    } else if let Some(edited) = &adjustment.edited {
        apply_edited_copy(edited, groups, &mut sum);
    } else {
        add_group_marks(groups, adjustment, &mut sum);
        if is_forfeited {
            search::forfeit(groups, adjustment, &mut sum);
        } else if let Some(credit) = credit {
            credit.add_to(&mut sum, adjustment);
        }
    }
    sum
}

fn apply_edited_copy(edited: &EditedCopy, groups: &[GroupScore], sum: &mut Sum) {
    let files = edited.file_list();
    sum.step(
        format!(
            "After a marker edited {files}, your program earns {}",
            points(edited.score)
        ),
        edited.score - AutomaticScore::of(groups).earned,
    );
    sum.step(
        "Points taken off because the marker had to edit your code",
        -edited.penalty.min(edited.score),
    );
}

/// Adds a step for each automatically marked group that a marker gave a mark. The group's own score
/// is left unchanged, so that the student still sees what the test cases earned.
fn add_group_marks(groups: &[GroupScore], adjustment: &Adjustment, sum: &mut Sum) {
    for group in groups.iter().filter(|group| !group.manual) {
        if let (Some(mark), Some(earned)) = (adjustment.mark_for(group), group.score) {
            let (given, replaced) = (points(mark), points(earned));
            sum.step(
                format!(
                    "A marker gave {given} for \"{}\", instead of the automatic {replaced}",
                    group.title
                ),
                mark - earned,
            );
        }
    }
}

/// Adds one step for the rubric items that apply to the whole work. Items that belong to a group
/// are already in that group's mark, so they are added here only if a mark for the whole work has
/// replaced the groups.
pub(super) fn add_rubric_items(adjustment: &Adjustment, sum: &mut Sum) {
    let change = match adjustment.before_lateness {
        Some(_) => adjustment.items.iter().map(|item| item.points).sum(),
        None => adjustment.points_of_items(None),
    };
    if change != 0.0 {
        sum.step("Points from the marker's rubric", change);
        sum.not_below_zero();
    }
}
