//! What each form of the page does.

use anyhow::{Context, bail, ensure};

use super::decisions;
use super::form::{Done, PostedForm};
use super::recording::{self, Preview};
use super::session::{MarkingSession, View};
use super::{queue, rubric_actions, undo};
use crate::marks::Decision;
use crate::results::sentences;

pub fn act(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let page = form.get("page").unwrap_or_default();
    let place =
        |session: &MarkingSession| form.get("key").map(|key| session.place_of(key)).transpose();
    match form.action.as_str() {
        "view" => view(session, form),
        "keep-open" => {
            // A submission can be read though the disk is full.
            let _ = session.claim(page, place(session)?);
            Ok(Done::default())
        }
        "next" => {
            let place = place(session)?;
            let id = place.map(|place| session.all()[place].id.clone());
            session
                .skipped
                .retain(|skipped| Some(skipped) != id.as_ref());
            session.skipped.extend(id);
            queue::hand_out(session, page, place)
        }
        "undo" => undo::undo(session, form),
        "redo" => undo::redo(session, form),
        "item" => rubric_actions::save(session, form),
        "delete-item" => rubric_actions::delete(session, form),
        "item-up" | "item-down" => rubric_actions::reorder(session, form),
        "accept" => {
            let saved = decide(session, form)?;
            let next = queue::hand_out(session, page, None)
                .unwrap_or_else(|error| Done::saying(format!("{error:#}.")));
            Ok(Done {
                said: format!("{} {}", saved.said, next.said),
                ..next
            })
        }
        _ => decide(session, form),
    }
}

/// Decides about each submission that the form is `on`, as one action.
fn decide(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let (places, mut changes) = (session.places_as_shown(form.all("on"))?, Vec::new());
    for &place in &places {
        let decisions = decisions::of(session, form, place)?.into_iter();
        changes.extend(decisions.map(|decision| session.change(place, decision)));
    }
    ensure!(!places.is_empty(), "Tick at least one submission");
    let last = &changes
        .last()
        .context("There is nothing to settle")?
        .decision;
    let (accepts, did) = (*last == Decision::Accept, session.marking()?.describe(last));
    let preview = recording::preview(session, recording::entry(session, changes)?)?;
    // Accepting repeats the decisions that it chooses between, whatever their effect.
    match accepts {
        true => ensure_final(session, &preview)?,
        false => preview.ensure_effective(session)?,
    }
    recording::commit_new(session, preview)?;
    if form.action == "take" {
        session
            .graded_copies
            .remove(&session.all()[places[0]].id.clone());
    }
    Ok(Done::saying(format!(
        "Saved for {}: {did}.",
        session.whom(&places)
    )))
}

/// An acceptance must leave nothing to review. It cannot choose the points of an item for everyone.
fn ensure_final(session: &MarkingSession, preview: &Preview) -> anyhow::Result<()> {
    let marking = session.marking()?;
    for outcome in &preview.outcomes {
        let applied = session.ledger().applied_items(&outcome.graded.id);
        if applied
            .iter()
            .any(|item| marking.dispute_about(item).is_some())
        {
            let mut doubts = outcome.graded.examination.doubts.clone();
            doubts.retain(|doubt| !doubt.can_be_settled());
            bail!(
                "{} cannot be accepted yet. {} On the Rubric screen, save or delete that item first",
                session.name(outcome.place),
                sentences(&doubts)
            );
        }
    }
    Ok(())
}

fn view(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let [part, parts] =
        ["part", "parts"].map(|name| form.get(name).map_or(Some(1), |text| text.parse().ok()));
    let share = part
        .zip(parts)
        .filter(|(part, parts)| (1..=*parts).contains(part));
    let (part, parts) = share.context("Give two whole numbers, as in part 2 of 3")?;
    session.view = View {
        hides_names: form.get("hide").is_some(),
        section: form.get("section").map(String::from),
        part,
        parts,
    };
    Ok(Done::default())
}
