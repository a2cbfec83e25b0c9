//! Parses the `inputs` and `arguments` keys of `[judge.tour]`. Each is a *form*: a text with
//! placeholders for the board size and the starting square, such as `"{rows} {cols}\n{x} {y}"`. The
//! placeholders show which of these values the program is given.

use serde::Deserialize;

use crate::text::pattern;

pattern!(BLANK = r"\{\w+\}");

/// Other names that an instructor may use for a placeholder, each with its standard name. `{n}` is
/// the side of a square board.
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
    /// The form with each placeholder changed to its standard name, such as `{row}` to `{y}`.
    pub text: String,
}

/// The values that a form gives to a program: how many side lengths (0, 1 or 2), and whether it
/// gives a starting square.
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
    /// Returns `first` and this form joined by a space, in that order.
    pub fn after(&self, first: &Self) -> Self {
        Self::from(
            format!("{} {}", first.written, self.written)
                .trim()
                .to_owned(),
        )
    }

    /// Returns the values that this form gives to a program, or a message for the instructor if a
    /// placeholder is unknown or missing.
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
            // An unknown placeholder is an error only if the size or the start is incomplete.
            // Otherwise the braces are treated as literal text.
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
