//! The `game` judge's part of an assignment.

use serde::{Deserialize, Serialize};

use super::Pool;

/// `[judge.game]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {}

/// `[group.game]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cases {}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Task {}

impl Cases {
    pub fn pools(&self) -> Result<Vec<Pool>, String> {
        Err("this release has no `game` judge".into())
    }
}
