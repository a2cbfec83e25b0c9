//! A text with blanks, which says how a program is given its size and its start.

use serde::Deserialize;

use crate::text::pattern;

pattern!(BLANK = r"\{\w+\}");

/// What an instructor may write, and the blank that it stands for. One side alone is a square.
const SPELLINGS: [(&str, &str); 4] = [
    ("{n}", "{rows}"),
    ("{row}", "{y}"),
    ("{col}", "{x}"),
    ("{rank}", "{y}"),
];
const BLANKS: [&str; 5] = ["{rows}", "{cols}", "{x}", "{y}", "{file}"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct InputForm {
    pub written: String,
    /// With only the blanks that are filled in.
    pub text: String,
}

/// What the blanks of a form tell a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GivenValues {
    pub sides: usize,
    pub start: bool,
}

impl From<String> for InputForm {
    fn from(written: String) -> Self {
        let text = SPELLINGS
            .iter()
            .fold(written.clone(), |text, (spelling, blank)| {
                text.replace(spelling, blank)
            });
        Self { written, text }
    }
}

impl InputForm {
    pub fn after(&self, first: &Self) -> Self {
        Self::from(
            format!("{} {}", first.written, self.written)
                .trim()
                .to_owned(),
        )
    }

    pub fn given(&self) -> Result<GivenValues, String> {
        let Self { written, text } = self;
        let has_column = text.contains("{x}") || text.contains("{file}");
        let given = GivenValues {
            sides: ["{rows}", "{cols}"]
                .iter()
                .filter(|side| text.contains(*side))
                .count(),
            start: has_column,
        };
        let unknown = BLANK
            .find_iter(text)
            .find(|blank| !BLANKS.contains(&blank.as_str()));
        let lacking = match (has_column, text.contains("{y}")) {
            (true, false) => Some("{y}"),
            (false, true) => Some("{x}"),
            _ if given.sides == 1 && !written.contains("{n}") => Some(if text.contains("{rows}") {
                "{cols}"
            } else {
                "{rows}"
            }),
            _ => None,
        };
        let advice = "write the board size as {n}, or as {rows} and {cols}; write the starting \
             square as {row} and {col}, or as {file}{rank}";
        match (unknown, lacking) {
            // Beside a whole size and start, braces are only text to be typed.
            (Some(blank), _) if given.sides < 2 || !given.start => Err(format!(
                "the grader cannot fill in {}: {advice}",
                blank.as_str()
            )),
            (_, Some(blank)) => Err(format!("{written:?} has no {blank}: {advice}")),
            _ => Ok(given),
        }
    }

    pub fn has_in_order(&self, first: &str, second: &str) -> bool {
        self.text
            .find(first)
            .zip(self.text.find(second))
            .is_some_and(|(first, second)| first < second)
    }
}
