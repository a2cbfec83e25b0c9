//! The queue: the screen that lists the class and shows which submissions need review. This file
//! builds the queue's table and filters, and counts the marker's progress. It also chooses the
//! submission that the "Next unmarked" button opens.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::claims::NEXT_PAGE;
use super::class::short_digest;
use super::form::ActionReply;
use super::session::MarkingSession;
use crate::report::main_problem;
use crate::results::{Doubt, Graded, sentences};
use crate::text::counted;

#[derive(Serialize)]
pub struct MarkingProgress {
    done: usize,
    total: usize,
}

#[derive(Serialize)]
pub struct QueueTable<'a> {
    /// One row for every submission in the class. The submissions that need review come first.
    rows: Vec<QueueRow<'a>>,
    /// The filters for this marker's submissions that need review: one for each kind of doubt, and
    /// one for each repair that several submissions share.
    filters: Vec<QueueFilter>,
    sections: BTreeSet<&'a str>,
}

#[derive(Serialize)]
struct QueueFilter {
    tag: String,
    title: String,
    count: usize,
    /// The doubt's kind, if a marker can settle it for all the listed submissions at once.
    kind: Option<String>,
}

#[derive(Serialize)]
struct QueueRow<'a> {
    key: &'a str,
    token: String,
    name: String,
    /// The student's and submission's ids, which the search box also matches.
    ids: String,
    section: Option<&'a str>,
    score: Option<f64>,
    status: RowStatus,
    /// The tags of the filters that show this row, separated by spaces.
    tags: String,
    reason: String,
    detail: String,
    holder: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum RowStatus {
    Review,
    Waiting,
    Done,
}

fn mine(session: &MarkingSession) -> impl Iterator<Item = (usize, &Graded)> {
    session
        .all()
        .iter()
        .enumerate()
        .filter(|(index, _)| session.is_mine(*index))
}

pub fn progress(session: &MarkingSession) -> MarkingProgress {
    let needed = mine(session).filter(|(index, graded)| {
        graded.needs_review || session.class.needed_review_at_first[*index]
    });
    let (done, left): (Vec<_>, Vec<_>) = needed.partition(|(_, graded)| !graded.needs_review);
    MarkingProgress {
        done: done.len(),
        total: done.len() + left.len(),
    }
}

/// Chooses the next submission that needs review, reserves it for this marker, and returns a reply
/// that opens it. `leaving` and submissions that are open elsewhere are never chosen. Submissions
/// with a doubt come first, grouped by its kind, and then those that only need a mark. Submissions
/// that the marker skipped come last.
pub fn claim_next(
    session: &mut MarkingSession,
    page: &str,
    leaving: Option<usize>,
) -> anyhow::Result<ActionReply> {
    let claims = session.claim_lock.all_except_page(page);
    let open =
        mine(session).filter(|(index, graded)| graded.needs_review && Some(*index) != leaving);
    let (free, held): (Vec<_>, Vec<_>) =
        open.partition(|(_, graded)| claims.holder(&graded.id).is_none());
    let next = free.into_iter().min_by_key(|(_, graded)| {
        let doubt = graded.examination.non_routine_doubts().next();
        (
            session.skipped.iter().position(|id| *id == graded.id),
            doubt.is_none(),
            doubt.map(|doubt| doubt.kind()),
        )
    });
    let (next, held) = (next.map(|(index, _)| index), held.len());
    session.claim(NEXT_PAGE, next)?;
    let message = match next {
        Some(_) => String::new(),
        None if held == 0 => "There is nothing else to mark.".into(),
        None => format!(
            "There is nothing else for you to mark, except {} open in another marker's page or \
             another tab.",
            counted(held, "submission")
        ),
    };
    Ok(ActionReply {
        go: Some(next.map_or("?".into(), |index| session.query_of(index))),
        ..ActionReply::with_message(message)
    })
}

pub fn table(session: &MarkingSession) -> QueueTable<'_> {
    let (claims, mut filters) = (session.claim_lock.others(), BTreeMap::new());
    let rows = session.all().iter().enumerate().map(|(index, graded)| {
        let mut tags = Vec::new();
        if session.is_mine(index) {
            tags.push("mine".to_owned());
            tags.extend(graded.needs_review.then(|| "open".into()));
            tags.extend((graded.needs_review && !graded.is_doubtful()).then(|| "waiting".into()));
            for filter in filters_of(graded) {
                if !tags.contains(&filter.tag) {
                    tags.push(filter.tag.clone());
                    filters.entry(filter.tag.clone()).or_insert(filter).count += 1;
                }
            }
        }
        let holder = claims.holder(&graded.id).map(String::from);
        row(session, index, tags.join(" "), holder)
    });
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|row| row.status);
    filters.retain(|tag: &String, filter: &mut QueueFilter| {
        !tag.starts_with("repair-") || filter.count > 1
    });
    QueueTable {
        sections: rows.iter().filter_map(|row| row.section).collect(),
        filters: filters.into_values().collect(),
        rows,
    }
}

fn row(
    session: &MarkingSession,
    index: usize,
    tags: String,
    holder: Option<String>,
) -> QueueRow<'_> {
    let graded = &session.all()[index];
    let doubts = Vec::from_iter(graded.examination.non_routine_doubts().cloned());
    let mut titles = Vec::from_iter(doubts.iter().map(Doubt::title));
    titles.dedup();
    let ids = graded.students.iter().flat_map(|student| {
        [
            &student.site_id,
            &student.student_id,
            &student.username,
            &student.email,
        ]
    });
    let ids = ids
        .flatten()
        .chain([&graded.id])
        .filter(|_| !session.view.hides_names);
    QueueRow {
        key: &session.class.keys[index],
        token: session.state_token(index),
        name: session.name(index),
        ids: Vec::from_iter(ids.map(String::as_str)).join(" "),
        section: session.class.section(index),
        score: graded.score,
        status: match graded.needs_review {
            true if graded.is_doubtful() => RowStatus::Review,
            true => RowStatus::Waiting,
            false => RowStatus::Done,
        },
        reason: titles.join(". "),
        detail: if doubts.is_empty() {
            main_problem(graded)
        } else {
            sentences(&doubts)
        },
        tags,
        holder,
    }
}

/// Returns the filters that list this submission, each with a count of 0.
fn filters_of(graded: &Graded) -> Vec<QueueFilter> {
    let for_doubts = graded
        .examination
        .non_routine_doubts()
        .map(|doubt| QueueFilter {
            tag: format!("doubt-{}", doubt.kind()),
            title: doubt.title().into(),
            count: 0,
            kind: doubt.can_be_settled().then(|| doubt.kind()),
        });
    let for_repair = repair_of(graded)
        .filter(|_| graded.needs_review)
        .map(|diff| QueueFilter {
            tag: format!(
                "repair-{}",
                short_digest(&String::from_iter(diff.split_whitespace()))
            ),
            title: format!(
                "The same automatic fix: {}",
                &diff[..diff.floor_char_boundary(80)]
            ),
            count: 0,
            kind: None,
        });
    for_doubts.chain(for_repair).collect()
}

/// Returns the diff of the submission's repair on one line, or `None` if there is no repair or no
/// diff.
fn repair_of(graded: &Graded) -> Option<String> {
    let edits = graded.examination.repair.as_ref()?.edits.iter();
    let diffs: Option<Vec<&str>> = edits.map(|edit| edit.diff.as_deref()).collect();
    Some(Vec::from_iter(diffs?.into_iter().flat_map(str::split_whitespace)).join(" "))
}
