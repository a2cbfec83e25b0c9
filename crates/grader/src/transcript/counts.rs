//! Finds the answer in the output of a program that was asked to count tours. The output may have
//! other numbers too, such as the board size, a time or a count of calls. Each number is rated by
//! the words around it, and the numbers with the best rating are returned.

use std::collections::HashMap;

use super::remark::masked;
use super::words::{KNOWN, any_in, is_in, words};
use crate::text::pattern;

// Matches numbers that are never a count of tours, such as "5x5", "(0, 4)", "0.35", "12ms" and
// "e4".
pattern!(
    OTHER_NUMBERS = r"(?i)\d+ ?(?:x|×|\*|by|-by-) ?\d+|[(\[]\d+, ?\d+[)\]]|\d+[.:]\d+|\b\d+[a-zµ]+\b|\b[a-h]\d\b"
);
pattern!(NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+\b|\d+)");

/// The number of lines to read from the end of the output. The answer comes last, and may follow a
/// long log.
const LINES_READ: usize = 2000;
/// The number of bytes to read from the end of each line.
const LONGEST_LINE: usize = 400;
/// The most numbers to keep in each list of [`Counts`].
const MOST_KEPT: usize = 8;

/// The numbers in an output that may be its count of tours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The most likely counts, without repeats, in the order in which each was last printed.
    pub values: Vec<i64>,
    /// Whether the words around `values` say that they count tours, as in "304 tours".
    pub are_named: bool,
    /// The last few numbers that are less likely to be the count. Numbers in progress logs are left
    /// out.
    pub others: Vec<i64>,
}

/// How likely a number is to be the requested count, from least likely to most likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CountLikelihood {
    /// A number in a progress log, such as "Tour 304 found". Only the last of these can be the
    /// answer.
    Logged,
    /// A count of circuits, when the program was asked to count all tours.
    Part,
    Bare,
    Named,
    /// A count of circuits, when the program was asked to count circuits.
    Circuits,
}

/// Returns the numbers in `text` that may be the count of tours, or of circuits if `of_circuits` is
/// set.
pub fn find(text: &str, of_circuits: bool) -> Counts {
    let mut lines = Vec::from_iter(
        text.lines()
            .rev()
            .take(LINES_READ)
            .map(|line| &line[line.ceil_char_boundary(line.len().saturating_sub(LONGEST_LINE))..]),
    );
    lines.reverse();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for line in &lines {
        *repeats.entry(masked(line)).or_default() += 1;
    }
    let mut found = Vec::new();
    for line in lines {
        let is_a_log = repeats[&masked(line)] > 1;
        for (likelihood, value) in rated_numbers(line, of_circuits) {
            found.push((
                if is_a_log {
                    CountLikelihood::Logged
                } else {
                    likelihood
                },
                value,
            ));
        }
    }
    let best = found.iter().map(|(likelihood, _)| *likelihood).max();
    let most = if best == Some(CountLikelihood::Logged) {
        1
    } else {
        MOST_KEPT
    };
    let weaker = found.iter().rev().filter(|(likelihood, _)| {
        Some(*likelihood) < best && *likelihood > CountLikelihood::Logged
    });
    let others = weaker.take(MOST_KEPT).map(|(_, value)| *value).collect();
    let mut values = Vec::new();
    for (likelihood, value) in found.into_iter().rev() {
        if Some(likelihood) == best && values.len() < most && !values.contains(&value) {
            values.insert(0, value);
        }
    }
    Counts {
        values,
        others,
        are_named: best >= Some(CountLikelihood::Named),
    }
}

/// Returns each number on `line` that may be a count, with its rating. A row of a board gives none.
fn rated_numbers(line: &str, of_circuits: bool) -> Vec<(CountLikelihood, i64)> {
    let line = OTHER_NUMBERS.replace_all(line, " ");
    let numbers = Vec::from_iter(NUMBER.find_iter(&line));
    let is_a_row = numbers.len() > 2 && !line.contains(char::is_alphabetic);
    let rated = numbers.iter().filter(|_| !is_a_row).filter_map(|number| {
        let likelihood = likelihood(&line[..number.start()], &line[number.end()..], of_circuits)?;
        Some((likelihood, number.as_str().replace(',', "").parse().ok()?))
    });
    rated.collect()
}

/// Rates a number by the text `before` and `after` it on its line. Returns `None` if the number is
/// clearly not a count of tours, as in "row 3" or "12 seconds".
fn likelihood(before: &str, after: &str, of_circuits: bool) -> Option<CountLikelihood> {
    let ends_a_clause = |c: char| c.is_ascii_digit() || ",;().!".contains(c);
    let label = words(before.rsplit(ends_a_clause).next().unwrap_or_default());
    let noun = words(
        after
            .split(|c| ends_a_clause(c) || c == ':')
            .next()
            .unwrap_or_default(),
    );
    let (last, near) = (
        label.last().map_or("", String::as_str),
        &noun[..noun.len().min(5)],
    );
    let is_a_value =
        before.trim_end().ends_with([':', '=', '>']) || is_in("is are was were of", last);
    let subject = near
        .iter()
        .find(|word| is_in(&KNOWN.counted, word) || is_in(&KNOWN.not_counted, word));
    let is_a_place = is_in(&KNOWN.places, last) && !before.trim_end().ends_with(':');
    // "Tried 1735079 paths" counts the work of the search, not the tours.
    let is_work =
        is_in(&KNOWN.tried, last) || near.iter().take(2).any(|word| is_in(&KNOWN.tried, word));
    if is_a_place || is_work {
        None
    } else if is_in("tour solution path route number no", last) && !is_a_value {
        Some(CountLikelihood::Logged)
    } else if is_about_circuits(&[&label, near].concat()) && !any_in(&KNOWN.not_counted, near) {
        Some(if of_circuits {
            CountLikelihood::Circuits
        } else {
            CountLikelihood::Part
        })
    } else if let Some(subject) =
        subject.filter(|_| !is_in(&KNOWN.breaks, &near[0]) || is_in(&KNOWN.not_counted, &near[0]))
    {
        is_in(&KNOWN.counted, subject).then_some(CountLikelihood::Named)
    } else if label
        .iter()
        .rev()
        .take(3)
        .any(|word| is_in(&KNOWN.not_counted, word))
        && !any_in(&KNOWN.counted, &label)
    {
        None
    } else if any_in("total count found", &label)
        || (is_a_value && any_in(&KNOWN.counted, &words(before)))
    {
        Some(CountLikelihood::Named)
    } else {
        Some(CountLikelihood::Bare)
    }
}

fn is_about_circuits(clause: &[String]) -> bool {
    any_in("closed circuit* cycle* reentrant entrant", clause) && !any_in("open not", clause)
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn the_count_is_told_from_other_numbers() {
        for text in [
            "304",
            "There are 304 tours of the 5x5 board from (0, 0).",
            "From row 0, column 0 on a board of size 5 there are 304 different knight's tours",
            "Number of tours on a 5 by 5 board starting at 0 0 is 304\nTime: 12 ms",
            "Tours: 304, calls: 1735079",
            "Found 304 in 0.35 s (1,735,079 moves tried)",
            "Tour 608 found\nTotal: 304",
            "Tours so far: 303\nTours so far: 304",
            "1 14 9 20 3\n24 19 2 15 10\nTotal solutions = 304\nElapsed 2 seconds",
            "n = 5, row = 0, col = 0 -> 304 tours",
            "Total moves: 99\nTotal tours: 304",
            "There are 304 tours.\nTried 1735079 paths in 0.2 seconds.",
            "304 tours, of which 0 are closed",
        ] {
            assert_eq!(find(text, false).values, [304], "{text}");
        }
    }

    #[test]
    fn a_log_is_not_the_total() {
        let log: String = (1..=304)
            .map(|tour| format!("Tour {tour} found\n"))
            .collect();
        assert_eq!(find(&(log + "There are 608 tours."), false).values, [608]);
        assert_eq!(find("1,728 tours", false).values, [1728]);
        for text in [
            "Found 4542 tours, of which 16 are closed.",
            "Closed tours: 16\nAll tours: 4542",
        ] {
            assert_eq!(
                [false, true].map(|closed| find(text, closed).values),
                [[4542], [16]]
            );
        }
        assert!(
            find("No tours from (0, 1) on 5x5.", false)
                .values
                .is_empty()
        );
    }
}
