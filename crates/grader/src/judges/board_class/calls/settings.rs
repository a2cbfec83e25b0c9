//! Defines the settings of the `calls` judge in `assignment.toml`. It also turns each test group's
//! settings into that group's test cases.

use serde::Deserialize;

use super::call::BoardCall;
use super::sequences::{self, SequenceTopic};
use crate::judges::cases::{Case, Pool};

const MOST_RANDOM: usize = 200;

/// The `calls` judge, with its settings from the `[judge.calls]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallsJudge {
    /// Whether a board may also be printed with the row y = 0 at the top.
    pub either_way_up: bool,
}

/// The settings of one test group, from its `[group.calls]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallsGroup {
    topic: SequenceTopic,
    /// The number of random sequences of calls, in addition to the fixed sequences.
    #[serde(default)]
    random: usize,
    /// How many of the random sequences `grader grade` uses. `None` means all of them.
    draw: Option<usize>,
    /// Whether to add a whole tour of the largest board to the fixed sequences.
    #[serde(default)]
    largest_tour: bool,
}

impl CallsGroup {
    pub fn pools(&self) -> Result<Vec<Pool<Vec<BoardCall>>>, String> {
        if self.random > MOST_RANDOM {
            return Err(format!(
                "`random` must be at most {MOST_RANDOM}, because `grader check` runs every \
                 sequence of calls"
            ));
        }
        if self.draw.is_some_and(|draw| draw > self.random) {
            return Err(
                "`draw` cannot be more than `random`, because it is how many of the random \
                 sequences `grader grade` uses"
                    .into(),
            );
        }
        let word = sequences::word(self.topic);
        let largest = (self.largest_tour).then(|| ("largest-tour", sequences::largest_tour()));
        let fixed = sequences::fixed(self.topic).into_iter().chain(largest);
        let fixed = fixed.map(|(name, calls)| Case::new(format!("{word}-{name}"), calls));
        let mut cases = Vec::new();
        for number in 1..=self.random {
            let calls = sequences::random(self.topic, number)
                .ok_or("this `topic` has no random sequences of calls; remove `random`")?;
            cases.push(Case::new(format!("{word}-{number}"), calls));
        }
        let draw = self.draw;
        Ok(vec![Pool::always(fixed.collect()), Pool { cases, draw }])
    }
}
