//! Compares a program's output with the expected text. The `[judge.text]` table chooses how strict
//! the comparison is about spacing, capital letters and the rounding of numbers.

use std::borrow::Cow;

use regex::Match;
use serde::Deserialize;

use crate::judges::diff::diff;
use crate::text::pattern;

pattern!(NUMBER = r"-?(?:[0-9]+(?:\.[0-9]+)?|\B\.[0-9]+)(?:[eE][-+]?[0-9]+)?");

#[derive(Clone, Copy, Debug, Default)]
pub struct TextComparison {
    pub strictness: Strictness,
    pub ignore_case: bool,
    /// The largest allowed difference between a printed number and the expected number, either
    /// absolute or relative. With `None`, numbers are compared as text.
    pub tolerance: Option<f64>,
}

/// How closely the output must match the expected text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strictness {
    /// The lines must be equal, apart from trailing spaces and blank lines at the very end.
    #[default]
    Lines,
    /// The words must be equal, but the spacing and line breaks may differ.
    Words,
    /// The expected words must appear together somewhere in the output, so prompts are allowed.
    Contains,
}

impl TextComparison {
    pub fn agree(&self, expected: &str, printed: &str) -> bool {
        let (expected, printed) = (self.normalised(expected), self.normalised(printed));
        if self.strictness != Strictness::Contains {
            return expected == self.with_expected_numbers(&expected, &printed);
        }
        contains_whole(&printed, &expected) || self.contains_nearly(&expected, &printed)
    }

    /// Whether `printed`, which contains the `expected` text, also contains the `other` answer.
    pub fn also_has(&self, expected: &str, printed: &str, other: &str) -> bool {
        let [expected, printed, other] =
            [expected, printed, other].map(|text| single_spaced(&self.normalised(text)));
        // If the other answer is part of the expected one, as "a leap year" is part of "not a leap
        // year", remove the expected text before searching.
        match expected.contains(&other) {
            true => contains_whole(&printed.replace(&expected, " "), &other),
            false => contains_whole(&printed, &other),
        }
    }

    /// Returns a diff of the two texts. A number within the tolerance is not shown as a difference.
    pub fn difference(&self, expected: &str, printed: &str) -> String {
        let (expected, printed) = (trim_line_ends(expected), trim_line_ends(printed));
        diff(&expected, &self.with_expected_numbers(&expected, &printed))
    }

    fn normalised(&self, text: &str) -> String {
        let text = match self.strictness {
            Strictness::Lines => trim_line_ends(text),
            Strictness::Words | Strictness::Contains => single_spaced(&trim_line_ends(text)),
        };
        match self.ignore_case {
            true => text.to_lowercase(),
            false => text,
        }
    }

    /// Returns `printed` with each number that is within the tolerance replaced by the expected
    /// number, so that the texts can be compared exactly. The numbers of the two texts are paired
    /// in order.
    fn with_expected_numbers<'p>(&self, expected: &str, printed: &'p str) -> Cow<'p, str> {
        if self.tolerance.is_none() {
            return printed.into();
        }
        let (mut text, mut copied) = (String::new(), 0);
        for (wanted, found) in NUMBER.find_iter(expected).zip(NUMBER.find_iter(printed)) {
            if self.is_close(wanted, found) {
                text.extend([&printed[copied..found.start()], wanted.as_str()]);
                copied = found.end();
            }
        }
        (text + &printed[copied..]).into()
    }

    /// Whether `printed` contains `expected`, allowing numbers to differ within the tolerance.
    /// Prompts may contain numbers too, so every window of consecutive printed numbers is tried.
    fn contains_nearly(&self, expected: &str, printed: &str) -> bool {
        let wanted = Vec::from_iter(NUMBER.find_iter(expected));
        if self.tolerance.is_none() || wanted.is_empty() {
            return false;
        }
        let found = Vec::from_iter(NUMBER.find_iter(printed));
        let mut runs = found.windows(wanted.len()).enumerate();
        runs.any(|(first, run)| {
            let start = first.checked_sub(1).map_or(0, |before| found[before].end());
            let end = (found.get(first + run.len())).map_or(printed.len(), Match::start);
            let mut pairs = wanted.iter().zip(run);
            pairs.all(|(&wanted, &found)| self.is_close(wanted, found))
                && contains_whole(
                    &self.with_expected_numbers(expected, &printed[start..end]),
                    expected,
                )
        })
    }

    fn is_close(&self, wanted: Match, found: Match) -> bool {
        // In floating point, 0.31 - 0.3 is a little over 0.01.
        const ALLOWANCE_FOR_ROUNDING: f64 = 1.0 + 1e-9;
        let [wanted, found] =
            [wanted, found].map(|number| number.as_str().parse().unwrap_or(f64::NAN));
        let most = self.tolerance.unwrap_or(0.0) * wanted.abs().max(1.0) * ALLOWANCE_FOR_ROUNDING;
        wanted.is_finite() && (wanted - found).abs() <= most
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` contains `wanted`, not counting a match inside a longer word or number. For
/// example, "5" is not found in "15", "-5" or "5.2".
fn contains_whole(text: &str, wanted: &str) -> bool {
    wanted.is_empty()
        || text.match_indices(wanted).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + wanted.len()..]);
            let goes_back = (before.ends_with(|c| continues_word(c) || c == '-')
                && !wanted.starts_with(is_unspaced))
                || before
                    .strip_suffix(['.', ','])
                    .is_some_and(|rest| rest.ends_with(char::is_numeric));
            let goes_on = (after.starts_with(continues_word) && !wanted.ends_with(is_unspaced))
                || after
                    .strip_prefix(['.', ','])
                    .is_some_and(|rest| rest.starts_with(char::is_numeric));
            !goes_back && !goes_on
        })
}

/// Whether this character, placed next to a letter or digit, would be part of the same word.
fn continues_word(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// Whether the character belongs to a script that puts no spaces between words, such as Thai,
/// Khmer, Japanese or Chinese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}')
}

/// Removes a byte order mark, the white space at the end of each line, and blank lines at the end.
fn trim_line_ends(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    text.lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Strictness::{Contains, Lines, Words};
    use super::*;

    fn comparison(strictness: Strictness, tolerance: Option<f64>) -> TextComparison {
        TextComparison {
            strictness,
            ignore_case: false,
            tolerance,
        }
    }

    #[test]
    fn each_comparison_is_as_strict_as_it_says() {
        let passes =
            |strictness, printed| comparison(strictness, None).agree("5 apples\n", printed);
        assert!(passes(Lines, "5 apples \r\n\r\n"));
        assert!(!passes(Lines, "5  apples\n"));
        assert!(!passes(Lines, "5.0 apples\n"));
        assert!(passes(Words, "5\n  apples"));
        assert!(!passes(Words, "Total: 5 apples"));
        assert!(passes(Contains, "How many? Total:5 apples."));
        let contains = comparison(Contains, None);
        assert!(contains.agree("是闰年", "请输入年份2024年是闰年啊"));
        assert!(contains.agree("5", "共有5个"));
        assert!(!contains.agree("5个", "共有15个"));
        for other in ["15 apples", "-5 apples", "2.5 apples", "5 applesauce"] {
            assert!(!passes(Contains, other), "{other}");
        }
    }

    #[test]
    fn a_number_may_differ_absolutely_or_relatively() {
        for strictness in [Lines, Words, Contains] {
            let near = comparison(strictness, Some(0.01));
            for (expected, printed, passes) in [
                ("x=0.3.", "x=0.31.", true),
                ("x=0.3.", "x=.3.", true),
                ("x=0.3.", "x=0.32.", false),
                ("x=0.3.", "y=0.3.", false),
                ("0", "-0.000", true),
                ("2000", "2.01E+3", true),
                ("2000", "2021", false),
                ("5", "-5", false),
                ("5", "nan", false),
                ("1e999", "7", false),
                ("1 2", "1.001", false),
            ] {
                let is_passed = near.agree(expected, printed);
                assert_eq!(is_passed, passes, "{strictness:?} {expected} {printed}");
            }
        }
    }

    #[test]
    fn close_numbers_are_found_among_prompts_that_have_numbers_too() {
        let near = comparison(Contains, Some(0.01));
        assert!(near.agree("mean 2.5 of 2", "Number 1: Number 2: mean 2.501 of 2. Bye"));
        assert!(!near.agree("mean 2.5 of 2", "mean 9 of 2.5 or 2"));
    }

    #[test]
    fn a_close_number_is_not_shown_as_a_difference() {
        let shown = comparison(Lines, Some(0.01)).difference("1.5\n2\n", "1.50\n3\n");
        assert_eq!(shown, "- expected, + printed\n  1.5\n- 2\n+ 3");
    }
}
