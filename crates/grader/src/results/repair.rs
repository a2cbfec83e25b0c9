//! The small edits after which a failing program passes every case.

use serde::{Deserialize, Serialize};

/// It has been confirmed, by building an edited copy and running it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// One for each slip.
    pub edits: Vec<RepairEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepairEdit {
    pub file: String,
    pub line: usize,
    /// The student's own line.
    pub before: String,
    /// What goes wrong there, in words that do not give the edit away.
    pub problem: String,
    /// The lines that change, each after `-` or `+`. Absent where a student may not see them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl Repair {
    /// With the places, and not the edits: finding those is the lesson.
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
