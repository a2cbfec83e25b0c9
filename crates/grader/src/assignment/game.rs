//! The `game` judge's part of an assignment: games of knight's path, worked out beforehand.

mod scenario;
mod script;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

pub use scenario::Scenario;
pub use script::{SIZE, Script, Turn};

use super::Pool;

const MOST_VARIANTS: usize = 50;

/// `[judge.game]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How a start or a move is typed.
    #[serde(deserialize_with = "one_line_template")]
    input: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            input: "{row} {col}".into(),
        }
    }
}

impl Settings {
    /// The line that types a square or a move.
    pub fn typed(&self, pair: tourboard::Point) -> String {
        self.input
            .replace("{row}", &pair.y.to_string())
            .replace("{col}", &pair.x.to_string())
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
            "expected one line with {row} and {col} apart, such as \"{row} {col}\"",
        ));
    }
    Ok(template)
}

/// `[group.game]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cases {
    scenarios: Vec<Scenario>,
    /// How many different games there are of each scenario.
    variants: usize,
    /// How many of those `grade` plays.
    draw: Option<usize>,
}

/// The games of one case. Only [`Scenario::Numbering`] has more than one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Task {
    pub scenario: Scenario,
    pub games: Vec<Script>,
}

impl Cases {
    pub fn pools(&self) -> Result<Vec<Pool>, String> {
        if !(1..=MOST_VARIANTS).contains(&self.variants) {
            return Err(format!("`variants` must be from 1 to {MOST_VARIANTS}"));
        }
        if self.draw.is_some_and(|draw| draw > self.variants) {
            return Err(format!(
                "`draw` cannot be more than `variants`, which is {}",
                self.variants
            ));
        }
        let pool = |&scenario: &Scenario| {
            let task = |variant| {
                let games = scenario.games(variant);
                (
                    format!("{scenario}-{variant}"),
                    super::Task::Game(Task { scenario, games }),
                )
            };
            Pool {
                tasks: (1..=self.variants).map(task).collect(),
                draw: self.draw,
            }
        };
        Ok(self.scenarios.iter().map(pool).collect())
    }
}
