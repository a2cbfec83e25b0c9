//! Carries out undo and redo on the marking page. Each one adds a new entry to the ledger, so
//! nothing is ever deleted.
//!
//! The buttons at the top of the page step through this session's own actions, and reverse each
//! action for all of its submissions. A button in a submission's History works on any marker's
//! action, and changes only that submission.

use anyhow::{Context, bail, ensure};

use super::form::{ActionReply, PostedForm};
use super::recording::{self, Preview};
use super::session::MarkingSession;
use crate::marks::{Ledger, LedgerEntry, WHOLE_CLASS};

pub fn undo(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    if let Some(id) = form.get("entry") {
        let only = submission_in(session, form)?;
        return reverse(session, form, "Undo", id, Some(only), recording::commit_new);
    }
    let last = session.undoable.last().cloned();
    let last = last.context(
        "There is nothing to undo since you started `grader review`. To undo an older action, \
         use the submission's History",
    )?;
    reverse(session, form, "Undo", &last, None, |session, preview| {
        let undo = recording::commit(session, preview)?;
        session.undoable.pop();
        session.redoable.push(undo);
        Ok(())
    })
}

pub fn redo(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    if let Some(id) = form.get("entry") {
        let (only, ledger) = (submission_in(session, form)?, session.ledger());
        let undo = ledger
            .entry(id)
            .and_then(|entry| ledger.undo_of(entry, &only));
        let undo = undo
            .context("That action has not been undone, so it cannot be redone")?
            .id
            .clone();
        return reverse(
            session,
            form,
            "Redo",
            &undo,
            Some(only),
            recording::commit_new,
        );
    }
    let last = session
        .redoable
        .last()
        .cloned()
        .context("There is nothing to redo")?;
    reverse(session, form, "Redo", &last, None, |session, preview| {
        let undone = session
            .ledger()
            .entry(&last)
            .and_then(|undo| undo.undoes.clone());
        recording::commit(session, preview)?;
        session.redoable.pop();
        session.undoable.extend(undone);
        Ok(())
    })
}

/// Returns the id of the submission whose History contains the button that was pressed.
fn submission_in(session: &MarkingSession, form: &PostedForm) -> anyhow::Result<String> {
    let indices = session.indices_if_unchanged(form.all("on"))?;
    let index = indices
        .first()
        .context("Open the submission, and use the button in its History")?;
    Ok(session.all()[*index].id.clone())
}

/// Undoes the entry with this `id`. For a redo, that entry is itself an undo. `verb` is "Undo" or
/// "Redo", `only` limits the change to one submission, and `save` commits the new entry.
fn reverse(
    session: &mut MarkingSession,
    form: &PostedForm,
    verb: &str,
    id: &str,
    only: Option<String>,
    save: impl FnOnce(&mut MarkingSession, Preview) -> anyhow::Result<()>,
) -> anyhow::Result<ActionReply> {
    let entry = LedgerEntry {
        undoes: Some(id.into()),
        only,
        ..recording::entry(session, Vec::new())?
    };
    let did = what_is_reversed(session, &entry)?;
    let preview = recording::preview(session, entry)?;
    ensure_no_new_dispute(session, &preview)?;
    let indices = preview.indices();
    if let Some(question) = form.question_about(&format!("{did}. {verb}ing that"), indices.len()) {
        return Ok(question);
    }
    let is_about_an_item = session
        .ledger()
        .changes_reached_by(&preview.entry)
        .iter()
        .all(|change| change.submission == WHOLE_CLASS || change.decision.seen_score().is_some());
    save(session, preview)?;
    let name_or_count = match indices.is_empty() {
        true => String::new(),
        false => format!(" for {}", session.name_or_count(&indices)),
    };
    Ok(ActionReply {
        go: match indices[..] {
            [index] if !is_about_an_item => Some(session.query_of(index)),
            _ => None,
        },
        ..ActionReply::with_message(format!("{verb}ne{name_or_count}: {did}."))
    })
}

/// Describes the action that `entry` undoes or redoes, as in "Ann accepted the mark". Fails if the
/// action cannot be reversed, for example because a later action has replaced it.
fn what_is_reversed(session: &MarkingSession, entry: &LedgerEntry) -> anyhow::Result<String> {
    let ledger = session.ledger();
    let undone = |entry: &LedgerEntry| ledger.entry(entry.undoes.as_ref()?);
    let target = undone(entry).context("That action is not in the saved marking decisions")?;
    let mut changes = ledger.changes_reached_by(entry);
    changes.retain(|change| change.decision.seen_score().is_none());
    let last = changes
        .last()
        .context("That action was not about this submission")?;
    for change in &changes {
        if let Some(later) = ledger.replacement_of(target, &change.submission) {
            bail!(
                "{} has made a later change to the same thing. Undo the later change first, in \
                 the submission's History",
                later.by
            );
        }
    }
    if let Some(only) = &entry.only {
        ensure!(
            ledger.undo_of(target, only).is_none(),
            "That action has already been undone"
        );
    }
    let mut original = target;
    while let Some(earlier) = undone(original).filter(|earlier| earlier.id != target.id) {
        original = earlier;
    }
    Ok(format!(
        "{} {}",
        original.by,
        session.marking()?.describe(&last.decision)
    ))
}

/// Fails if a redo would bring back a decision that conflicts with one that was made in the
/// meantime.
fn ensure_no_new_dispute(session: &mut MarkingSession, preview: &Preview) -> anyhow::Result<()> {
    let target = preview
        .entry
        .undoes
        .as_ref()
        .and_then(|id| session.ledger().entry(id));
    if target.is_none_or(|target| target.undoes.is_none()) {
        return Ok(());
    }
    let ids = preview
        .outcomes
        .iter()
        .map(|outcome| &*outcome.graded.id)
        .chain([WHOLE_CLASS]);
    let disputes = |ledger: &Ledger| {
        let slots = ids.clone().flat_map(|id| ledger.standing(id));
        slots.filter(|slot| slot.conflicting().is_some()).count()
    };
    let before = disputes(session.ledger());
    ensure!(
        session.journal.ledger.with_entry(&preview.entry, disputes) <= before,
        "That action cannot be redone, because a marker has since set a different value"
    );
    Ok(())
}
