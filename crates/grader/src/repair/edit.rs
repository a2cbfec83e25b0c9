//! Defines a candidate edit: one small change to a source file that might fix the program. The
//! operators, rules and compile fixes create edits, and the search tries them in order of rank.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;

use crate::source;

#[derive(Clone, Debug)]
pub struct CandidateEdit {
    pub file: String,
    /// The text replacements, in source order. The student is shown the line of the first one.
    pub changes: Vec<source::TextEdit>,
    /// How unlikely the edit is to be the fix. Low ranks are tried first. It starts between 0, for
    /// code that is almost certainly a mistake as written, and 9.
    pub rank: u8,
    pub kind: EditKind,
    /// The hint for the student. It says what the unedited line does, without giving away the fix.
    pub explanation: String,
    /// The byte range of the statements that contain the changes. A batch compiles several versions
    /// of this range side by side. The range is empty if the edit inserts a new statement. `None`
    /// means that the edit must be compiled on its own.
    pub unit: Option<Range<usize>>,
}

/// The category of an edit: the operator that made it, or the topic of the rule or fix that made
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditKind {
    Token,
    Swap,
    Delete,
    Move,
    Transplant,
    Library,
    Input,
    Layout,
    Declaration,
    Syntax,
}

/// Returns the `part` of `text` with the `changes` applied. The changes must be inside that part,
/// and in source order.
pub fn applied(text: &str, part: Range<usize>, changes: &[source::TextEdit]) -> String {
    let mut edited = text[part.clone()].to_owned();
    for (range, new) in changes.iter().rev() {
        edited.replace_range(range.start - part.start..range.end - part.start, new);
    }
    edited
}

impl CandidateEdit {
    pub fn applied_to(&self, text: &str) -> String {
        applied(text, 0..text.len(), &self.changes)
    }

    /// Returns the line of `text` on which the first change is, counted from 1.
    pub fn line_in(&self, text: &str) -> usize {
        let (first, _) = &self.changes[0];
        let start = first.end - text[first.clone()].trim_start().len();
        source::line_at(text, start)
    }
}

/// Sorts the edits by rank, most likely first, and removes duplicates.
pub fn in_order(mut edits: Vec<CandidateEdit>) -> Vec<CandidateEdit> {
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert((edit.file.clone(), edit.changes.clone())));
    edits
}
