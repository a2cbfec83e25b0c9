//! All that the page of one submission shows.

use std::cmp::Reverse;
use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::actions::accept;
use super::session::MarkingSession;
use super::{graded_copy, highlight};
use crate::assignment::GroupKind;
use crate::marks::{Act, Comment, Decision, Edited, Entry, Ledger, Marking};
use crate::report::Feedback;
use crate::results::{CaseResult, Graded, HandedIn, Step, sentences};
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

pub fn context(session: &MarkingSession, place: usize, middle: Middle) -> anyhow::Result<Value> {
    let (graded, files) = (&session.all()[place], session.files(place)?);
    let examination = &graded.examination;
    let doubts = examination
        .doubts
        .iter()
        .filter(|doubt| !doubt.is_routine());
    let doubts = doubts.map(|doubt| context! { sentence => doubt.to_string(), kind => doubt.can_be_settled().then(|| doubt.kind()) });
    Ok(context! {
        key => &*session.class.keys[place],
        sight => session.sight(place),
        name => session.name(place),
        graded => Serde(graded),
        groups => Serde(Feedback::new(&session.class.results, graded).groups),
        handed_in => handed_in(session, graded),
        doubts => doubts.collect::<Value>(),
        failed => Serde(failed_cases(graded)),
        step_points => step_points(session),
        similar => similar(session, place),
        middle => self::middle(session, place, middle, &files)?,
        paths => files.iter().map(|file| file.path.clone()).collect::<Value>(),
        marking => session.marking().ok().map(|marking| marking_of(session, &marking, place)),
    })
}

/// What each step of a search is worth, if the assignment gives credit for them.
fn step_points(session: &MarkingSession) -> Option<Vec<f64>> {
    let assignment = &session.snapshot().ok()?.assignment;
    let credit = assignment.search_credit.as_ref()?;
    let automatic = assignment
        .groups
        .iter()
        .filter(|group| group.kind != GroupKind::Manual);
    let points: f64 = automatic.map(|group| group.points).sum();
    Some(Step::ALL.map(|step| points * credit.share_of(step)).into())
}

/// In the deadline's own zone.
fn handed_in(session: &MarkingSession, graded: &Graded) -> Option<String> {
    let policy = session
        .snapshot()
        .ok()
        .and_then(|snapshot| snapshot.assignment.policy.as_ref());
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

fn pairs<'d>(session: &'d MarkingSession, id: &'d str) -> impl Iterator<Item = (&'d Pair, usize)> {
    let all = session
        .class
        .comparison
        .get()
        .into_iter()
        .flat_map(|comparison| &comparison.pairs);
    let own = all.filter(move |pair| pair.a == id || pair.b == id).take(5);
    own.filter_map(move |pair| {
        Some((
            pair,
            session.place_of_id(if pair.a == id { &pair.b } else { &pair.a })?,
        ))
    })
}

/// None while the class is still being compared.
fn similar(session: &MarkingSession, place: usize) -> Option<Value> {
    session.class.comparison.get()?;
    let matches = pairs(session, &session.all()[place].id).map(|(pair, other)| context! {
        key => &*session.class.keys[other], name => session.name(other), percent => (pair.score * 100.0).round() as u32,
    });
    Some(matches.collect())
}

fn middle(
    session: &MarkingSession,
    place: usize,
    middle: Middle,
    files: &[SourceFile],
) -> anyhow::Result<Value> {
    let id = &session.all()[place].id;
    if let Middle::Beside(other) = middle
        && let Some(comparison) = session.class.comparison.get()
        && let Some((pair, _)) = pairs(session, id).find(|(_, with)| *with == other)
    {
        let name = |id: &str| {
            session
                .place_of_id(id)
                .map(|place| session.name(place))
                .unwrap_or_default()
        };
        return Ok(
            context! { shows => "beside", pair => side_by_side(comparison, pair, &name), other => &*session.class.keys[other] },
        );
    }
    if let Middle::Editor = middle {
        return editor(session, id, files);
    }
    let listings = files.iter().map(|file| {
        let is_code = session
            .snapshot()
            .is_ok_and(|snapshot| snapshot.assignment.language_of(&file.path).is_some());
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

fn editor(session: &MarkingSession, id: &str, files: &[SourceFile]) -> anyhow::Result<Value> {
    let originals = graded_copy::editable(files, &session.snapshot()?.assignment);
    let (tried, taken) = (
        session.graded_copies.get(id),
        taken_edit(session.ledger(), id),
    );
    let edited = tried
        .map(|graded_copy| &graded_copy.files[..])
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
        diff => graded_copy::diff(&originals, edited),
        is_taken => taken.is_some(),
        trial => tried.map(|graded_copy| context! {
            id => &*graded_copy.id,
            score => graded_copy.score,
            doubts => sentences(&graded_copy.doubts()),
            compiler_messages => &*graded_copy.graded.examination.compiler_messages,
            failed => Serde(Vec::from_iter(graded_copy.graded.examination.failures().take(3))),
        }),
    })
}

fn marking_of(session: &MarkingSession, marking: &Marking, place: usize) -> Value {
    let standing = session.ledger().standing(&session.all()[place].id);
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
        if_accepted => score_if_accepted(session, place),
        earlier_comments => earlier_comments(session.ledger()),
        history => history(session, marking, place),
    }
}

/// So that a marker sees the very number that they accept.
fn score_if_accepted(session: &MarkingSession, place: usize) -> Option<f64> {
    let (snapshot, ledger) = (session.snapshot().ok()?, session.ledger());
    let changes = accept(session, place)
        .ok()?
        .into_iter()
        .map(|decision| session.change(place, decision));
    let mut graded_copy = ledger.extract(&session.all()[place].id);
    graded_copy.add(Entry {
        id: String::new(),
        at: jiff::Timestamp::MAX,
        by: String::new(),
        changes: changes.collect(),
        undoes: None,
    });
    snapshot.record.works[place]
        .graded(&Marking::new(&snapshot.assignment, &graded_copy))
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
fn history(session: &MarkingSession, marking: &Marking, place: usize) -> Value {
    let acts = Vec::from_iter(session.ledger().history(&session.all()[place].id));
    let entries = acts.chunk_by(|a, b| a.entry.id == b.entry.id).rev().map(|acts: &[Act]| {
        let entry = acts[0].entry;
        context! {
            id => &*entry.id,
            by => &*entry.by,
            at => entry.at.strftime("%Y-%m-%d %H:%M UTC").to_string(),
            did => acts.iter().map(|act| marking.describe(&act.change.decision)).collect::<Value>(),
            undone_by => session.ledger().undoing(entry).map(|undo| undo.by.clone()),
        }
    });
    entries.collect()
}
