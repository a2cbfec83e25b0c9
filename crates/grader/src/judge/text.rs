//! Compares what a program printed with an expected text.

use super::diff::diff;
use super::ending::failure;
use crate::assignment::text::{Comparison, Settings, Task};
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::{Limits, Run};

/// The right output counts, whatever happened after it was printed.
pub fn judge(settings: &Settings, task: &Task, run: &Run, limits: &Limits) -> Finding {
    let (expected, printed) = (
        tidy(&task.output),
        tidy(&String::from_utf8_lossy(&run.stdout)),
    );
    let agrees = if settings.ignore_case {
        agree(
            settings.compare,
            &expected.to_lowercase(),
            &printed.to_lowercase(),
        )
    } else {
        agree(settings.compare, &expected, &printed)
    };
    let failure = failure(run, limits);
    // A program that prints without end would sooner or later print the expected words.
    let flooded = failure
        .as_ref()
        .is_some_and(|failure| failure.verdict == Verdict::OutputFlood);
    if agrees && !flooded {
        return Finding::new(Verdict::Correct, "the output is as expected");
    }
    failure.unwrap_or_else(|| {
        Finding::new(Verdict::Invalid, "the output is not what was expected")
            .with_bug(Bug::WrongOutput)
            .with_detail(diff(&expected, &printed))
    })
}

fn agree(comparison: Comparison, expected: &str, printed: &str) -> bool {
    let spaced = |text: &str| {
        format!(
            " {} ",
            text.split_whitespace().collect::<Vec<_>>().join(" ")
        )
    };
    match comparison {
        Comparison::Lines => expected == printed,
        Comparison::Words => spaced(expected) == spaced(printed),
        Comparison::Contains => contains_whole(&spaced(printed), spaced(expected).trim()),
    }
}

/// Whether `wanted` is in `text` other than as part of a longer word or number: 5 is not in 15, -5 or 5.2.
fn contains_whole(text: &str, wanted: &str) -> bool {
    text.match_indices(wanted).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + wanted.len()..]);
        let goes_back = before.ends_with(|c: char| c.is_alphanumeric() || c == '-')
            || before
                .strip_suffix(['.', ','])
                .is_some_and(|rest| rest.ends_with(char::is_numeric));
        let goes_on = after.starts_with(char::is_alphanumeric)
            || after
                .strip_prefix(['.', ','])
                .is_some_and(|rest| rest.starts_with(char::is_numeric));
        !goes_back && !goes_on
    })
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
        assert!(passes(Comparison::Lines, "5 apples \r\n\r\n"));
        assert!(!passes(Comparison::Lines, "5  apples\n"));
        assert!(passes(Comparison::Words, "5\n  apples"));
        assert!(!passes(Comparison::Words, "Total: 5 apples"));
        assert!(passes(Comparison::Contains, "How many? Total:5 apples."));
        for other in ["15 apples", "-5 apples", "2.5 apples", "5 applesauce"] {
            assert!(!passes(Comparison::Contains, other), "{other}");
        }
    }
}
