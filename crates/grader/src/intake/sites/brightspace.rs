//! Brightspace's names: `<number>-<number> - <Full Name> - Jan 22, 2027 458 PM`, and then any file's name.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use super::{Attempt, Holds, Label, handed_in_at, is_number};
use crate::assignment::Policy;
use crate::intake::clock;
use crate::results::Student;

#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    /// One is the student's, and the other the assignment's.
    pub numbers: [&'a str; 2],
    pub person: String,
    pub attempt: Attempt,
    pub holds: Holds,
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    let fields: Vec<&str> = name.split(" - ").collect();
    let (first, second) = fields[0]
        .split_once('-')
        .filter(|(a, b)| is_number(a) && is_number(b))?;
    let has_year = |field: &str| {
        field
            .split([' ', ','])
            .any(|word| word.len() == 4 && word.starts_with("20") && is_number(word))
    };
    let at = (2..fields.len()).find(|&at| has_year(fields[at]))?;
    let file = fields[at + 1..].join(" - ");
    Some(Name {
        numbers: [first, second],
        person: fields[1..at].join(" - "),
        attempt: Attempt {
            clock: time(fields[at]),
            written: fields[at].into(),
        },
        holds: if file.is_empty() {
            Holds::Files
        } else {
            Holds::File(file)
        },
    })
}

/// Puts back the colon, which a file's name cannot hold.
fn time(written: &str) -> Option<DateTime> {
    let end = written.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (hours, minutes) = written.split_at_checked(end.checked_sub(2)?)?;
    clock::parse(&format!(
        "{}:{minutes}",
        hours.trim_end_matches(['_', ':', '.', '-'])
    ))
    .ok()?
    .clock()
}

pub(super) fn labels<'a>(
    names: impl Iterator<Item = &'a String>,
    policy: Option<&Policy>,
) -> BTreeMap<String, Label> {
    let parsed: Vec<(&String, Name<'_>)> = names
        .filter_map(|name| Some((name, parse(name)?)))
        .collect();
    let variety = |at: usize| {
        parsed
            .iter()
            .map(|(_, name)| name.numbers[at])
            .collect::<BTreeSet<_>>()
            .len()
    };
    let own = usize::from(variety(1) > variety(0));
    let label = |name: Name<'_>| Label {
        id: format!("{}_{}", name.person, name.numbers[own]),
        student: Student {
            name: Some(name.person),
            site_id: Some(name.numbers[own].into()),
            ..Student::default()
        },
        handed_in: handed_in_at(name.attempt.clock, policy),
        attempt: name.attempt,
        holds: name.holds,
        doubt: None,
    };
    parsed
        .into_iter()
        .map(|(written, name)| (written.clone(), label(name)))
        .collect()
}
