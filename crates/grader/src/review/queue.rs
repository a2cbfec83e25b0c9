//! What needs a person, in what order, and the page that lists it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::claims::Claims;
use super::form::Done;
use super::session::MarkingSession;
use crate::report::main_problem;
use crate::results::Graded;
use crate::text::counted;

#[derive(Serialize)]
pub struct Progress {
    done: usize,
    total: usize,
}

#[derive(Serialize)]
pub struct Section {
    /// `doubt`, `waiting`, `repair` or `done`.
    shows: &'static str,
    title: String,
    /// Of the doubt, if it can be settled for them all.
    kind: Option<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    key: String,
    sight: String,
    name: String,
    score: Option<f64>,
    reason: String,
    holder: Option<String>,
}

fn mine(session: &MarkingSession) -> impl Iterator<Item = (usize, &Graded)> {
    session
        .all()
        .iter()
        .enumerate()
        .filter(|(place, _)| session.is_mine(*place))
}

pub fn progress(session: &MarkingSession) -> Progress {
    let needed = mine(session)
        .filter(|(place, graded)| graded.needs_review || session.class.needed_a_person[*place]);
    let (done, left): (Vec<_>, Vec<_>) = needed.partition(|(_, graded)| !graded.needs_review);
    Progress {
        done: done.len(),
        total: done.len() + left.len(),
    }
}

/// Claims the next that needs a person: doubts first, kind by kind, and those that were passed over
/// last.
pub fn hand_out(session: &mut MarkingSession, leaving: Option<usize>) -> anyhow::Result<Done> {
    let claims = session.claim_lock.others();
    let open =
        mine(session).filter(|(place, graded)| graded.needs_review && Some(*place) != leaving);
    let (free, held): (Vec<_>, Vec<_>) =
        open.partition(|(_, graded)| claims.holder(&graded.id).is_none());
    let next = free.into_iter().min_by_key(|(_, graded)| {
        let doubt = graded
            .examination
            .doubts
            .iter()
            .find(|doubt| !doubt.is_routine());
        (
            session.skipped.iter().position(|id| *id == graded.id),
            doubt.is_none(),
            doubt.map(|doubt| doubt.kind()),
        )
    });
    let (next, held) = (next.map(|(place, _)| place), held.len());
    session.claim(next)?;
    Ok(match next {
        Some(place) => Done {
            go: Some(format!("?s={}", session.class.keys[place])),
            ..Done::default()
        },
        None if held == 0 => Done {
            go: Some("?".into()),
            ..Done::saying("There is no other to mark.")
        },
        None => Done {
            go: Some("?".into()),
            ..Done::saying(format!(
                "Other markers have the last {}.",
                counted(held, "submission")
            ))
        },
    })
}

pub fn sections(session: &MarkingSession) -> Vec<Section> {
    let claims = session.claim_lock.others();
    let mut doubts: BTreeMap<String, Section> = BTreeMap::new();
    let mut repairs: BTreeMap<String, Section> = BTreeMap::new();
    let mut waiting = Section::new("waiting", "Waiting only for your mark".into(), None);
    let mut done = Section::new("done", "Needing nobody".into(), None);
    for (place, graded) in mine(session) {
        let row = |reason: String| Row::new(session, &claims, place, reason);
        for doubt in graded
            .examination
            .doubts
            .iter()
            .filter(|doubt| !doubt.is_routine())
        {
            let kind = doubt.kind();
            let section = Section::new(
                "doubt",
                heading(&kind),
                doubt.can_be_settled().then(|| kind.clone()),
            );
            doubts
                .entry(kind)
                .or_insert(section)
                .add(row(doubt.to_string()));
        }
        if let Some(diff) = repair_of(graded) {
            let section = Section::new("repair", "The same repair".into(), None);
            repairs
                .entry(diff.split_whitespace().collect())
                .or_insert(section)
                .add(row(diff));
        }
        match graded.needs_review {
            true if graded.is_doubtful() => {}
            true => waiting.add(row(main_problem(graded))),
            false => done.add(row(main_problem(graded))),
        }
    }
    repairs.retain(|_, section| section.rows.len() > 1);
    let all = doubts
        .into_values()
        .chain(repairs.into_values())
        .chain([waiting, done]);
    all.filter(|section| !section.rows.is_empty()).collect()
}

fn repair_of(graded: &Graded) -> Option<String> {
    let edits = graded.examination.repair.as_ref()?.edits.iter();
    let diffs: Option<Vec<&str>> = edits.map(|edit| edit.diff.as_deref()).collect();
    let lines = diffs?.into_iter().flat_map(str::lines);
    Some(
        Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ")))
            .join("\n"),
    )
}

/// "Does not build" for `does-not-build`.
fn heading(kind: &str) -> String {
    kind[..1].to_uppercase() + &kind[1..].replace('-', " ")
}

impl Section {
    fn new(shows: &'static str, title: String, kind: Option<String>) -> Self {
        Self {
            shows,
            title,
            kind,
            rows: Vec::new(),
        }
    }

    /// Two doubts of one kind share a row.
    fn add(&mut self, row: Row) {
        match self.rows.last_mut().filter(|last| last.key == row.key) {
            Some(last) => last.reason += &format!("\n{}", row.reason),
            None => self.rows.push(row),
        }
    }
}

impl Row {
    fn new(session: &MarkingSession, claims: &Claims, place: usize, reason: String) -> Self {
        let graded = &session.all()[place];
        Self {
            key: session.class.keys[place].clone(),
            sight: session.sight(place),
            name: session.name(place),
            score: graded.score,
            holder: claims.holder(&graded.id).map(String::from),
            reason,
        }
    }
}
