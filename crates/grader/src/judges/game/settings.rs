//! Defines the settings of the `game` judge in `assignment.toml`. It also turns each test group's
//! settings into test cases, with one case for each variant of each scenario.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::notation::{Axes, GameNotation};
use super::scenario::Scenario;
use super::script::Script;
use crate::judges::cases::{Case, Pool};

const MOST_VARIANTS: usize = 50;

/// The `game` judge, with its settings from the `[judge.game]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameJudge {
    /// The template for typing a starting square or a move, such as `{row} {col}`.
    #[serde(deserialize_with = "one_line_template")]
    input: String,
}

impl GameJudge {
    /// Returns the input format that the handout specifies for a square.
    pub(super) fn notation(&self) -> GameNotation {
        GameNotation {
            form: self.input.replace("{row}", "{x}").replace("{col}", "{y}"),
            axes: Axes::default(),
        }
    }
}

impl Default for GameJudge {
    fn default() -> Self {
        Self {
            input: "{row} {col}".into(),
        }
    }
}

fn one_line_template<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let template = String::deserialize(deserializer)?;
    let rest = template.replacen("{row}", "", 1).replacen("{col}", "", 1);
    if rest.len() + "{row}{col}".len() != template.len()
        || rest.is_empty()
        || rest.contains(['{', '}', '\n'])
    {
        return Err(D::Error::custom(
            "expected one line with {row}, {col} and something between them, such as \
             \"{row} {col}\"",
        ));
    }
    Ok(template)
}

/// The settings of one test group, from its `[group.game]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameGroup {
    scenarios: Vec<Scenario>,
    /// The number of different test cases to generate for each scenario.
    variants: usize,
    /// How many of each scenario's test cases `grader grade` uses. `None` means all of them.
    draw: Option<usize>,
}

/// The games to play in one test case. Only [`Scenario::Numbering`] has more than one game.
#[derive(Clone, Debug, PartialEq)]
pub struct GameTask {
    pub scenario: Scenario,
    pub games: Vec<Script>,
}

impl GameGroup {
    pub fn pools(&self) -> Result<Vec<Pool<GameTask>>, String> {
        if !(1..=MOST_VARIANTS).contains(&self.variants) {
            return Err(format!("`variants` must be from 1 to {MOST_VARIANTS}"));
        }
        if self.draw.is_some_and(|draw| draw > self.variants) {
            return Err(format!(
                "`draw` cannot be more than `variants`, which is {}",
                self.variants
            ));
        }
        Ok(self
            .scenarios
            .iter()
            .map(|&scenario| self.pool(scenario))
            .collect())
    }

    fn pool(&self, scenario: Scenario) -> Pool<GameTask> {
        let mut cases = Vec::new();
        for variant in 1..=self.variants {
            let games = scenario.games(variant);
            cases.push(Case::new(
                format!("{scenario}-{variant}"),
                GameTask { scenario, games },
            ));
        }
        Pool {
            cases,
            draw: self.draw,
        }
    }
}
