//! Prepares the template values for one submission's screen (`templates/sheet.html`). The screen
//! has three panes: what the grader found, the source code, and the mark with the forms that change
//! it.

use std::cmp::Reverse;
use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::class::short_digest;
use super::session::MarkingSession;
use super::{decisions, editor, highlight, recording};
use crate::marks::{AuthoredChange, Comment, Decision, Ledger, MarkTarget, Marking};
use crate::report::{Feedback, findings};
use crate::results::{CaseResult, Doubt, Graded, SearchStep, sentences};
use crate::similarity::{Pair, side_by_side};
use crate::text::SourceFile;

/// The largest number of earlier comments that are sent to the page for the marker to reuse.
const MOST_COMMENTS: usize = 200;

/// Returns the template values for the submission at `index`. `beside` is the index of a similar
/// submission. If it is given, a side-by-side comparison replaces the source code.
pub fn context(
    session: &mut MarkingSession,
    index: usize,
    beside: Option<usize>,
) -> anyhow::Result<Value> {
    // The page shows the score that the submission would get if the marker pressed Accept.
    let if_accepted = result_if_accepted(session, index);
    let session = &*session;
    let (graded, files) = (&session.all()[index], session.files(index)?);
    let (examination, shown) = (&graded.examination, if_accepted.as_ref().unwrap_or(graded));
    let doubts = examination.non_routine_doubts().map(|doubt| {
        context! {
            title => doubt.title(), sentence => doubt.to_string(),
            kind => doubt.can_be_settled().then(|| doubt.kind()),
        }
    });
    let messages = format!(
        "{} {}",
        examination.compiler_messages,
        sentences(&examination.doubts)
    );
    Ok(context! {
        key => &*session.class.keys[index],
        token => session.state_token(index),
        name => session.name(index),
        section => session.class.section(index),
        position => position(session, index),
        graded => Serde(graded),
        score => shown.score,
        steps => Serde(&shown.steps),
        groups => Serde(Feedback::new(&session.class.results, shown).groups),
        can_accept => if_accepted.is_some(),
        waives_lateness => examination.doubts.iter()
            .any(|doubt| matches!(doubt, Doubt::LateByUnknownTime | Doubt::TimeUnknown)),
        handed_in => graded.time_of_handing_in(),
        doubts => doubts.collect::<Value>(),
        named_lines => Serde(editor::named_lines(&messages, &files)),
        failed => Serde(failed_cases(graded)),
        step_points => step_points(session),
        similar => similar(session, index),
        beside => beside.and_then(|other| side_by_side_with(session, index, other)),
        files => files.iter().map(|file| listing(session, file)).collect::<Value>(),
        paths => files.iter().map(|file| file.path.clone()).collect::<Value>(),
        editor => editor::context(session, &graded.id, &files).ok(),
        marking => session.marking().ok()
            .map(|marking| marking_of(session, &marking, index, &files)),
    })
}

/// Returns the result that accepting would give, without saving anything. Returns `None` if the
/// submission cannot be accepted, for example because it has no score.
fn result_if_accepted(session: &mut MarkingSession, index: usize) -> Option<Graded> {
    let decisions = decisions::accept(session, index).ok()?.into_iter();
    let changes = decisions
        .map(|decision| session.change(index, decision))
        .collect();
    let entry = recording::entry(session, changes).ok()?;
    let mut preview = recording::preview(session, entry).ok()?;
    Some(preview.outcomes.pop()?.graded)
}

/// Returns the submission's position among this marker's submissions, and the keys of the previous
/// and next ones.
fn position(session: &MarkingSession, index: usize) -> Value {
    let indices =
        (0..session.all().len()).filter(|&other| other == index || session.is_mine(other));
    let (before, from_here): (Vec<_>, Vec<_>) = indices.partition(|&other| other < index);
    let key = |index: Option<&usize>| index.map(|&index| session.class.keys[index].clone());
    context! {
        number => before.len() + 1,
        total => before.len() + from_here.len(),
        previous => key(before.last()),
        next => key(from_here.get(1)),
    }
}

/// Returns the points that each step of the search is worth, or `None` if the assignment gives no
/// credit for steps.
fn step_points(session: &MarkingSession) -> Option<Vec<f64>> {
    let assignment = &session.snapshot().ok()?.assignment;
    let credit = assignment.search_credit.as_ref()?;
    Some(
        SearchStep::ALL
            .map(|step| assignment.automatic_points() * credit.share_of(step))
            .into(),
    )
}

/// Returns the failed test cases that have output or details to show, including hidden ones. The
/// clearest example of the problem comes first.
fn failed_cases(graded: &Graded) -> Vec<&CaseResult> {
    let mut failed = Vec::from_iter(graded.examination.failures());
    failed.retain(|case| case.exchange.is_some() || case.finding.detail.is_some());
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
            session.index_of_id(if pair.a == id { &pair.b } else { &pair.a })?,
        ))
    })
}

/// Returns the submissions that are most similar to this one, or `None` while the class is still
/// being compared.
fn similar(session: &MarkingSession, index: usize) -> Option<Value> {
    session.class.comparison.get()?;
    let matches = pairs(session, &session.all()[index].id).map(|(pair, other)| {
        context! {
            key => &*session.class.keys[other], name => session.name(other),
            percent => (pair.score * 100.0).round() as u32,
        }
    });
    Some(matches.collect())
}

fn side_by_side_with(session: &MarkingSession, index: usize, other: usize) -> Option<Value> {
    let (pair, _) = pairs(session, &session.all()[index].id).find(|(_, with)| *with == other)?;
    let name = |id: &str| {
        session
            .index_of_id(id)
            .map(|index| session.name(index))
            .unwrap_or_default()
    };
    Some(context! {
        pair => side_by_side(session.class.comparison.get()?, pair, &name),
        other => &*session.class.keys[other],
    })
}

fn listing(session: &MarkingSession, file: &SourceFile) -> Value {
    let snapshot = session.snapshot();
    let is_code =
        snapshot.is_ok_and(|snapshot| snapshot.assignment.language_of(&file.path).is_some());
    context! {
        path => &*file.path,
        lines => Serde(highlight::lines(file, is_code)),
        is_cut => highlight::shown(file).len() < file.text().len(),
    }
}

fn marking_of(
    session: &MarkingSession,
    marking: &Marking,
    index: usize,
    files: &[SourceFile],
) -> Value {
    let (graded, ledger) = (&session.all()[index], session.ledger());
    let comments = decisions::comments(session, index).into_iter().map(|(id, comment)| {
        context! { id, said => Serde(comment), is_on_its_line => is_on_its_line(comment, files) }
    });
    let told = findings(&session.class.results, graded)
        .into_iter()
        .map(|finding| {
            context! {
                id => short_digest(&finding.key), text => finding.text,
                is_struck_out => graded.struck_out.contains(&finding.key),
            }
        });
    let work = session
        .snapshot()
        .ok()
        .map(|snapshot| &snapshot.record.works[index]);
    let adjustment = work
        .map(|work| work.adjustment(marking))
        .unwrap_or_default();
    let (mut group_marks, mut due, mut days_late) = (HashMap::new(), None, None);
    for (decision, _) in adjustment.decisions() {
        match decision {
            Decision::Mark {
                of: MarkTarget::Group(name),
                value,
            } => _ = group_marks.insert(name, value),
            Decision::Due { value } => {
                due = value.map(|due| due.strftime("%Y-%m-%d %H:%M").to_string())
            }
            Decision::DaysLate { value, .. } => days_late = value,
            _ => {}
        }
    }
    let members = work
        .map(|work| work.members(marking, graded))
        .unwrap_or_default();
    let members = members.iter().map(|(member, _)| context! {
        name => if session.view.hides_names { "One member" } else { member.students[0].label() },
        score => member.score,
    });
    context! {
        applied => Serde(ledger.applied_items(&graded.id)),
        comments => comments.collect::<Value>(),
        findings => told.collect::<Value>(),
        members => members.collect::<Value>(),
        group_marks => Serde(group_marks), due, days_late,
        earlier_comments => earlier_comments(ledger),
        history => history(session, marking, index),
    }
}

/// Whether the comment is on a source line that still has the same text. The page lists all other
/// comments below the source code.
fn is_on_its_line(comment: &Comment, files: &[SourceFile]) -> bool {
    let Comment::OnALine(comment) = comment else {
        return false;
    };
    let source = files
        .iter()
        .find(|file| file.path == comment.file)
        .map(highlight::shown);
    let line = source
        .as_ref()
        .and_then(|text| text.lines().nth(comment.line.checked_sub(1)?));
    line.is_some_and(|line| decisions::quoted(line) == comment.code)
}

/// Returns the texts of the current comments on all submissions, for reuse. The most frequent come
/// first.
fn earlier_comments(ledger: &Ledger) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let acts = ledger.submissions().flat_map(|id| ledger.history(id));
    for act in acts {
        if let Decision::Comment {
            value: Some(comment),
            ..
        } = &act.change.decision
            && !ledger.is_undone(act)
            && ledger
                .replacement_of(act.entry, &act.change.submission)
                .is_none()
        {
            *counts.entry(comment.text()).or_default() += 1;
        }
    }
    let mut texts = Vec::from_iter(counts);
    texts.sort_by_key(|&(text, count)| (Reverse(count), text));
    let commonest = texts.into_iter().take(MOST_COMMENTS);
    commonest.map(|(text, _)| text.into()).collect()
}

/// Returns the submission's history, with one item for each action and the most recent first.
fn history(session: &MarkingSession, marking: &Marking, index: usize) -> Value {
    let (ledger, id) = (session.ledger(), &session.all()[index].id);
    let acts = Vec::from_iter(ledger.history(id));
    let entries = acts.chunk_by(|a, b| a.entry.id == b.entry.id).rev();
    let entries = entries.filter_map(|acts: &[AuthoredChange]| {
        let mut decisions = acts.iter().map(|act| &act.change.decision);
        let mut main = decisions
            .clone()
            .rfind(|decision| decision.seen_score().is_none())?;
        if *main == Decision::Accept {
            main = decisions.next_back()?;
        }
        let (entry, policy) = (acts[0].entry, marking.assignment.policy.as_ref());
        Some(context! {
            id => &*entry.id,
            by => &*entry.by,
            at => policy.map_or(entry.at.strftime("%Y-%m-%d %H:%M UTC").to_string(),
                |policy| policy.show(entry.at)),
            did => marking.describe(main),
            undone_by => ledger.undo_of(entry, id).map(|undo| undo.by.clone()),
        })
    });
    entries.collect()
}
