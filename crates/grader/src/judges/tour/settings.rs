//! `[judge.tour]`: how input is typed, and what counts as an answer.

use serde::Deserialize;
use tourboard::MAX_SIDE;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TourJudge {
    /// The ways in which a program may expect its input. The first is the handout's.
    pub inputs: Templates,
    /// Whether the tour must end a knight's move from its start.
    #[serde(default)]
    pub circuit: bool,
    /// The longest side that a program must handle.
    #[serde(default = "handout_max_side")]
    pub max_side: usize,
}

fn handout_max_side() -> usize {
    MAX_SIDE
}

/// One or more texts that each hold `{rows}`, `{cols}`, `{x}` and `{y}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Templates(Vec<String>);

impl Templates {
    pub fn all(&self) -> &[String] {
        &self.0
    }
}

impl TryFrom<Vec<String>> for Templates {
    type Error = String;

    fn try_from(templates: Vec<String>) -> Result<Self, String> {
        if templates.is_empty() {
            return Err(r#"give at least one, such as "{rows}\n{cols}\n({x}, {y})""#.into());
        }
        for template in &templates {
            let blanks = ["{rows}", "{cols}", "{x}", "{y}"];
            if let Some(blank) = blanks.iter().find(|blank| !template.contains(*blank)) {
                return Err(format!(
                    "{template:?} has no {blank}; each input needs {}",
                    blanks.join(", ")
                ));
            }
        }
        Ok(Self(templates))
    }
}
