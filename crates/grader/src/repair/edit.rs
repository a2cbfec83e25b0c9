//! One small change to a source file.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;

use crate::source;

#[derive(Clone, Debug)]
pub struct Edit {
    pub file: String,
    /// In the order of the text. The first change is on the line that the student is shown.
    pub changes: Vec<source::Edit>,
    /// From 0, for code that can hardly be meant as it is written, to 9. Low ranks are tried first.
    pub rank: u8,
    pub kind: EditKind,
    /// A sentence on what the line does now. It does not give the edit away.
    pub explanation: String,
    /// The statements that hold the changes, if one build can hold several versions of them. It is
    /// empty for a new statement. An edit with no such statements needs a build of its own.
    pub unit: Option<Range<usize>>,
}

/// The operator that made an edit, or the subject of the rule that did.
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

/// The `part` of `text`, with the `changes` made. They must lie in that part, in order.
pub fn applied(text: &str, part: Range<usize>, changes: &[source::Edit]) -> String {
    let mut edited = text[part.clone()].to_owned();
    for (range, new) in changes.iter().rev() {
        edited.replace_range(range.start - part.start..range.end - part.start, new);
    }
    edited
}

impl Edit {
    pub fn applied_to(&self, text: &str) -> String {
        applied(text, 0..text.len(), &self.changes)
    }

    /// The line of the first change in `text`, counted from 1.
    pub fn line_in(&self, text: &str) -> usize {
        let (first, _) = &self.changes[0];
        let start = first.end - text[first.clone()].trim_start().len();
        text[..start].matches('\n').count() + 1
    }
}

/// Puts the likeliest edits first, and drops any that repeats another.
pub fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert((edit.file.clone(), edit.changes.clone())));
    edits
}
