//! The `text` judge compares what a program prints with an expected text. It is a whole judge in
//! one file: the example to copy.

use std::collections::HashSet;

use serde::Deserialize;

use super::cases::{Case, CaseSet, Pool};
use super::diff::diff;
use super::ending::failure;
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::{Judgement, Tried};
use super::runner::{Input, Runner};
use crate::results::{Bug, Doubt, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run, SandboxError};
use crate::text::decode_output;

/// `[judge.text]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextJudge {
    compare: Strictness,
    ignore_case: bool,
}

/// How closely the output must follow the expected text.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Strictness {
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
struct Examples {
    cases: Vec<Example>,
    draw: Option<usize>,
}

/// What is typed, and what should be printed.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    name: String,
    #[serde(default)]
    input: String,
    output: String,
    /// What must not be printed as well, such as the opposite answer.
    #[serde(default)]
    without: Vec<String>,
}

impl Judge for TextJudge {
    type Task = Example;
    type Habits = ();

    const TABLES: &[&str] = &["text"];

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Example>, TableError> {
        let Examples { cases, draw } = table.read()?;
        let cases = cases
            .into_iter()
            .map(|example| Case::new(example.name.clone(), example))
            .collect();
        Ok(CaseSet::required(vec![Pool { cases, draw }]))
    }

    fn learn(&self, _: &mut dyn Runner) -> Result<(), SandboxError> {
        Ok(())
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        _: &(),
        cases: &[Case<Example>],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = Judgement::default();
        judgement.try_each(program, cases, |program, example| {
            self.try_example(program, example)
        })?;
        if gives_one_answer_to_all(&judgement, cases) {
            let seen = "passes cases that have different answers by printing the same".into();
            judgement.doubts.push(Doubt::NeverRead { seen });
        }
        Ok(judgement)
    }
}

impl TextJudge {
    fn try_example(
        &self,
        program: &mut dyn Runner,
        example: &Example,
    ) -> Result<Tried, SandboxError> {
        let limits = program.conditions().limits;
        let input = Input::ending(example.input.lines().map(String::from).collect(), limits);
        let run = program.run(&input, limits)?;
        let finding = self.finding(example, &run, &limits).proven_if(true);
        Ok(Tried::once(finding, input, &run, program.conditions()))
    }

    fn folded(&self, text: &str) -> String {
        if self.ignore_case {
            tidy(text).to_lowercase()
        } else {
            tidy(text)
        }
    }

    /// The right output counts, whatever happened after it was printed.
    fn finding(&self, example: &Example, run: &Run, limits: &Limits) -> Finding {
        let printed = decode_output(&run.stdout);
        let (wanted, found) = (self.folded(&example.output), self.folded(&printed));
        // A program that prints without end would sooner or later print the expected words.
        if !agree(self.compare, &wanted, &found) || run.ending == Ending::OutputLimit {
            return failure(run, limits).unwrap_or_else(|| {
                Finding::wrong(Bug::WrongOutput, "the output is not what was expected")
                    .with_detail(diff(&tidy(&example.output), &tidy(&printed)))
            });
        }
        // "not a leap year" holds "a leap year", and either may be the answer.
        let (wanted, found) = (single_spaced(&wanted), single_spaced(&found));
        let is_printed = |other: &&String| {
            let other = single_spaced(&self.folded(other));
            let rest = if wanted.contains(&other) {
                found.replace(&wanted, " ")
            } else {
                found.clone()
            };
            contains_whole(&rest, &other)
        };
        match example.without.iter().find(is_printed) {
            Some(other) => Finding::wrong(Bug::WrongOutput, format!("it prints \"{other}\"")),
            None => Finding::new(Verdict::Correct, "the output is as expected"),
        }
    }
}

/// Whether one and the same output passed every case, though they do not all expect the same.
fn gives_one_answer_to_all(judgement: &Judgement, cases: &[Case<Example>]) -> bool {
    let outputs = judgement
        .results()
        .map(|case| Some(&case.exchange.as_ref().filter(|_| case.passed)?.output));
    let outputs: Option<HashSet<_>> = outputs.collect();
    let inputs: HashSet<_> = cases.iter().map(|case| &case.task.input).collect();
    let expected: HashSet<_> = cases.iter().map(|case| &case.task.output).collect();
    inputs.len() > 1 && expected.len() > 1 && outputs.is_some_and(|outputs| outputs.len() == 1)
}

fn agree(strictness: Strictness, expected: &str, printed: &str) -> bool {
    match strictness {
        Strictness::Lines => expected == printed,
        Strictness::Words => single_spaced(expected) == single_spaced(printed),
        Strictness::Contains => contains_whole(&single_spaced(printed), &single_spaced(expected)),
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `wanted` is in `text` other than as part of a longer word or number: 5 is not in 15, -5
/// or 5.2.
fn contains_whole(text: &str, wanted: &str) -> bool {
    wanted.is_empty()
        || text.match_indices(wanted).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + wanted.len()..]);
            let goes_back = (before.ends_with(|c| joins(c) || c == '-')
                && !wanted.starts_with(is_unspaced))
                || before
                    .strip_suffix(['.', ','])
                    .is_some_and(|rest| rest.ends_with(char::is_numeric));
            let goes_on = (after.starts_with(joins) && !wanted.ends_with(is_unspaced))
                || after
                    .strip_prefix(['.', ','])
                    .is_some_and(|rest| rest.starts_with(char::is_numeric));
            !goes_back && !goes_on
        })
}

/// Whether a character makes one word with a letter or a digit beside it.
fn joins(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// Thai, Khmer, Japanese, Chinese and their neighbours put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}')
}

/// Drops what nobody can see at the ends of lines and of the text.
fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    text.lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_is_as_strict_as_it_says() {
        let passes = |comparison, printed| agree(comparison, &tidy("5 apples\n"), &tidy(printed));
        assert!(passes(Strictness::Lines, "5 apples \r\n\r\n"));
        assert!(!passes(Strictness::Lines, "5  apples\n"));
        assert!(passes(Strictness::Words, "5\n  apples"));
        assert!(!passes(Strictness::Words, "Total: 5 apples"));
        assert!(passes(Strictness::Contains, "How many? Total:5 apples."));
        assert!(agree(
            Strictness::Contains,
            "是闰年",
            "请输入年份2024年是闰年啊"
        ));
        assert!(agree(Strictness::Contains, "5", "共有5个"));
        assert!(!agree(Strictness::Contains, "5个", "共有15个"));
        for other in ["15 apples", "-5 apples", "2.5 apples", "5 applesauce"] {
            assert!(!passes(Strictness::Contains, other), "{other}");
        }
    }
}
