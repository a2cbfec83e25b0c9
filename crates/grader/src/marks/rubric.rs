//! The rubric as it stands: the assignment's own items, and then what markers have done to them.

use super::decision::Decision;
use super::ledger::{Ledger, SlotDecisions, WHOLE_CLASS};
use crate::assignment::{Assignment, RubricItem};

/// The id of one of the assignment's own items is this and then its title.
const FROM_THE_ASSIGNMENT: &str = "assignment:";

pub struct RubricLine<'a> {
    pub id: String,
    pub item: &'a RubricItem,
    /// Is `None` for one of the assignment's items that no marker has changed.
    pub standing: Option<SlotDecisions<'a>>,
}

/// The title of an item that came from the assignment, if this is the id of one.
pub fn title_in_the_assignment(id: &str) -> Option<&str> {
    id.strip_prefix(FROM_THE_ASSIGNMENT)
}

/// The items that have not been deleted, in the markers' order.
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

/// An instructor who keeps the page's items in the assignment, and then regrades, would see each twice.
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

/// The last title that an item had, even if it has since been deleted or undone.
pub fn last_title<'a>(ledger: &'a Ledger, id: &'a str) -> Option<&'a str> {
    let mut acts = ledger.history(WHOLE_CLASS).rev();
    let on_the_page = acts.find_map(|act| match &act.change.decision {
        Decision::Item { item, value } if item == id => Some(value.as_ref()?.title.as_str()),
        _ => None,
    });
    on_the_page.or(title_in_the_assignment(id))
}
