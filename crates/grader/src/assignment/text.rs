//! The `text` judge's part of an assignment: inputs with their expected outputs.

use serde::{Deserialize, Serialize};

use super::Pool;

/// `[judge.text]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub compare: Comparison,
    pub ignore_case: bool,
}

/// How closely the output must follow the expected text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    /// The same lines, apart from spaces at their ends and blank lines at the very end.
    #[default]
    Lines,
    /// The same words, however they are spaced.
    Words,
    /// The expected words come together somewhere, so prompts are allowed.
    Contains,
}

/// `[group.text]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cases {
    cases: Vec<WrittenCase>,
    draw: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCase {
    name: String,
    #[serde(default)]
    input: String,
    output: String,
}

/// What is typed, and what should be printed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Task {
    pub input: String,
    pub output: String,
}

impl Cases {
    pub fn pools(&self) -> Vec<Pool> {
        let named = |case: &WrittenCase| {
            let task = Task {
                input: case.input.clone(),
                output: case.output.clone(),
            };
            (case.name.clone(), super::Task::Text(task))
        };
        vec![Pool {
            tasks: self.cases.iter().map(named).collect(),
            draw: self.draw,
        }]
    }
}
