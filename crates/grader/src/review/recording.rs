//! Saves a marker's action in two stages. `preview` works out the scores that the action would
//! give, so that the caller can reject the action or ask for confirmation. `commit` then adds the
//! action to the ledger, together with those scores.
//!
//! The saved scores record what the marker saw. If a score later differs from them, the submission
//! needs review (see `marks/seen_scores.rs`).

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{bail, ensure};
use jiff::Timestamp;

use super::request_guard::random_hex;
use super::session::MarkingSession;
use crate::marks::{
    AuthoredChange, Change, Decision, Ledger, LedgerEntry, Marking, SeenScore, WHOLE_CLASS,
    reason_for_no_effect,
};
use crate::results::{Doubt, Graded};

/// An action that is not saved yet, with the results that it would give.
pub struct Preview {
    pub entry: LedgerEntry,
    /// The new result of each submission that the action affects.
    pub outcomes: Vec<PreviewedResult>,
}

pub struct PreviewedResult {
    pub index: usize,
    pub graded: Graded,
    /// The reason why one of the action's decisions cannot change this score, if that is so.
    no_effect: Option<String>,
}

impl Preview {
    pub fn indices(&self) -> Vec<usize> {
        self.outcomes.iter().map(|outcome| outcome.index).collect()
    }

    /// Fails, with the reason, if one of the decisions would have no effect on its score.
    pub fn ensure_effective(&self, session: &MarkingSession) -> anyhow::Result<()> {
        for outcome in &self.outcomes {
            if let Some(reason) = &outcome.no_effect {
                let name = session.name(outcome.index);
                bail!("That action would not change the score for {name}, because {reason}");
            }
        }
        Ok(())
    }
}

pub fn entry(session: &MarkingSession, changes: Vec<Change>) -> anyhow::Result<LedgerEntry> {
    Ok(LedgerEntry {
        id: random_hex(8)?,
        at: Timestamp::now(),
        by: session.marker.clone(),
        changes,
        undoes: None,
        only: None,
    })
}

pub fn preview(session: &mut MarkingSession, entry: LedgerEntry) -> anyhow::Result<Preview> {
    let snapshot = Arc::clone(session.snapshot()?);
    let ids = submissions_reached(session.ledger(), &entry);
    let indices = BTreeSet::from_iter(ids.into_iter().filter_map(|id| session.index_of_id(id)));
    let outcomes = session.journal.ledger.with_entry(&entry, |ledger| {
        let marking = Marking::new(&snapshot.assignment, ledger);
        let outcomes = indices.into_iter().map(|index| {
            let work = &snapshot.record.works[index];
            let (graded, adjustment) = (work.graded(&marking), work.adjustment(&marking));
            let mut own = ledger
                .history(&graded.id)
                .filter(|act| act.entry.id == entry.id);
            let no_effect = own.find_map(|act| {
                let decision = &act.change.decision;
                reason_for_no_effect(&snapshot.assignment, &graded, &adjustment, decision)
            });
            drop(own);
            PreviewedResult {
                index,
                graded,
                no_effect,
            }
        });
        outcomes.collect()
    });
    Ok(Preview { entry, outcomes })
}

/// Returns the ids of the submissions that `entry` affects: those that it has decisions about, and
/// those that have a rubric item that it changes.
fn submissions_reached<'a>(ledger: &'a Ledger, entry: &'a LedgerEntry) -> BTreeSet<&'a str> {
    let (mut ids, mut items) = (BTreeSet::new(), Vec::new());
    for change in ledger.changes_reached_by(entry) {
        match &change.decision {
            Decision::Item { item, .. } => items.push(item.as_str()),
            _ => _ = ids.insert(change.submission.as_str()),
        }
    }
    if !items.is_empty() {
        let has_one = |id: &&str| {
            ledger
                .applied_items(id)
                .iter()
                .any(|item| items.contains(item))
        };
        ids.extend(ledger.submissions().filter(has_one));
    }
    ids.remove(WHOLE_CLASS);
    ids
}

/// Saves the action, updates the scores, and returns the action's id. The action is written to disk
/// before anything in memory changes.
pub fn commit(session: &mut MarkingSession, preview: Preview) -> anyhow::Result<String> {
    ensure!(
        !session.is_closed,
        "`grader review` is stopping, so this action was not saved"
    );
    let (indices, mut entry) = (preview.indices(), preview.entry);
    let outcomes = preview.outcomes.iter();
    let seen = outcomes.map(|outcome| score_seen(session, outcome, &entry));
    let seen: Vec<Option<Change>> = seen.collect::<Result<_, _>>()?;
    entry.changes.extend(seen.into_iter().flatten());
    let id = entry.id.clone();
    session.journal.append(entry)?;
    session.score_again(indices);
    Ok(id)
}

/// Saves a new action with [`commit`], adds it to the undo stack, and clears the redo stack.
pub fn commit_new(session: &mut MarkingSession, preview: Preview) -> anyhow::Result<()> {
    let id = commit(session, preview)?;
    session.undoable.push(id);
    session.redoable.clear();
    Ok(())
}

/// Returns the change that records the score that the marker sees after this action. Returns `None`
/// if the action is not an acceptance, leaves the score as it was, and either settles no doubt or
/// is an undo.
///
/// Accepting replaces every score that was seen before. Any other action replaces only the seen
/// scores that were correct until this action, and never a score that another marker accepted.
/// Scores that were seen for an older version of the files are always replaced.
fn score_seen(
    session: &MarkingSession,
    PreviewedResult { index, graded, .. }: &PreviewedResult,
    entry: &LedgerEntry,
) -> anyhow::Result<Option<Change>> {
    let is_an_acceptance = |entry: &LedgerEntry| {
        let mut changes = entry.changes.iter();
        changes.any(|change| change.decision == Decision::Accept)
    };
    let (accepts, is_an_undo) = (is_an_acceptance(entry), entry.undoes.is_some());
    let (assignment, ledger) = (&session.snapshot()?.assignment, session.ledger());
    let (before, version) = (&session.all()[*index], session.version(*index));
    let settles =
        before.examination.doubts.iter().any(|doubt| {
            !graded.examination.doubts.contains(doubt) && !is_about_a_seen_score(doubt)
        });
    if !accepts && graded.score == before.score && (is_an_undo || !settles) {
        return Ok(None);
    }
    let mut seen = SeenScore::new(graded.score, assignment, accepts);
    let standing = ledger.standing_in(&graded.id, &Decision::Saw(seen.clone()).slot());
    let mut replaced: Vec<AuthoredChange> = Vec::new();
    for act in standing {
        let Some(earlier) = act.change.decision.seen_score() else {
            continue;
        };
        let is_anothers = earlier.accepted && act.entry.by != session.marker;
        // When an acceptance is undone, the seen scores that it replaced must count again.
        let is_taken_back =
            entry.undoes.as_ref() == Some(&act.entry.id) && is_an_acceptance(act.entry);
        if accepts || act.change.version != version {
            replaced.push(act);
        } else if !is_anothers && !is_taken_back && earlier.is_still(before.score, assignment) {
            seen.accepted |= earlier.accepted;
            replaced.push(act);
        }
    }
    // Also replace the seen scores that are undone, so that a later redo cannot bring back a score
    // that is older than this one.
    let history = ledger.history(&graded.id);
    replaced.extend(history.filter(|&act| {
        !is_an_undo && act.change.decision.seen_score().is_some() && ledger.is_undone(act)
    }));
    Ok(Some(Change {
        submission: graded.id.clone(),
        version: version.into(),
        decision: Decision::Saw(seen),
        replaces: replaced.iter().map(|act| act.entry.id.clone()).collect(),
    }))
}

fn is_about_a_seen_score(doubt: &Doubt) -> bool {
    matches!(
        doubt,
        Doubt::ScoreChanged { .. } | Doubt::MarkersDisagree { .. }
    )
}
