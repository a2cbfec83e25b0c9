//! Reads the `[repair]` table of `assignment.toml`. With this table, the grader searches for an
//! *automatic fix*: one or two small edits that make a failing program pass. The table says what
//! share of the fixed program's mark the student gets.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RepairSettings {
    /// The share of the fixed program's mark that a student gets if one edit fixes the program.
    #[serde(deserialize_with = "share")]
    pub one_edit: f64,
    /// The share that a student gets if two edits are needed. If this is 0, which is the default,
    /// the grader does not search for a second edit.
    #[serde(default, deserialize_with = "share")]
    pub two_edits: f64,
    /// Whether the feedback that `grade` writes after the deadline shows the edit itself, and not
    /// only the line that has the bug.
    #[serde(default)]
    pub show_edit: bool,
}

/// Deserialises a share of the points, and rejects a number outside the range 0 to 1.
pub fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        share if (0.0..=1.0).contains(&share) => Ok(share),
        _ => Err(D::Error::custom(
            "this share of the points must be from 0 to 1, such as 0.75 for 75%",
        )),
    }
}

impl RepairSettings {
    pub fn most_edits(self) -> usize {
        if self.two_edits > 0.0 { 2 } else { 1 }
    }

    pub fn share_for(self, edits: usize) -> f64 {
        if edits == 1 {
            self.one_edit
        } else {
            self.two_edits
        }
    }
}
