//! Reads the `[review]` table of `assignment.toml`. The table sets how low a score must be for the
//! submission to be flagged for review by a marker.

use serde::Deserialize;

use super::repairs::share;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReviewSettings {
    /// A submission needs review if its score is below this share of the automatically marked
    /// points.
    #[serde(deserialize_with = "share")]
    pub ask_below: f64,
}

impl Default for ReviewSettings {
    fn default() -> Self {
        Self { ask_below: 0.5 }
    }
}
