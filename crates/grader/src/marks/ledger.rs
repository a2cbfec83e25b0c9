//! The *ledger* is the log of every action on the marking page. This file works out which of the
//! logged decisions *stand*, which means that they have been neither replaced nor undone. A *slot*
//! is the thing that a decision decides, such as one student's mark for style.
//!
//! An entry is never changed. It lists the entries that it replaces, so ledgers from different
//! laptops can be merged in any order. If two markers fill the same slot without seeing each
//! other's decision, both decisions stand until a person chooses. An undo is an entry too, and a
//! redo is an undo of that undo.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::decision::Decision;

/// The submission id under which changes to the rubric are stored. No real submission has this id.
pub const WHOLE_CLASS: &str = "";

/// The limit on following undos of undos. The marking page makes chains of at most four, but a
/// damaged file could contain a cycle.
const LONGEST_CHAIN_OF_UNDOS: usize = 8;

/// One action of one marker, which may change several submissions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LedgerEntry {
    pub id: String,
    pub at: Timestamp,
    pub by: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// The id of the entry that this one undoes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    /// The id of the only submission that the undo applies to, or `None` to undo the whole entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub submission: String,
    /// The version of the student's files that the marker saw.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    #[serde(flatten)]
    pub decision: Decision,
    /// The ids of the entries whose decisions in the same slot this one replaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

/// A change, with the entry that says who made it and when.
#[derive(Clone, Copy)]
pub struct AuthoredChange<'a> {
    pub entry: &'a LedgerEntry,
    pub change: &'a Change,
}

/// The decisions that stand in one slot: those that have been neither replaced nor undone.
pub struct SlotDecisions<'a> {
    /// The most recent decision, which is the one that the score uses.
    pub latest: AuthoredChange<'a>,
    /// The earlier decisions that `latest` did not replace, because its marker had not seen them.
    pub others: Vec<AuthoredChange<'a>>,
}

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<String, LedgerEntry>,
    /// For each entry's id, the ids of the entries that undo it.
    undos: HashMap<String, BTreeSet<String>>,
    /// An index from each submission's id to its changes, sorted by time. Each change is given as
    /// its entry's time, its entry's id, and its index in the entry's `changes`.
    about: HashMap<String, BTreeSet<(Timestamp, String, usize)>>,
}

impl Ledger {
    /// Adds an entry. An entry whose id is already present, for example from a second copy of a
    /// file, is ignored.
    pub fn add(&mut self, entry: LedgerEntry) {
        if self.entries.contains_key(&entry.id) {
            return;
        }
        for (place, change) in entry.changes.iter().enumerate() {
            let acts = self.about.entry(change.submission.clone()).or_default();
            acts.insert((entry.at, entry.id.clone(), place));
        }
        if let Some(undone) = entry.undoes.clone() {
            self.undos
                .entry(undone)
                .or_default()
                .insert(entry.id.clone());
        }
        self.entries.insert(entry.id.clone(), entry);
    }

    /// Adds `entry` temporarily, calls `look` with the ledger, and then removes the entry again.
    pub fn with_entry<T>(&mut self, entry: &LedgerEntry, look: impl FnOnce(&Self) -> T) -> T {
        /// Removes the entry even if `look` panics.
        struct RemoveOnDrop<'a>(&'a mut Ledger, &'a LedgerEntry);
        impl Drop for RemoveOnDrop<'_> {
            fn drop(&mut self) {
                self.0.remove(self.1);
            }
        }
        self.add(entry.clone());
        look(RemoveOnDrop(self, entry).0)
    }

    fn remove(&mut self, entry: &LedgerEntry) {
        for (place, change) in entry.changes.iter().enumerate() {
            if let Some(acts) = self.about.get_mut(&change.submission) {
                acts.remove(&(entry.at, entry.id.clone(), place));
            }
        }
        if let Some(undos) = entry.undoes.as_ref().and_then(|id| self.undos.get_mut(id)) {
            undos.remove(&entry.id);
        }
        self.entries.remove(&entry.id);
    }

    pub fn entry(&self, id: &str) -> Option<&LedgerEntry> {
        self.entries.get(id)
    }

    pub fn entries(&self) -> impl Iterator<Item = &LedgerEntry> {
        self.entries.values()
    }

    /// Returns the entry that undoes `entry` for this submission. Returns `None` if there is no
    /// such undo, or if the undo has itself been undone.
    pub fn undo_of(&self, entry: &LedgerEntry, submission: &str) -> Option<&LedgerEntry> {
        self.undo_within(LONGEST_CHAIN_OF_UNDOS, entry, submission)
    }

    fn undo_within(
        &self,
        length: usize,
        entry: &LedgerEntry,
        submission: &str,
    ) -> Option<&LedgerEntry> {
        let shorter = length.checked_sub(1)?;
        let mut undos = self
            .undos
            .get(&entry.id)?
            .iter()
            .filter_map(|id| self.entry(id));
        undos.find(|undo| {
            undo.only.as_ref().is_none_or(|only| only == submission)
                && self.undo_within(shorter, undo, submission).is_none()
        })
    }

    /// Returns the changes that `entry` makes, undoes or redoes. The changes of the original action
    /// come last.
    pub fn changes_reached_by<'a>(&'a self, entry: &'a LedgerEntry) -> Vec<&'a Change> {
        let chain = std::iter::successors(Some(entry), |entry| self.entry(entry.undoes.as_ref()?));
        let (mut changes, mut only) = (Vec::new(), None);
        for entry in chain.take(LONGEST_CHAIN_OF_UNDOS) {
            only = only.or(entry.only.as_ref());
            let own = entry.changes.iter();
            changes.extend(own.filter(|change| only.is_none_or(|id| *id == change.submission)));
        }
        changes
    }

    /// Returns the ids of the submissions that have at least one change.
    pub fn submissions(&self) -> impl Iterator<Item = &str> {
        let marked = self.about.iter().filter(|(_, acts)| !acts.is_empty());
        marked
            .map(|(id, _)| id.as_str())
            .filter(|id| *id != WHOLE_CLASS)
    }

    /// Returns every change to a submission, including undone changes, with the earliest first.
    pub fn history(&self, submission: &str) -> impl DoubleEndedIterator<Item = AuthoredChange<'_>> {
        let acts = self.about.get(submission).into_iter().flatten();
        acts.filter_map(|(_, id, place)| {
            let entry = self.entry(id)?;
            Some(AuthoredChange {
                entry,
                change: entry.changes.get(*place)?,
            })
        })
    }

    pub fn is_undone(&self, act: AuthoredChange) -> bool {
        self.undo_of(act.entry, &act.change.submission).is_some()
    }

    /// Returns the decisions that stand in each of a submission's slots, in the order in which the
    /// slots were first filled.
    pub fn standing(&self, submission: &str) -> Vec<SlotDecisions<'_>> {
        let mut slots: Vec<(String, Vec<AuthoredChange>)> = Vec::new();
        for act in self.history(submission) {
            let slot = act.change.decision.slot();
            match slots.iter_mut().find(|(known, _)| *known == slot) {
                Some((_, acts)) => acts.push(act),
                None => slots.push((slot, vec![act])),
            }
        }
        let slots = slots.into_iter();
        slots
            .filter_map(|(_, acts)| self.standing_among(acts))
            .collect()
    }

    /// Given all the changes in one slot, returns those that are neither undone nor replaced, or
    /// `None` if none is left. Markers' clocks may differ, so time only orders the changes that did
    /// not replace each other. If C replaced B and B replaced A, then A stays replaced even when B
    /// is undone.
    fn standing_among<'a>(&self, mut acts: Vec<AuthoredChange<'a>>) -> Option<SlotDecisions<'a>> {
        let by_id: HashMap<&String, AuthoredChange> =
            acts.iter().map(|&act| (&act.entry.id, act)).collect();
        acts.retain(|&act| !self.is_undone(act));
        let (mut replaced, mut replacing) = (HashSet::new(), acts.clone());
        while let Some(act) = replacing.pop() {
            let new = act.change.replaces.iter().filter(|id| replaced.insert(*id));
            replacing.extend(new.filter_map(|id| by_id.get(id)));
        }
        acts.retain(|act| !replaced.contains(&act.entry.id));
        Some(SlotDecisions {
            latest: acts.pop()?,
            others: acts,
        })
    }

    /// Returns every decision that stands in one slot of a submission.
    pub fn standing_in(&self, submission: &str, slot: &str) -> Vec<AuthoredChange<'_>> {
        let acts = self.history(submission);
        let in_the_slot = acts.filter(|act| act.change.decision.slot() == slot);
        let standing = self.standing_among(in_the_slot.collect());
        standing.iter().flat_map(SlotDecisions::all).collect()
    }

    /// Creates a change that replaces every decision that stands in the slot of `decision`.
    pub fn change(&self, submission: &str, version: &str, decision: Decision) -> Change {
        let earlier = self.standing_in(submission, &decision.slot());
        Change {
            submission: submission.into(),
            version: version.into(),
            replaces: earlier.iter().map(|act| act.entry.id.clone()).collect(),
            decision,
        }
    }

    /// Returns a later entry that has replaced one of `entry`'s decisions about this submission and
    /// has not been undone. Replacing only a seen score does not count.
    pub fn replacement_of(&self, entry: &LedgerEntry, submission: &str) -> Option<&LedgerEntry> {
        let mut acts = self.history(submission);
        let later = acts.find(|&act| {
            act.change.replaces.contains(&entry.id)
                && act.change.decision.seen_score().is_none()
                && !self.is_undone(act)
        });
        later.map(|act| act.entry)
    }

    /// Returns the ids of the rubric items that are applied to a submission.
    pub fn applied_items(&self, submission: &str) -> Vec<&str> {
        let slots = self.standing(submission).into_iter();
        let items = slots.filter_map(|slot| match &slot.latest.change.decision {
            Decision::Apply { item, value: true } => Some(item.as_str()),
            _ => None,
        });
        items.collect()
    }
}

impl<'a> SlotDecisions<'a> {
    pub fn all(&self) -> impl Iterator<Item = AuthoredChange<'a>> {
        self.others.iter().copied().chain([self.latest])
    }

    /// Returns another marker's decision about the same thing that has not been replaced and
    /// differs from the latest decision, or `None` if the markers agree. A record of the score that
    /// a marker saw never counts as a conflict here, because `seen_scores.rs` checks those records.
    pub fn conflicting(&self) -> Option<AuthoredChange<'a>> {
        let latest = &self.latest.change.decision;
        let mut others = self.others.iter().copied();
        others.find(|other| other.change.decision != *latest && latest.seen_score().is_none())
    }
}
