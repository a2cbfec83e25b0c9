//! Carries out the forms that add, change, delete and reorder rubric items. The rubric is shared by
//! the whole class, so changing an item changes the score of every submission that has it. The
//! marker must confirm an action that affects several submissions.

use anyhow::{Context, ensure};

use super::form::{ActionReply, PostedForm};
use super::recording;
use super::request_guard::random_hex;
use super::session::MarkingSession;
use crate::assignment::{Assignment, RubricItem};
use crate::marks::{self, Change, Decision, RubricLine, WHOLE_CLASS};
use crate::text::one_line;

/// Adds or changes a rubric item. If the form's `on` field names a submission, the item is also
/// applied to that submission.
pub fn save(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let marking = session.marking()?;
    let value = item_in(form, marking.assignment)?;
    let id = match form.get("item") {
        Some(_) => item_if_unchanged(&marking.rubric, form)?.id.clone(),
        None => random_hex(4)?,
    };
    // Reject a duplicate title, unless this item already has that title. Markers on two laptops may
    // each have created an item with the same title, and both items must stay editable.
    let mut with_the_title = marking
        .rubric
        .iter()
        .filter(|line| line.item.title == value.title);
    ensure!(
        with_the_title.clone().next().is_none() || with_the_title.any(|line| line.id == id),
        "The rubric already has an item called \"{}\"",
        value.title
    );
    let message = format!("Saved \"{}\".", value.title);
    let what = format!("Saving \"{}\"", value.title);
    let definition = Decision::Item {
        item: id.clone(),
        value: Some(value),
    };
    let mut changes = vec![for_the_class(session, definition)];
    for index in session.indices_if_unchanged(form.all("on"))? {
        let item = id.clone();
        changes.push(session.change(index, Decision::Apply { item, value: true }));
    }
    record(session, form, changes, &what, message)
}

pub fn delete(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let rubric = session.marking()?.rubric;
    let RubricLine { id, item, .. } = item_if_unchanged(&rubric, form)?;
    let what = format!("Deleting \"{}\"", item.title);
    let message = format!("Deleted \"{}\".", item.title);
    let item = id.clone();
    let change = for_the_class(session, Decision::Item { item, value: None });
    record(session, form, vec![change], &what, message)
}

pub fn reorder(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let rubric = session.marking()?.rubric;
    let from = item_index(&rubric, form)?;
    let mut items = Vec::from_iter(rubric.into_iter().map(|line| line.id));
    let to = match form.action.as_str() {
        "item-up" => from.saturating_sub(1),
        _ => (from + 1).min(items.len() - 1),
    };
    items.swap(from, to);
    let change = for_the_class(session, Decision::Order { items });
    let message = format!("The rubric item is now number {}.", to + 1);
    record(
        session,
        form,
        vec![change],
        "Reordering the rubric",
        message,
    )
}

/// Returns the index in `rubric` of the item that the form names.
pub fn item_index(rubric: &[RubricLine], form: &PostedForm) -> anyhow::Result<usize> {
    let mut lines = rubric.iter();
    let index = lines.position(|line| form.all("item").contains(&line.id));
    index.context("That item is not in the rubric. Another marker may have deleted it")
}

/// Returns a token that identifies the item's current version. The form sends the token back, so
/// that the server can detect a change that the marker has not seen.
pub fn state_token<'a>(line: &'a RubricLine) -> &'a str {
    let standing = line.standing.as_ref();
    standing.map_or("unchanged", |standing| &standing.latest.entry.id)
}

fn item_if_unchanged<'r, 'a>(
    rubric: &'r [RubricLine<'a>],
    form: &PostedForm,
) -> anyhow::Result<&'r RubricLine<'a>> {
    let line = &rubric[item_index(rubric, form)?];
    ensure!(
        form.get("seen") == Some(state_token(line)),
        "{} has changed that rubric item since this page was loaded. Check the item, and try again",
        line.standing
            .as_ref()
            .map_or("An undo", |standing| &standing.latest.entry.by)
    );
    Ok(line)
}

/// Reads a rubric item from the form. Both `2` and `-2` mean a deduction of 2 points, and `+2`
/// means a bonus.
fn item_in(form: &PostedForm, assignment: &Assignment) -> anyhow::Result<RubricItem> {
    let mut groups = assignment.manual_groups();
    let group = groups.find(|group| Some(&*group.name) == form.get("group"));
    let most = group.map_or(assignment.max_score(), |group| group.points);
    let title = one_line(&form.words("title")?);
    let points = form.read("points", |text| {
        marks::number(text.trim_start_matches(['+', '-', '−']), 0.0..=most)
    })?;
    let points = points.context("Type the points to take off, such as 2")?;
    let is_a_bonus = form.get("points").is_some_and(|text| text.starts_with('+'));
    ensure!(
        !is_a_bonus || group.is_none(),
        "A bonus cannot count in a group, because a group starts with full points. Under \
         \"Counts in\", choose \"The whole work\""
    );
    Ok(RubricItem {
        title,
        points: if is_a_bonus { points } else { 0.0 - points },
        group: group.map(|group| group.name.clone()),
    })
}

fn for_the_class(session: &MarkingSession, decision: Decision) -> Change {
    session.ledger().change(WHOLE_CLASS, "", decision)
}

/// Saves `changes` as one action, and replies with the message `message`. If several submissions
/// would change, this first asks for confirmation, with a sentence that starts with `what`.
fn record(
    session: &mut MarkingSession,
    form: &PostedForm,
    changes: Vec<Change>,
    what: &str,
    message: String,
) -> anyhow::Result<ActionReply> {
    let preview = recording::preview(session, recording::entry(session, changes)?)?;
    preview.ensure_effective(session)?;
    if let Some(question) = form.question_about(what, preview.outcomes.len()) {
        return Ok(question);
    }
    recording::commit_new(session, preview)?;
    Ok(ActionReply::with_message(message))
}
