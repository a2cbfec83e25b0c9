//! All that the page of one submission shows.

use std::cmp::Reverse;
use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::actions::accept;
use super::desk::Desk;
use super::{highlight, trial};
use crate::marks::{Act, Comment, Decision, Edited, Entry, Ledger, Marking};
use crate::report::Feedback;
use crate::results::{CaseResult, Graded, HandedIn};
use crate::similarity::{Pair, side_by_side};
use crate::text::SourceFile;

/// How many earlier comments are offered.
const MOST_COMMENTS: usize = 200;

/// What the middle of the page shows.
#[derive(Clone, Copy)]
pub enum Middle {
    Source,
    Editor,
    Beside(usize),
}

pub fn context(desk: &Desk, place: usize, middle: Middle) -> anyhow::Result<Value> {
    let (graded, files) = (&desk.all()[place], desk.files(place)?);
    let examination = &graded.examination;
    let doubts = examination
        .doubts
        .iter()
        .filter(|doubt| !doubt.is_routine());
    let doubts = doubts.map(|doubt| context! { sentence => doubt.to_string(), kind => doubt.can_be_settled().then(|| doubt.kind()) });
    Ok(context! {
        key => &*desk.class.keys[place],
        sight => desk.sight(place),
        name => desk.name(place),
        graded => Serde(graded),
        groups => Serde(Feedback::new(&desk.class.results, graded).groups),
        handed_in => handed_in(desk, graded),
        doubts => doubts.collect::<Value>(),
        failed => Serde(failed_cases(graded)),
        similar => similar(desk, place),
        middle => self::middle(desk, place, middle, &files)?,
        paths => files.iter().map(|file| file.path.clone()).collect::<Value>(),
        marking => desk.marking().ok().map(|marking| marking_of(desk, &marking, place)),
    })
}

/// In the deadline's own zone.
fn handed_in(desk: &Desk, graded: &Graded) -> Option<String> {
    let policy = desk
        .basis()
        .ok()
        .and_then(|basis| basis.assignment.policy.as_ref());
    match (graded.handed_in, policy) {
        (HandedIn::Unknown, _) => None,
        (HandedIn::At(instant), Some(policy)) => Some(policy.show(instant)),
        (other, _) => Some(other.to_string()),
    }
}

/// Hidden ones too. The first is the best example of what is wrong.
fn failed_cases(graded: &Graded) -> Vec<&CaseResult> {
    let mut failed = Vec::from_iter(
        graded
            .examination
            .failures()
            .filter(|case| case.exchange.is_some() || case.finding.detail.is_some()),
    );
    failed.sort_by_key(|case| {
        (
            case.finding.seen_bug().is_none(),
            case.finding.drawing.is_none(),
        )
    });
    failed
}

fn pairs<'d>(desk: &'d Desk, id: &'d str) -> impl Iterator<Item = (&'d Pair, usize)> {
    let all = desk
        .class
        .comparison
        .get()
        .into_iter()
        .flat_map(|comparison| &comparison.pairs);
    let own = all.filter(move |pair| pair.a == id || pair.b == id).take(5);
    own.filter_map(move |pair| {
        Some((
            pair,
            desk.place_of_id(if pair.a == id { &pair.b } else { &pair.a })?,
        ))
    })
}

/// None while the class is still being compared.
fn similar(desk: &Desk, place: usize) -> Option<Value> {
    desk.class.comparison.get()?;
    let matches = pairs(desk, &desk.all()[place].id).map(|(pair, other)| context! {
        key => &*desk.class.keys[other], name => desk.name(other), percent => (pair.score * 100.0).round() as u32,
    });
    Some(matches.collect())
}

fn middle(
    desk: &Desk,
    place: usize,
    middle: Middle,
    files: &[SourceFile],
) -> anyhow::Result<Value> {
    let id = &desk.all()[place].id;
    if let Middle::Beside(other) = middle
        && let Some(comparison) = desk.class.comparison.get()
        && let Some((pair, _)) = pairs(desk, id).find(|(_, with)| *with == other)
    {
        let name = |id: &str| {
            desk.place_of_id(id)
                .map(|place| desk.name(place))
                .unwrap_or_default()
        };
        return Ok(
            context! { shows => "beside", pair => side_by_side(comparison, pair, &name), other => &*desk.class.keys[other] },
        );
    }
    if let Middle::Editor = middle {
        return editor(desk, id, files);
    }
    let listings = files.iter().map(|file| {
        let is_code = desk
            .basis()
            .is_ok_and(|basis| basis.assignment.language_of(&file.path).is_some());
        context! {
            path => &*file.path,
            lines => Serde(highlight::lines(file, is_code)),
            is_cut => highlight::shown(file).len() < file.text().len(),
        }
    });
    Ok(context! { shows => "source", files => listings.collect::<Value>() })
}

fn taken_edit<'a>(ledger: &'a Ledger, id: &str) -> Option<&'a Edited> {
    ledger
        .standing(id)
        .into_iter()
        .find_map(|slot| match &slot.latest.change.decision {
            Decision::Edit { value } => value.as_ref(),
            _ => None,
        })
}

fn editor(desk: &Desk, id: &str, files: &[SourceFile]) -> anyhow::Result<Value> {
    let originals = trial::editable(files, &desk.basis()?.assignment);
    let (tried, taken) = (desk.trials.get(id), taken_edit(desk.ledger(), id));
    let edited = tried
        .map(|trial| &trial.files[..])
        .or(taken.map(|edit| &edit.files[..]))
        .unwrap_or_default();
    let shown = originals.iter().map(|old| {
        edited
            .iter()
            .find(|new| new.path == old.path)
            .unwrap_or(old)
    });
    Ok(context! {
        shows => "editor",
        files => Serde(Vec::from_iter(shown)),
        diff => trial::diff(&originals, edited),
        is_taken => taken.is_some(),
        trial => tried.map(|trial| context! {
            id => &*trial.id,
            score => trial.score,
            compiler_messages => &*trial.graded.examination.compiler_messages,
            failed => Serde(Vec::from_iter(trial.graded.examination.failures().take(3))),
        }),
    })
}

fn marking_of(desk: &Desk, marking: &Marking, place: usize) -> Value {
    let standing = desk.ledger().standing(&desk.all()[place].id);
    let (mut applied, mut comments) = (Vec::new(), Vec::new());
    for slot in standing {
        match &slot.latest.change.decision {
            Decision::Apply { item, value: true } => applied.push(item.clone()),
            Decision::Comment {
                comment,
                value: Some(value),
            } => comments.push(context! { id => &**comment, said => Serde(value) }),
            _ => {}
        }
    }
    context! {
        applied, comments,
        if_accepted => score_if_accepted(desk, place),
        earlier_comments => earlier_comments(desk.ledger()),
        history => history(desk, marking, place),
    }
}

/// So that a marker sees the very number that they accept.
fn score_if_accepted(desk: &Desk, place: usize) -> Option<f64> {
    let (basis, ledger) = (desk.basis().ok()?, desk.ledger());
    let changes = accept(desk, place)
        .ok()?
        .into_iter()
        .map(|decision| desk.change(place, decision));
    let mut trial = ledger.extract(&desk.all()[place].id);
    trial.add(Entry {
        id: String::new(),
        at: jiff::Timestamp::MAX,
        by: String::new(),
        changes: changes.collect(),
        undoes: None,
    });
    basis.record.works[place]
        .graded(&Marking::new(&basis.assignment, &trial))
        .score
}

/// The commonest first.
fn earlier_comments(ledger: &Ledger) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for change in ledger
        .entries()
        .filter(|entry| ledger.undoing(entry).is_none())
        .flat_map(|entry| &entry.changes)
    {
        if let Decision::Comment {
            value: Some(comment),
            ..
        } = &change.decision
        {
            *counts.entry(Comment::text(comment)).or_default() += 1;
        }
    }
    let mut texts = Vec::from_iter(counts);
    texts.sort_by_key(|&(text, count)| (Reverse(count), text));
    texts
        .into_iter()
        .take(MOST_COMMENTS)
        .map(|(text, _)| text.into())
        .collect()
}

/// The latest first.
fn history(desk: &Desk, marking: &Marking, place: usize) -> Value {
    let acts = Vec::from_iter(desk.ledger().history(&desk.all()[place].id));
    let entries = acts.chunk_by(|a, b| a.entry.id == b.entry.id).rev().map(|acts: &[Act]| {
        let entry = acts[0].entry;
        context! {
            id => &*entry.id,
            by => &*entry.by,
            at => entry.at.strftime("%Y-%m-%d %H:%M UTC").to_string(),
            did => acts.iter().map(|act| marking.describe(&act.change.decision)).collect::<Value>(),
            undone_by => desk.ledger().undoing(entry).map(|undo| undo.by.clone()),
        }
    });
    entries.collect()
}
