//! `[review]`: when a mark that is not full goes to a person.

use serde::Deserialize;

use super::repairs::share;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReviewSettings {
    /// A score under this share of the automatic points goes to a person.
    #[serde(deserialize_with = "share")]
    pub ask_below: f64,
}

impl Default for ReviewSettings {
    fn default() -> Self {
        Self { ask_below: 0.5 }
    }
}
