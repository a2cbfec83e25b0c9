//! The stored result of the search for a repair. A *repair*, which users know as an automatic fix,
//! is one or two small edits that make a failing program pass every test case. The `repair` module
//! finds it, and `marks` gives credit for it.

use serde::{Deserialize, Serialize};

/// The edits that make a program pass. They were confirmed by compiling and running an edited copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// One edit for each bug.
    pub edits: Vec<RepairEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepairEdit {
    pub file: String,
    pub line: usize,
    /// The text of the student's line, before the edit.
    pub before: String,
    /// A description of what goes wrong on this line, which does not reveal the edit.
    pub problem: String,
    /// The removed and added lines, which start with `-` and `+`. This is `None` in a copy for a
    /// student who may not see the edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl Repair {
    /// Returns a copy that says where each bug is but not how to fix it, so that the student can
    /// work out the fix.
    pub fn without_diffs(&self) -> Self {
        let edits = self.edits.iter().map(|edit| RepairEdit {
            diff: None,
            ..edit.clone()
        });
        Self {
            edits: edits.collect(),
        }
    }
}
