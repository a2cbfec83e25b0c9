//! When work is due, and what lateness costs.

use serde::Deserialize;

/// `[policy]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {}
