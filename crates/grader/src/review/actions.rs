//! Carries out the forms that the marking page posts. `act` looks at the form's action name, and
//! calls the code for that action. The two slow actions, exporting and regrading a copy, are in
//! `routes.rs` instead.

use anyhow::{Context, bail, ensure};

use super::decisions;
use super::form::{ActionReply, PostedForm};
use super::recording::{self, Preview};
use super::session::{MarkingSession, ViewSettings};
use super::{queue, rubric_actions, undo};
use crate::marks::Decision;
use crate::results::sentences;

pub fn act(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let page = form.get("page").unwrap_or_default();
    let index =
        |session: &MarkingSession| form.get("key").map(|key| session.index_of(key)).transpose();
    match form.action.as_str() {
        "view" => view(session, form),
        "keep-open" => {
            // Ignore a failure to save the claim, so that the page still works when the disk is
            // full.
            let _ = session.claim(page, index(session)?);
            Ok(ActionReply::default())
        }
        "next" => {
            let index = index(session)?;
            let id = index.map(|index| session.all()[index].id.clone());
            session
                .skipped
                .retain(|skipped| Some(skipped) != id.as_ref());
            session.skipped.extend(id);
            queue::claim_next(session, page, index)
        }
        "undo" => undo::undo(session, form),
        "redo" => undo::redo(session, form),
        "item" => rubric_actions::save(session, form),
        "delete-item" => rubric_actions::delete(session, form),
        "item-up" | "item-down" => rubric_actions::reorder(session, form),
        "accept" => {
            let saved = decide(session, form)?;
            let next = queue::claim_next(session, page, None)
                .unwrap_or_else(|error| ActionReply::with_message(format!("{error:#}.")));
            Ok(ActionReply {
                message: format!("{} {}", saved.message, next.message),
                ..next
            })
        }
        _ => decide(session, form),
    }
}

/// Makes the form's decisions for every submission listed in its `on` field, and saves them as one
/// action.
fn decide(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let (indices, mut changes) = (session.indices_if_unchanged(form.all("on"))?, Vec::new());
    for &index in &indices {
        let decisions = decisions::of(session, form, index)?.into_iter();
        changes.extend(decisions.map(|decision| session.change(index, decision)));
    }
    ensure!(!indices.is_empty(), "Tick at least one submission");
    let last = &changes
        .last()
        .context("That reason for review has already been closed, or no longer applies")?
        .decision;
    let (accepts, did) = (*last == Decision::Accept, session.marking()?.describe(last));
    let preview = recording::preview(session, recording::entry(session, changes)?)?;
    // Accepting repeats any disputed decisions in order to resolve them, so it must not be rejected
    // for having no effect.
    match accepts {
        true => ensure_final(session, &preview)?,
        false => preview.ensure_effective(session)?,
    }
    recording::commit_new(session, preview)?;
    if form.action == "take" {
        session
            .graded_copies
            .remove(&session.all()[indices[0]].id.clone());
    }
    Ok(ActionReply::with_message(format!(
        "Saved for {}: {did}.",
        session.name_or_count(&indices)
    )))
}

/// Fails if a submission that is being accepted has a rubric item that markers disagree about. That
/// item belongs to the whole class, so accepting one submission cannot resolve the disagreement.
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
                "{} cannot be accepted yet. {} On the Rubric screen, first save or delete the \
                 rubric item that the markers disagree about",
                session.name(outcome.index),
                sentences(&doubts)
            );
        }
    }
    Ok(())
}

fn view(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let [part, parts] =
        ["part", "parts"].map(|name| form.get(name).map_or(Some(1), |text| text.parse().ok()));
    let share = part
        .zip(parts)
        .filter(|(part, parts)| (1..=*parts).contains(part));
    let (part, parts) = share
        .context("Type your part and the number of parts as whole numbers, such as part 2 of 3")?;
    session.view = ViewSettings {
        hides_names: form.get("hide").is_some(),
        section: form.get("section").map(String::from),
        part,
        parts,
    };
    Ok(ActionReply::default())
}
