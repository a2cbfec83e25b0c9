//! Canvas's names: `<name>[_LATE]_<user>_<attachment>_<file>`.

use super::{Holds, Label, TYPED_ANSWER, is_number};
use crate::results::{HandedIn, Student};

pub fn label(name: &str) -> Option<Label> {
    let fields: Vec<&str> = name.split('_').collect();
    anonymous(&fields).or_else(|| named(&fields))
}

fn is_late_marker(field: &str) -> bool {
    field.eq_ignore_ascii_case("late")
}

fn is_id(field: &str) -> bool {
    is_number(field) && !field.starts_with('0')
}

/// What the fields after the student's id hold, and the attachment's id if there is one.
fn contents<'a>(fields: &[&'a str]) -> Option<(Holds, Option<&'a str>)> {
    match fields {
        ["text.html" | "link.html"] => Some((Holds::Record(TYPED_ANSWER), None)),
        [attachment, file @ ..] if is_id(attachment) && !file.concat().is_empty() => {
            Some((Holds::File(file.join("_")), Some(attachment)))
        }
        _ => None,
    }
}

fn handed_in(is_late: bool) -> HandedIn {
    if is_late {
        HandedIn::Late
    } else {
        HandedIn::OnTime
    }
}

fn anonymous(fields: &[&str]) -> Option<Label> {
    let is_late = is_late_marker(fields.first()?);
    let ["anon", code, rest @ ..] = &fields[usize::from(is_late)..] else {
        return None;
    };
    let (holds, attachment) = contents(rest)?;
    let return_as = attachment.map(|attachment| format!("anon_{code}_{attachment}_"));
    let id = format!("anon_{code}");
    let student = Student {
        name: Some(id.clone()),
        return_as,
        ..Student::default()
    };
    Some(Label {
        id,
        student,
        handed_in: handed_in(is_late),
        holds,
        ..Label::default()
    })
}

fn named(fields: &[&str]) -> Option<Label> {
    // A name may end in a number and a file's name may begin with one, but ids are seldom short.
    let places = || {
        (1..fields.len()).filter(|&at| is_id(fields[at]) && contents(&fields[at + 1..]).is_some())
    };
    let at = places()
        .next()
        .filter(|&at| is_late_marker(fields[at - 1]))
        .or_else(|| places().find(|&at| fields[at].len() >= 3))
        .or_else(|| places().next())?;
    let is_late = at > 1 && is_late_marker(fields[at - 1]);
    let name_fields = &fields[..at - usize::from(is_late)];
    let (name, user) = (name_fields.join("_"), fields[at]);
    if name.chars().any(|c| c.is_ascii_uppercase() || c == ' ') {
        return None;
    }
    let (holds, attachment) = contents(&fields[at + 1..])?;
    // Canvas takes the first two numbers in a returned file's name for the ids.
    let words: Vec<&str> = name_fields
        .iter()
        .copied()
        .filter(|field| !is_number(field))
        .collect();
    let student = Student {
        name: Some(name.clone()).filter(|name| !name.is_empty()),
        site_id: Some(user.into()),
        return_as: attachment.map(|attachment| format!("{}_{user}_{attachment}_", words.join("_"))),
        ..Student::default()
    };
    Some(Label {
        id: format!("{name}_{user}"),
        student,
        handed_in: handed_in(is_late),
        holds,
        ..Label::default()
    })
}
