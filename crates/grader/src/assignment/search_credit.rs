//! Reads the `[search_credit]` table of `assignment.toml`, which gives partial credit for a
//! backtracking search. The grader traces the program and checks nine *steps* of its search, such
//! as undoing a move. Each step has a weight, and a program that fails test cases can still earn
//! points for its correct steps.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::repairs::share;
use crate::results::{SearchReport, SearchStep};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchCredit {
    /// The share of the automatically marked points that a search earns if every step is correct.
    #[serde(deserialize_with = "share")]
    pub share: f64,
    /// The relative weight of each step. A step that is not listed has its default weight.
    #[serde(default, deserialize_with = "weights")]
    weights: BTreeMap<SearchStep, f64>,
}

fn default_weight(step: SearchStep) -> f64 {
    match step {
        SearchStep::Recursion | SearchStep::Undo => 15.0,
        _ => 10.0,
    }
}

fn weights<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<SearchStep, f64>, D::Error> {
    let weights = BTreeMap::<SearchStep, f64>::deserialize(deserializer)?;
    if !weights
        .values()
        .all(|weight| (0.0..=1000.0).contains(weight))
    {
        return Err(D::Error::custom(
            "a step's weight must be a number from 0 to 1000",
        ));
    }
    if weights.len() == SearchStep::ALL.len() && weights.values().all(|&weight| weight == 0.0) {
        return Err(D::Error::custom("at least one step needs a weight above 0"));
    }
    Ok(weights)
}

impl SearchCredit {
    /// Returns the share of the automatically marked points that one correct step earns.
    pub fn share_of(&self, step: SearchStep) -> f64 {
        let weight = |step| {
            self.weights
                .get(&step)
                .copied()
                .unwrap_or(default_weight(step))
        };
        self.share * weight(step) / SearchStep::ALL.map(weight).iter().sum::<f64>()
    }

    /// Returns the share of the automatically marked points that this search earns for its steps.
    pub fn share_for(&self, search: &SearchReport) -> f64 {
        let steps = search.steps.iter();
        let earning = steps.filter(|step| step.earns_its_part());
        earning.map(|step| self.share_of(step.name)).sum()
    }
}
