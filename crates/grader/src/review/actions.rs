//! What each form of the page does.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};

use super::form::{Done, PostedForm};
use super::request_guard::random_word;
use super::session::{MarkingSession, View};
use super::{highlight, queue};
use crate::assignment::{Assignment, Group, GroupKind};
use crate::marks::{self, Change, Comment, Decision, Edited, Item, Marked, WHOLE_CLASS};
use crate::results::{Doubt, LineComment};
use crate::text::{counted, one_line};

/// A line is quoted up to this many bytes.
const LONGEST_QUOTE: usize = 300;

pub fn act(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    match form.action.as_str() {
        "view" => view(session, form),
        "next" => {
            let place = form
                .get("key")
                .map(|key| session.place_of(key))
                .transpose()?;
            let id = place.map(|place| session.all()[place].id.clone());
            session
                .skipped
                .retain(|skipped| Some(skipped) != id.as_ref());
            session.skipped.extend(id);
            queue::hand_out(session, place)
        }
        "undo" => undo(session, form),
        "item" => item(session, form),
        "accept" => {
            let saved = decide(session, form)?;
            let next = queue::hand_out(session, None)
                .unwrap_or_else(|error| Done::saying(format!("{error:#}.")));
            Ok(Done {
                said: format!("{} {}", saved.said, next.said),
                ..next
            })
        }
        _ => decide(session, form),
    }
}

/// On each submission that the form is `on`, as one action.
fn decide(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let places = form
        .all("on")
        .iter()
        .map(|sight| session.place_in_sight(sight));
    let places: Vec<usize> = places.collect::<Result<_, _>>()?;
    let (marking, mut changes) = (session.marking()?, Vec::new());
    for &place in &places {
        let decisions = decisions(session, form, place)?;
        changes.extend(
            decisions
                .into_iter()
                .map(|decision| session.change(place, decision)),
        );
    }
    let last = changes.last().context("Tick at least one submission")?;
    let whom = match places[..] {
        [place] => session.name(place),
        _ => counted(places.len(), "submission"),
    };
    let said = format!("Saved for {whom}: {}.", marking.describe(&last.decision));
    // Accepting repeats the decisions that it chooses between, whatever their effect.
    if last.decision != Decision::Accept {
        session.refuse_if_ineffective(&changes)?;
    }
    session.record(changes, None)?;
    Ok(Done::saying(said))
}

/// The last is the one to tell of.
fn decisions(
    session: &MarkingSession,
    form: &PostedForm,
    place: usize,
) -> anyhow::Result<Vec<Decision>> {
    let assignment = &session.snapshot()?.assignment;
    let policy = assignment
        .policy
        .as_ref()
        .context("This assignment has no deadline");
    let decision = match form.action.as_str() {
        "accept" | "accept-all" => return accept(session, place),
        "settle" => return settle(session, place, form.get("doubt")),
        "take" => return take(session, form, place),
        "apply" | "take-off" => {
            let item = form
                .get("item")
                .filter(|id| session.ledger().rubric().iter().any(|line| line.id == *id));
            Decision::Apply {
                item: item.context("That item is not in the rubric")?.into(),
                value: form.action == "apply",
            }
        }
        "mark" => mark(assignment, form)?,
        "step" => overrule(session, form, place)?,
        "comment" => Decision::Comment {
            comment: random_word(4)?,
            value: Some(comment(session, form, place)?),
        },
        "remove-comment" => Decision::Comment {
            comment: form.words("comment")?,
            value: None,
        },
        "extend" => {
            let policy = policy?;
            Decision::Due {
                value: form.read("due", |text| marks::extension(text, policy))?,
            }
        }
        "days-late" => {
            policy?;
            Decision::DaysLate {
                value: form.read("days", marks::days)?,
            }
        }
        "drop-edit" => Decision::Edit { value: None },
        other => bail!("There is no action `{other}`"),
    };
    Ok(vec![decision])
}

pub fn manual_groups(assignment: &Assignment) -> impl Iterator<Item = &Group> {
    assignment
        .groups
        .iter()
        .filter(|group| group.kind == GroupKind::Manual)
}

/// A manual group with no mark gets its full points, from which its rubric items are taken.
pub fn accept(session: &MarkingSession, place: usize) -> anyhow::Result<Vec<Decision>> {
    let graded = &session.all()[place];
    let mut decisions = Vec::new();
    for group in manual_groups(&session.snapshot()?.assignment) {
        let waits = Doubt::WaitsForMark {
            group: group.title.clone(),
        };
        if graded.examination.doubts.contains(&waits) {
            decisions.push(Decision::Mark {
                of: Marked::Group(group.name.clone()),
                value: Some(group.points),
            });
        }
    }
    let standing = session.ledger().standing(&graded.id);
    let disputed = standing.iter().filter(|slot| slot.rival().is_some());
    decisions.extend(disputed.map(|slot| slot.latest.change.decision.clone()));
    decisions.extend(settle(session, place, None)?);
    decisions.push(Decision::Accept);
    let mut slots = HashSet::new();
    decisions.retain(|decision| slots.insert(decision.slot()));
    Ok(decisions)
}

/// The doubts of one kind, or of every kind.
fn settle(
    session: &MarkingSession,
    place: usize,
    kind: Option<&str>,
) -> anyhow::Result<Vec<Decision>> {
    let graded = &session.all()[place];
    ensure!(
        graded.score.is_some(),
        "{} has no score to keep. Set its mark first",
        session.name(place)
    );
    let doubts = graded
        .examination
        .doubts
        .iter()
        .filter(|doubt| doubt.can_be_settled());
    let mut kinds = Vec::from_iter(
        doubts
            .map(Doubt::kind)
            .filter(|own| kind.is_none_or(|kind| kind == own)),
    );
    kinds.sort();
    kinds.dedup();
    Ok(kinds
        .into_iter()
        .map(|doubt| Decision::Settle { doubt })
        .collect())
}

/// Turns a step of the search round. A step that a marker has turned goes back to what the grader saw.
fn overrule(session: &MarkingSession, form: &PostedForm, place: usize) -> anyhow::Result<Decision> {
    let search = session.all()[place].examination.search.as_ref();
    let mut steps = search.into_iter().flat_map(|search| &search.steps);
    let step = steps.find(|step| Some(&*step.name.name()) == form.get("step"));
    let step = step.context("Its search has no such step")?;
    Ok(Decision::Step {
        step: step.name,
        value: (!step.overruled).then_some(!step.earns_its_part()),
    })
}

/// On one submission's page, a blank takes the mark away.
fn mark(assignment: &Assignment, form: &PostedForm) -> anyhow::Result<Decision> {
    let of = match form.get("of").unwrap_or("work") {
        "work" => Marked::Work,
        "final" => Marked::Final,
        other => Marked::Group(other.strip_prefix("group ").unwrap_or_default().into()),
    };
    let range = of.range(assignment).context("There is no such group")?;
    let value = form.read("points", |text| marks::number(text, range.clone()))?;
    ensure!(
        value.is_some() || form.get("may-remove").is_some(),
        "Type the mark first"
    );
    Ok(Decision::Mark { of, value })
}

fn comment(session: &MarkingSession, form: &PostedForm, place: usize) -> anyhow::Result<Comment> {
    let text = form.words("comment")?;
    let Some(line) = form.get("line") else {
        return Ok(Comment::General { text });
    };
    let files = session.files(place)?;
    let file = form
        .get("file")
        .and_then(|number| files.get(number.parse::<usize>().ok()?.checked_sub(1)?))
        .context("There is no such file")?;
    let source = highlight::shown(file);
    let found = line
        .parse::<usize>()
        .ok()
        .and_then(|line| Some((line, source.lines().nth(line.checked_sub(1)?)?.trim())));
    let (line, code) = found.with_context(|| format!("{} has no line {line}", file.path))?;
    let code = one_line(&code[..code.floor_char_boundary(LONGEST_QUOTE)]);
    Ok(Comment::OnALine(LineComment {
        file: file.path.clone(),
        line,
        code,
        text,
    }))
}

/// It takes the place of an earlier mark for the work.
fn take(
    session: &MarkingSession,
    form: &PostedForm,
    place: usize,
) -> anyhow::Result<Vec<Decision>> {
    let graded_copy = session
        .graded_copies
        .get(&session.all()[place].id)
        .filter(|graded_copy| Some(&*graded_copy.id) == form.get("trial"));
    let graded_copy = graded_copy.context("The copy has been edited since. Regrade it again")?;
    let most = session.snapshot()?.assignment.max_score();
    let penalty = form.read("penalty", |text| marks::number(text, 0.0..=most))?;
    let edited = Edited {
        files: graded_copy.files.clone(),
        score: graded_copy.score,
        doubts: graded_copy.doubts(),
        penalty: penalty.context("State the penalty, even if it is 0")?,
    };
    let mut decisions = vec![Decision::Mark {
        of: Marked::Work,
        value: None,
    }];
    decisions.retain(|cleared| !session.change(place, cleared.clone()).replaces.is_empty());
    decisions.push(Decision::Edit {
        value: Some(edited),
    });
    Ok(decisions)
}

/// A new item is applied at once to the submission in hand.
fn item(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let assignment = &session.snapshot()?.assignment;
    let group = manual_groups(assignment).find(|group| Some(&*group.name) == form.get("group"));
    let range = group.map_or(-assignment.max_score()..=assignment.max_score(), |group| {
        -group.points..=0.0
    });
    let value = Item {
        title: one_line(&form.words("title")?),
        points: form
            .read("points", |text| marks::number(text, range.clone()))?
            .context("Give its points, such as -2")?,
        group: group.map(|group| group.name.clone()),
    };
    let said = format!("Saved \"{}\".", value.title);
    let mut changes: Vec<Change> = Vec::new();
    let item = match form.get("item") {
        Some(id) => {
            let rubric = session.ledger().rubric();
            let line = rubric
                .iter()
                .find(|line| line.id == id)
                .context("That item is not in the rubric")?;
            let last = line.standing.latest.entry;
            ensure!(
                form.get("seen") == Some(&last.id),
                "{} has changed that item since this page showed it",
                last.by
            );
            id.to_owned()
        }
        None => {
            let item = random_word(4)?;
            for sight in form.all("on") {
                changes.push(session.change(
                    session.place_in_sight(sight)?,
                    Decision::Apply {
                        item: item.clone(),
                        value: true,
                    },
                ));
            }
            item
        }
    };
    changes.insert(
        0,
        session
            .ledger()
            .change(WHOLE_CLASS, "", Decision::Item { item, value }),
    );
    session.refuse_if_ineffective(&changes)?;
    session.record(changes, None)?;
    Ok(Done::saying(said))
}

/// The action that is named, or else this marker's latest.
fn undo(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let ledger = session.ledger();
    let standing = ledger
        .entries()
        .filter(|entry| entry.undoes.is_none() && ledger.undoing(entry).is_none());
    let meant = standing.filter(|entry| {
        form.get("entry")
            .map_or(entry.by == session.marker, |id| entry.id == id)
    });
    let entry = meant
        .max_by_key(|entry| entry.at)
        .context("There is nothing to undo")?
        .clone();
    if let Some(later) = ledger.in_the_way_of_undoing(&entry) {
        bail!("{} has changed that since. Undo that first", later.by);
    }
    let last = entry.changes.last().context("There is nothing to undo")?;
    let said = format!(
        "Undone: {} {}.",
        entry.by,
        session.marking()?.describe(&last.decision)
    );
    let is_about_one = entry
        .changes
        .iter()
        .all(|change| [&*last.submission, WHOLE_CLASS].contains(&&*change.submission));
    let place = session
        .place_of_id(&last.submission)
        .filter(|_| is_about_one);
    session.record(Vec::new(), Some(&entry))?;
    Ok(Done {
        go: place.map(|place| format!("?s={}", session.class.keys[place])),
        ..Done::saying(said)
    })
}

fn view(session: &mut MarkingSession, form: &PostedForm) -> anyhow::Result<Done> {
    let [part, parts] =
        ["part", "parts"].map(|name| form.get(name).map_or(Some(1), |text| text.parse().ok()));
    let share = part
        .zip(parts)
        .filter(|(part, parts)| (1..=*parts).contains(part));
    let (part, parts) = share.context("A share is such as part 2 of 3")?;
    session.view = View {
        hides_names: form.get("hide").is_some(),
        part,
        parts,
    };
    Ok(Done::default())
}
