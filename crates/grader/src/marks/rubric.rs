//! Works out the current rubric: the list of deductions and bonuses that a marker can apply on the
//! marking page. It starts with the items in `assignment.toml`. The ledger then supplies the items
//! that markers have added, changed, deleted or reordered.

use super::decision::Decision;
use super::ledger::{Ledger, SlotDecisions, WHOLE_CLASS};
use crate::assignment::{Assignment, RubricItem};

/// The id of an item from `assignment.toml` is this prefix followed by the item's title.
const FROM_THE_ASSIGNMENT: &str = "assignment:";

pub struct RubricLine<'a> {
    pub id: String,
    pub item: &'a RubricItem,
    /// The decisions that define the item, or `None` for an item from `assignment.toml` that no
    /// marker has changed.
    pub standing: Option<SlotDecisions<'a>>,
}

/// Returns the item's title if `id` is the id of an item from `assignment.toml`.
pub fn title_in_the_assignment(id: &str) -> Option<&str> {
    id.strip_prefix(FROM_THE_ASSIGNMENT)
}

/// Returns the rubric items that have not been deleted, in the order that the markers chose.
pub fn of<'a>(assignment: &'a Assignment, ledger: &'a Ledger) -> Vec<RubricLine<'a>> {
    let mut lines = Vec::from_iter(assignment.rubric.iter().map(|item| RubricLine {
        id: format!("{FROM_THE_ASSIGNMENT}{}", item.title),
        item,
        standing: None,
    }));
    let mut order: &[String] = &[];
    for standing in ledger.standing(WHOLE_CLASS) {
        match &standing.latest.change.decision {
            Decision::Order { items } => order = items,
            Decision::Item { item: id, value } => {
                let earlier = lines.iter().position(|line| line.id == *id);
                let place = earlier.unwrap_or(lines.len());
                let line = value.as_ref().map(|item| RubricLine {
                    id: id.clone(),
                    item,
                    standing: Some(standing),
                });
                lines.splice(place..earlier.map_or(place, |place| place + 1), line);
            }
            _ => {}
        }
    }
    drop_unused_copies(&mut lines, ledger);
    lines.sort_by_key(|line| {
        order
            .iter()
            .position(|id| *id == line.id)
            .unwrap_or(order.len())
    });
    lines
}

/// Removes each item from `assignment.toml` that has never been applied and has the same title as
/// an item made on the marking page. Otherwise an instructor who copies the page's rubric into the
/// assignment, and then regrades, would see every item twice.
fn drop_unused_copies(lines: &mut Vec<RubricLine>, ledger: &Ledger) {
    let made_on_the_page = lines.iter().filter(|line| line.standing.is_some());
    let titles = Vec::from_iter(made_on_the_page.map(|line| &line.item.title));
    lines.retain(|line| {
        let changes = ledger.entries().flat_map(|entry| &entry.changes);
        let mut decisions = changes.map(|change| &change.decision);
        line.standing.is_some()
            || !titles.contains(&&line.item.title)
            || decisions.any(|it| matches!(it, Decision::Apply { item, .. } if *item == line.id))
    });
}

/// Returns the most recent title of the item `id`, even if the item has since been deleted or
/// undone. Returns `None` for an unknown item.
pub fn last_title<'a>(ledger: &'a Ledger, id: &'a str) -> Option<&'a str> {
    let mut acts = ledger.history(WHOLE_CLASS).rev();
    let on_the_page = acts.find_map(|act| match &act.change.decision {
        Decision::Item { item, value } if item == id => Some(value.as_ref()?.title.as_str()),
        _ => None,
    });
    on_the_page.or(title_in_the_assignment(id))
}
