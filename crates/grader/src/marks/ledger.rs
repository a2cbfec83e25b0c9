//! Every action of every marker, and which of their decisions stand.
//!
//! An entry is never changed. It names the entries that it replaces, so ledgers that were written
//! apart can be put together in any order, and two decisions that did not know of each other both
//! stand until a person chooses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::decision::{Decision, Item};

/// What the rubric is filed under. No submission has this id.
pub const WHOLE_CLASS: &str = "";

/// One action, which is done or undone as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub at: Timestamp,
    pub by: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub submission: String,
    /// Of the files that the marker saw.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    #[serde(flatten)]
    pub decision: Decision,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

/// A change, with who made it and when.
#[derive(Clone, Copy)]
pub struct Act<'a> {
    pub entry: &'a Entry,
    pub change: &'a Change,
}

/// What stands in one slot.
pub struct Standing<'a> {
    /// It counts.
    pub latest: Act<'a>,
    /// Those that it did not replace, since they were made elsewhere.
    pub others: Vec<Act<'a>>,
}

#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<String, Entry>,
    /// For each entry that was undone, the one that undid it.
    undone: HashMap<String, String>,
    /// For each submission: its entries' ids, and the places of its changes in them.
    about: HashMap<String, BTreeSet<(Timestamp, String, usize)>>,
}

impl Ledger {
    /// An entry that is here already, as from a second copy of a file, changes nothing.
    pub fn add(&mut self, entry: Entry) {
        for (place, change) in entry.changes.iter().enumerate() {
            let acts = self.about.entry(change.submission.clone()).or_default();
            acts.insert((entry.at, entry.id.clone(), place));
        }
        self.undone.extend(
            entry
                .undoes
                .clone()
                .map(|undone| (undone, entry.id.clone())),
        );
        self.entries.entry(entry.id.clone()).or_insert(entry);
    }

    /// Changes with every entry. There is none while the ledger is empty.
    pub fn digest(&self) -> Option<String> {
        let hash = self
            .entries
            .keys()
            .fold(Sha256::new(), Sha256::chain_update);
        (!self.entries.is_empty()).then(|| hex::encode(hash.finalize()))
    }

    /// Just enough to mark one submission by, for trying out an action on it.
    pub fn extract(&self, submission: &str) -> Self {
        let mut part = Self::default();
        let acts = self.history(submission).chain(self.history(WHOLE_CLASS));
        for act in acts.filter(|act| self.undoing(act.entry).is_none()) {
            part.add(act.entry.clone());
        }
        part
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.get(id)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn undoing(&self, entry: &Entry) -> Option<&Entry> {
        self.entry(self.undone.get(&entry.id)?)
    }

    pub fn submissions(&self) -> impl Iterator<Item = &str> {
        self.about
            .keys()
            .map(String::as_str)
            .filter(|id| *id != WHOLE_CLASS)
    }

    /// The earliest first, undone or not.
    pub fn history(&self, submission: &str) -> impl DoubleEndedIterator<Item = Act<'_>> {
        let acts = self.about.get(submission).into_iter().flatten();
        acts.filter_map(|(_, id, place)| {
            let entry = self.entry(id)?;
            Some(Act {
                entry,
                change: entry.changes.get(*place)?,
            })
        })
    }

    /// Grows with every action and every undo.
    pub fn revision(&self, submission: &str) -> usize {
        self.history(submission)
            .map(|act| 1 + usize::from(self.undoing(act.entry).is_some()))
            .sum()
    }

    /// In the order in which the slots were first filled.
    pub fn standing(&self, submission: &str) -> Vec<Standing<'_>> {
        let mut slots: Vec<(String, Vec<Act>)> = Vec::new();
        for act in self
            .history(submission)
            .filter(|act| self.undoing(act.entry).is_none())
        {
            let slot = act.change.decision.slot();
            match slots.iter_mut().find(|(known, _)| *known == slot) {
                Some((_, acts)) => acts.push(act),
                None => slots.push((slot, vec![act])),
            }
        }
        slots
            .into_iter()
            .filter_map(|(_, acts)| Standing::among(acts))
            .collect()
    }

    /// A change that replaces all that stands in its slot.
    pub fn change(&self, submission: &str, version: &str, decision: Decision) -> Change {
        let (standing, slot) = (self.standing(submission), decision.slot());
        let earlier = standing
            .iter()
            .filter(|one| one.latest.change.decision.slot() == slot);
        Change {
            submission: submission.into(),
            version: version.into(),
            replaces: earlier
                .flat_map(Standing::all)
                .map(|act| act.entry.id.clone())
                .collect(),
            decision,
        }
    }

    /// An entry that has replaced part of this one, and so must be undone first.
    pub fn in_the_way_of_undoing(&self, entry: &Entry) -> Option<&Entry> {
        let acts = entry
            .changes
            .iter()
            .flat_map(|change| self.history(&change.submission));
        let later = acts.filter(|act| act.change.replaces.contains(&entry.id));
        later
            .map(|act| act.entry)
            .find(|later| self.undoing(later).is_none())
    }

    /// Each item's id and what stands for it, the oldest first.
    pub fn rubric(&self) -> Vec<RubricLine<'_>> {
        let standing = self.standing(WHOLE_CLASS).into_iter();
        let lines = standing.filter_map(|standing| match &standing.latest.change.decision {
            Decision::Item { item, value } => Some(RubricLine {
                id: item,
                item: value,
                standing,
            }),
            _ => None,
        });
        lines.collect()
    }
}

pub struct RubricLine<'a> {
    pub id: &'a str,
    pub item: &'a Item,
    pub standing: Standing<'a>,
}

impl<'a> Standing<'a> {
    /// Clocks may differ, so time orders only those that did not replace each other.
    fn among(mut acts: Vec<Act<'a>>) -> Option<Self> {
        let replaced: HashSet<&String> = acts.iter().flat_map(|act| &act.change.replaces).collect();
        acts.retain(|act| !replaced.contains(&act.entry.id));
        Some(Self {
            latest: acts.pop()?,
            others: acts,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = Act<'a>> {
        self.others.iter().copied().chain([self.latest])
    }

    /// One that stands too, and says something else.
    pub fn rival(&self) -> Option<Act<'a>> {
        let mut others = self.others.iter().copied();
        others.find(|other| other.change.decision != self.latest.change.decision)
    }
}
