//! The downloads of course sites: recognising one, and collecting each student's latest attempt.

pub mod blackboard;
pub mod brightspace;
pub mod canvas;
pub mod gradescope;
pub mod moodle;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::kinds::{self, Wanted};
use super::layout::Split;
use super::tree::{Folder, Node};
use super::{Parcel, Submission};
use crate::assignment::Policy;
use crate::assignment::policy::Lateness;
use crate::results::{Doubt, HandedIn, Site, Student};

/// What the name of a file or folder at the top of a download says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The same for all of a student's files, in every download.
    pub id: String,
    pub student: Student,
    pub attempt: Attempt,
    pub handed_in: HandedIn,
    pub holds: Holds,
    /// Why a person should look.
    pub doubt: Option<Doubt>,
}

/// One of a student's attempts. Later ones sort later.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    pub clock: Option<DateTime>,
    /// The time as the download writes it.
    pub written: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    /// It is a folder of the student's files.
    #[default]
    Files,
    /// It is one file, which the student gave this name.
    File(String),
    /// It is the site's own record, as described here.
    Record(&'static str),
}

const TYPED_ANSWER: &str = "an answer typed into the course site";

/// The site whose names most of these are.
pub(super) fn recognise(top: &Folder) -> Site {
    if top.contains_key(gradescope::METADATA)
        && top.keys().any(|name| gradescope::is_submission(name))
    {
        return Site::Gradescope;
    }
    let names = || {
        top.iter()
            .filter(|(_, node)| !matches!(node, Node::Litter(_)))
    };
    let count = |reads: fn(&str) -> bool| names().filter(|(name, _)| reads(name)).count();
    // Canvas's names are the easiest to write by chance, but it never sends folders.
    let of_canvas = names()
        .filter(|(name, node)| !matches!(node, Node::Folder(_)) && canvas::label(name).is_some());
    let counts = [
        (Site::Canvas, of_canvas.count()),
        (
            Site::Brightspace,
            count(|name| brightspace::parse(name).is_some()),
        ),
        (
            Site::Blackboard,
            count(|name| blackboard::parse(name).is_some()),
        ),
        (Site::Moodle, count(|name| moodle::label(name).is_some())),
    ];
    let best = counts.into_iter().max_by_key(|(_, count)| *count);
    best.filter(|(_, count)| *count > 0 && count * 3 >= names().count())
        .map_or(Site::Folder, |(origin, _)| origin)
}

/// Whether this is a site's download with more than one student in it.
pub(super) fn holds_a_class(top: &Folder) -> bool {
    let labels = labels(top, recognise(top), None);
    labels
        .values()
        .map(|label| &label.id)
        .collect::<BTreeSet<_>>()
        .len()
        > 1
}

/// The label of each name in `top` that the site wrote.
fn labels(top: &Folder, origin: Site, policy: Option<&Policy>) -> BTreeMap<String, Label> {
    let each = |label: fn(&str) -> Option<Label>| {
        top.keys()
            .filter_map(|name| Some((name.clone(), label(name)?)))
            .collect()
    };
    match origin {
        Site::Folder | Site::Gradescope => BTreeMap::new(),
        Site::Canvas => each(canvas::label),
        Site::Moodle => each(moodle::label),
        Site::Blackboard => blackboard::labels(top, policy),
        Site::Brightspace => brightspace::labels(top.keys(), policy),
    }
}

/// Moves what the site wrote from `top` into parcels. What is left, a person put there.
pub(super) fn take_parcels(
    top: &mut Folder,
    wanted: Wanted<'_>,
    split: &mut Split,
) -> Result<(), String> {
    if split.origin == Site::Gradescope {
        return gradescope::take_parcels(top, split);
    }
    let mut by_student: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for (name, label) in labels(top, split.origin, wanted.0.policy.as_ref()) {
        if let Some(node) = top.remove(&name) {
            by_student
                .entry(label.id.clone())
                .or_default()
                .push(Item { name, label, node });
        }
    }
    split.parcels.extend(
        by_student
            .into_values()
            .filter_map(|items| latest_attempt(items, wanted)),
    );
    Ok(())
}

struct Item {
    name: String,
    label: Label,
    node: Node,
}

impl Item {
    /// The names of the source files and archives at its top.
    fn work(&self, wanted: Wanted<'_>) -> Vec<&str> {
        let names = match (&self.label.holds, &self.node) {
            (Holds::File(name), _) => vec![name.as_str()],
            (Holds::Files, Node::Folder(inner)) => inner.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        names
            .into_iter()
            .filter(|name| wanted.is_source(name) || kinds::is_archive(name))
            .collect()
    }
}

fn latest_attempt(items: Vec<Item>, wanted: Wanted<'_>) -> Option<Parcel> {
    // Among equals, the label of a file says most: feedback goes back under it.
    let rank = |item: &&Item| {
        (
            item.label.attempt.clone(),
            !matches!(item.label.holds, Holds::Record(_)),
        )
    };
    let last = items.iter().max_by_key(rank)?.label.clone();
    let (latest, earlier): (Vec<Item>, Vec<Item>) = items
        .into_iter()
        .partition(|item| item.label.attempt == last.attempt);
    let mut submission = Submission {
        id: last.id,
        students: vec![last.student],
        handed_in: last.handed_in,
        doubts: doubts(&latest, &earlier, wanted),
        ..Submission::default()
    };
    submission.doubts.extend(last.doubt);
    if !earlier.is_empty() {
        submission.notes.push(format!(
            "Your latest attempt, of {}, was graded.",
            last.attempt.written
        ));
    }
    for item in earlier {
        submission.leave_out(&item.name, "an earlier attempt");
    }
    let mut contents = Folder::new();
    for item in latest {
        match (item.label.holds, item.node) {
            (Holds::Record(what), _) => submission.leave_out(&item.name, what),
            (Holds::Files, Node::Folder(inner)) => inner
                .into_iter()
                .for_each(|(name, node)| add(&mut contents, name, node)),
            (Holds::Files, node) => add(&mut contents, item.name, node),
            (Holds::File(name), node) => {
                let node = kinds::litter(&name, false)
                    .filter(|_| matches!(node, Node::File(_)))
                    .map_or(node, Node::Litter);
                add(&mut contents, name, node);
            }
        }
    }
    Some(Parcel {
        submission,
        contents,
    })
}

/// Adds a node, as a numbered copy if its name is taken.
fn add(contents: &mut Folder, name: String, node: Node) {
    let (stem, ending) = name.split_at(kinds::stem(&name).len());
    let copies = (1..).map(|copy| format!("{stem} ({copy}){ending}"));
    let free = std::iter::once(name.clone())
        .chain(copies)
        .find(|name| !contents.contains_key(name));
    contents.insert(free.unwrap_or(name), node);
}

/// Why grading only the latest attempt may wrong the student.
fn doubts(latest: &[Item], earlier: &[Item], wanted: Wanted<'_>) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let (Some(last), Some(_)) = (latest.first(), earlier.first()) else {
        return doubts;
    };
    let now: Vec<&str> = latest.iter().flat_map(|item| item.work(wanted)).collect();
    let is_lacking = |name: &&str| {
        wanted.is_hand_in(name) && !now.iter().any(|kept| kinds::same_name(kept, name))
    };
    let has_folders = latest.iter().any(|item| match &item.node {
        Node::Folder(inner) => inner.values().any(|node| matches!(node, Node::Folder(_))),
        _ => false,
    });
    if !has_folders
        && !now.iter().any(|name| kinds::is_archive(name))
        && let Some(name) = earlier
            .iter()
            .flat_map(|item| item.work(wanted))
            .find(is_lacking)
    {
        doubts.push(Doubt::FileOnlyInEarlierAttempt { file: name.into() });
    }
    if earlier
        .iter()
        .any(|item| item.label.attempt.clock.is_none())
    {
        doubts.push(Doubt::AttemptsOutOfOrder);
    }
    let is_too_late = |item: &Item| match (&wanted.0.policy, item.label.handed_in) {
        (Some(policy), HandedIn::At(instant)) => policy.lateness(instant) == Lateness::PastCutOff,
        _ => false,
    };
    if is_too_late(last) && !earlier.iter().all(is_too_late) {
        doubts.push(Doubt::LatestAfterCutOff);
    }
    doubts
}

/// When a clock time in a download was. Only the assignment can say whose clock that is.
fn handed_in_at(clock: Option<DateTime>, policy: Option<&Policy>) -> HandedIn {
    match (clock, policy) {
        (Some(clock), Some(policy)) => HandedIn::At(policy.instant(clock)),
        (Some(clock), None) => HandedIn::Local(clock),
        (None, _) => HandedIn::Unknown,
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
