//! Picks each student's latest attempt from a course site's download. Some sites include every
//! attempt that a student handed in. The files are grouped by the student id in their [`Label`],
//! and the files of earlier attempts are left out. A reason for review is added if grading only the
//! latest attempt may be unfair.

use std::collections::BTreeMap;

use super::label::{AttemptTime, Label, LabelContents};
use crate::assignment::policy::Lateness;
use crate::results::{Doubt, HandedIn};
use crate::submission::node::{TreeFolder, TreeNode};
use crate::submission::{Submission, Upload, WantedFiles, kinds};
use crate::text::path;

/// Removes every labelled file and folder from `top`, and returns one upload for each student, with
/// the files of their latest attempt.
pub fn take_latest(
    top: &mut TreeFolder,
    labels: BTreeMap<String, Label>,
    wanted: WantedFiles<'_>,
) -> Vec<Upload> {
    let mut by_student: BTreeMap<String, Vec<LabelledNode>> = BTreeMap::new();
    for (name, label) in labels {
        if let Some(node) = top.remove(&name) {
            let items = by_student.entry(label.id.clone()).or_default();
            items.push(LabelledNode { name, label, node });
        }
    }
    by_student
        .into_values()
        .filter_map(|items| latest_attempt(items, wanted))
        .collect()
}

/// A file or folder at the top of a download, with the information in its name.
struct LabelledNode {
    name: String,
    label: Label,
    node: TreeNode,
}

impl LabelledNode {
    /// Returns the student's own names for the source files and archives in this item. Subfolders
    /// are not searched.
    fn work(&self, wanted: WantedFiles<'_>) -> Vec<&str> {
        let mut names = match (&self.label.holds, &self.node) {
            (LabelContents::File(name), _) => vec![name.as_str()],
            (LabelContents::Files, TreeNode::Folder(inner)) => {
                inner.keys().map(String::as_str).collect()
            }
            _ => Vec::new(),
        };
        names.retain(|name| wanted.is_source(name) || kinds::is_archive(name));
        names
    }

    /// Returns a sort key that is highest for the latest attempt. Within one attempt, a source file
    /// ranks highest and an archive next, because the site attaches the feedback to the top item.
    fn rank(&self, wanted: WantedFiles<'_>) -> (&AttemptTime, u8) {
        let fitness = match &self.label.holds {
            LabelContents::Record(_) => 0,
            LabelContents::File(name) if wanted.is_source(name) || name.ends_with(".txt") => 3,
            LabelContents::File(name) if kinds::is_archive(name) => 2,
            _ => 1,
        };
        (&self.label.attempt, fitness)
    }

    fn has_folders(&self) -> bool {
        let is_folder = |node: &TreeNode| matches!(node, TreeNode::Folder(_));
        matches!(&self.node, TreeNode::Folder(inner) if inner.values().any(is_folder))
    }

    fn is_past_cut_off(&self, wanted: WantedFiles<'_>) -> bool {
        match (&wanted.0.policy, self.label.handed_in) {
            (Some(policy), HandedIn::At(instant)) => {
                policy.lateness(instant) == Lateness::PastCutOff
            }
            _ => false,
        }
    }

    /// Adds this item's files to `upload`, under the names that the student gave them. A record
    /// that the site wrote, such as a receipt, is listed as left out.
    fn add_to(self, upload: &mut Upload) {
        let contents = &mut upload.contents;
        match (self.label.holds, self.node) {
            (LabelContents::Record(what), _) => upload.submission.leave_out(&self.name, what),
            (LabelContents::Files, TreeNode::Folder(inner)) => {
                for (name, node) in inner {
                    add(contents, name, node);
                }
            }
            (LabelContents::Files, node) => add(contents, self.name, node),
            (LabelContents::File(name), node) => match (kinds::junk_reason(&name, false), node) {
                (Some(reason), TreeNode::File(_)) => add(contents, name, TreeNode::Junk(reason)),
                (_, node) => add(contents, name, node),
            },
        }
    }
}

/// Makes an upload from the latest attempt among one student's items. Returns `None` if there are
/// no items.
fn latest_attempt(items: Vec<LabelledNode>, wanted: WantedFiles<'_>) -> Option<Upload> {
    let best = items.iter().max_by_key(|item| item.rank(wanted))?;
    let mut last = best.label.clone();
    last.student.return_zipped = last.student.return_as.is_some()
        && matches!(&last.holds, LabelContents::File(name) if kinds::is_archive(name));
    let (latest, earlier): (Vec<LabelledNode>, Vec<LabelledNode>) = items
        .into_iter()
        .partition(|item| item.label.attempt == last.attempt);
    let mut submission = Submission::new(last.id, vec![last.student], last.handed_in);
    if !earlier.is_empty() {
        submission.doubts = doubts(&latest, &earlier, wanted);
        submission.notes.push(format!(
            "Your latest attempt, of {}, was graded.",
            last.attempt.written
        ));
    }
    submission.doubts.extend(last.doubt);
    for item in earlier {
        submission.leave_out(&item.name, "an earlier attempt");
    }
    let mut upload = Upload {
        submission,
        contents: TreeFolder::new(),
    };
    for item in latest {
        item.add_to(&mut upload);
    }
    Some(upload)
}

/// Adds `node` to `contents`. If the name is taken, a number is added to it, as in `main (1).cpp`.
fn add(contents: &mut TreeFolder, name: String, node: TreeNode) {
    let (stem, ending) = name.split_at(path::stem(&name).len());
    let copies = (1..).map(|copy| format!("{stem} ({copy}){ending}"));
    let free = std::iter::once(name.clone())
        .chain(copies)
        .find(|name| !contents.contains_key(name));
    contents.insert(free.unwrap_or(name), node);
}

/// Returns the reasons for review that apply when grading only the latest attempt may be unfair to
/// the student.
fn doubts(
    latest: &[LabelledNode],
    earlier: &[LabelledNode],
    wanted: WantedFiles<'_>,
) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    if let Some(file) = only_in_earlier(latest, earlier, wanted) {
        doubts.push(Doubt::FileOnlyInEarlierAttempt { file: file.into() });
    }
    if earlier
        .iter()
        .any(|item| item.label.attempt.clock.is_none())
    {
        doubts.push(Doubt::AttemptsOutOfOrder);
    }
    if latest.iter().any(|item| item.is_past_cut_off(wanted))
        && !earlier.iter().all(|item| item.is_past_cut_off(wanted))
    {
        doubts.push(Doubt::LatestAfterCutOff);
    }
    doubts
}

/// Returns the name of a file that the handout asks for, and that only an earlier attempt has.
/// Returns `None` if there is no such file, or if the latest attempt has a subfolder or an archive
/// that could contain it.
fn only_in_earlier<'a>(
    latest: &[LabelledNode],
    earlier: &'a [LabelledNode],
    wanted: WantedFiles<'_>,
) -> Option<&'a str> {
    let now: Vec<&str> = latest.iter().flat_map(|item| item.work(wanted)).collect();
    if latest.iter().any(LabelledNode::has_folders)
        || now.iter().any(|name| kinds::is_archive(name))
    {
        return None;
    }
    let mut before = earlier.iter().flat_map(|item| item.work(wanted));
    before
        .find(|name| wanted.is_hand_in(name) && !now.iter().any(|kept| path::same_name(kept, name)))
}
