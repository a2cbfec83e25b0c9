//! Converts a posted form into the `Decision`s that it makes about one submission. This file checks
//! what the marker typed, and its errors are shown on the page. It saves nothing: `actions.rs`
//! passes the decisions to `recording.rs`.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, bail, ensure};
use jiff::civil::DateTime;

use super::class::short_digest;
use super::form::PostedForm;
use super::highlight;
use super::request_guard::random_hex;
use super::rubric_actions::item_index;
use super::session::MarkingSession;
use crate::assignment::{Assignment, Policy};
use crate::marks::{self, Comment, Decision, EditedCopy, MarkTarget};
use crate::report::findings;
use crate::results::{Doubt, LineComment};
use crate::text::one_line;

/// The most bytes of a source line that are stored with a comment on that line.
const LONGEST_QUOTE: usize = 300;

/// Returns the decisions that `form` makes about the submission at `index`. The last decision is
/// the main one, which the confirmation message describes.
pub fn of(
    session: &MarkingSession,
    form: &PostedForm,
    index: usize,
) -> anyhow::Result<Vec<Decision>> {
    let assignment = &session.snapshot()?.assignment;
    let policy = assignment
        .policy
        .as_ref()
        .context("This assignment has no deadline");
    let decision = match form.action.as_str() {
        "accept" | "accept-all" => return accept(session, index),
        "settle" => return settle(session, index, form.get("doubt")),
        "take" => return take(session, form, index),
        "apply" | "take-off" => {
            let rubric = session.marking()?.rubric;

            Decision::Apply {
                item: rubric[item_index(&rubric, form)?].id.clone(),
                value: form.action == "apply",
            }
        }
        "strike-out" | "restore" => {
            let mut all = findings(&session.class.results, &session.all()[index]).into_iter();
            let finding =
                all.find(|finding| form.get("finding") == Some(&short_digest(&finding.key)));
            Decision::StrikeOut {
                finding: finding
                    .context("That finding is no longer in the student's feedback")?
                    .key,
                value: form.action == "strike-out",
            }
        }
        "mark" => mark(assignment, form)?,
        "step" => overrule(session, form, index)?,
        "comment" => Decision::Comment {
            comment: random_hex(4)?,
            value: Some(comment(session, form, index)?),
        },
        "edit-comment" | "remove-comment" => change_comment(session, form, index)?,
        "extend" => {
            let policy = policy?;
            Decision::Due {
                value: form.read("due", |text| new_due_time(text, policy))?,
            }
        }
        "days-late" => {
            policy?;
            Decision::DaysLate {
                value: form.read("days", marks::days)?,
                before_extension: true,
            }
        }
        "drop-edit" => Decision::Edit { value: None },
        other => bail!("The marking page has no action called `{other}`"),
    };
    Ok(vec![decision])
}

/// Parses an extension, which is either a date or a number of days such as `4` or `4 days`.
fn new_due_time(text: &str, policy: &Policy) -> Result<DateTime, String> {
    let lower = text.to_lowercase();
    let number = lower.trim_end_matches("days").trim_end_matches("day");
    match marks::days(number.trim()) {
        Ok(days) => Ok(policy.days_after_due(days)),
        Err(_) => marks::extension(text, policy),
    }
}

/// Returns the decisions that accept a submission's score. They give full points to each
/// hand-marked group that has no mark (its rubric items are then taken off), resolve each
/// disagreement in favour of the latest decision, and settle the doubts.
pub fn accept(session: &MarkingSession, index: usize) -> anyhow::Result<Vec<Decision>> {
    let graded = &session.all()[index];
    let mut decisions = Vec::new();
    for group in session.snapshot()?.assignment.manual_groups() {
        let waits = Doubt::WaitsForMark {
            group: group.title.clone(),
        };
        if graded.examination.doubts.contains(&waits) {
            decisions.push(Decision::Mark {
                of: MarkTarget::Group(group.name.clone()),
                value: Some(group.points),
            });
        }
    }
    let standing = session.ledger().standing(&graded.id);
    let disputed = standing.iter().filter(|slot| slot.conflicting().is_some());
    decisions.extend(disputed.map(|slot| slot.latest.change.decision.clone()));
    decisions.extend(settle(session, index, None)?);
    decisions.push(Decision::Accept);
    let mut slots = HashSet::new();
    decisions.retain(|decision| slots.insert(decision.slot()));
    Ok(decisions)
}

/// Returns the decisions that settle the submission's current doubts of this `kind`, or of every
/// kind if `kind` is `None`. Fails if the submission has no score.
fn settle(
    session: &MarkingSession,
    index: usize,
    kind: Option<&str>,
) -> anyhow::Result<Vec<Decision>> {
    let graded = &session.all()[index];
    ensure!(
        graded.score.is_some(),
        "{} has no score yet. Use \"Set a mark\" first",
        session.name(index)
    );
    let meant = (graded.examination.doubts.iter())
        .filter(|doubt| doubt.can_be_settled() && kind.is_none_or(|kind| kind == doubt.kind()));
    let each = BTreeSet::from_iter(meant.map(|doubt| (doubt.kind(), doubt.subject())));
    let decisions = each
        .into_iter()
        .map(|(doubt, subject)| Decision::Settle { doubt, subject });
    Ok(decisions.collect())
}

/// Returns the decision that switches a step of the search between correct and wrong. If a marker
/// has already overruled the step, the decision restores the grader's result.
fn overrule(session: &MarkingSession, form: &PostedForm, index: usize) -> anyhow::Result<Decision> {
    let search = session.all()[index].examination.search.as_ref();
    let mut steps = search.into_iter().flat_map(|search| &search.steps);
    let step = steps.find(|step| Some(&*step.name.name()) == form.get("step"));
    let step = step.context("This submission's search has no such step")?;
    Ok(Decision::Step {
        step: step.name,
        value: (!step.overruled).then_some(!step.earns_its_part()),
    })
}

/// Reads a form that sets a mark. A blank `points` field removes the mark, but only if the form has
/// `may-remove`, as the forms on a submission's own page do.
fn mark(assignment: &Assignment, form: &PostedForm) -> anyhow::Result<Decision> {
    let of = match form.get("of").unwrap_or("work") {
        "work" => MarkTarget::Work,
        "final" => MarkTarget::Final,
        other => MarkTarget::Group(other.strip_prefix("group ").unwrap_or_default().into()),
    };
    let range = of
        .range(assignment)
        .context("The assignment has no such test group")?;
    let value = form.read("points", |text| marks::number(text, range.clone()))?;
    ensure!(
        value.is_some() || form.get("may-remove").is_some(),
        "Type the mark first"
    );
    Ok(Decision::Mark { of, value })
}

fn comment(session: &MarkingSession, form: &PostedForm, index: usize) -> anyhow::Result<Comment> {
    let text = form.words("comment")?;
    let Some(line) = form.get("line") else {
        return Ok(Comment::General { text });
    };
    let files = session.files(index)?;
    let file = form
        .get("file")
        .and_then(|number| files.get(number.parse::<usize>().ok()?.checked_sub(1)?))
        .context("The submission has no such file")?;
    let source = highlight::shown(file);
    let found = line
        .parse::<usize>()
        .ok()
        .and_then(|line| Some((line, source.lines().nth(line.checked_sub(1)?)?)));
    let (line, code) = found.with_context(|| format!("{} has no line {line}", file.path))?;
    let code = quoted(code);
    Ok(Comment::OnALine(LineComment {
        file: file.path.clone(),
        line,
        code,
        text,
    }))
}

/// Returns a source line in the form that is stored with a comment: trimmed, and shortened if it is
/// long.
pub fn quoted(line: &str) -> String {
    let line = line.trim();
    one_line(&line[..line.floor_char_boundary(LONGEST_QUOTE)])
}

/// Returns the submission's current comments, each with its id.
pub fn comments(session: &MarkingSession, index: usize) -> Vec<(&str, &Comment)> {
    let slots = session
        .ledger()
        .standing(&session.all()[index].id)
        .into_iter();
    let comments = slots.filter_map(|slot| match &slot.latest.change.decision {
        Decision::Comment { comment, value } => Some((comment.as_str(), value.as_ref()?)),
        _ => None,
    });
    comments.collect()
}

/// Returns the decision that edits or removes a comment. An edited comment stays on the same source
/// line.
fn change_comment(
    session: &MarkingSession,
    form: &PostedForm,
    index: usize,
) -> anyhow::Result<Decision> {
    let mut all = comments(session, index).into_iter();
    let meant = all.find(|(id, _)| form.get("id") == Some(id));
    let (id, earlier) = meant.context("That comment has been removed")?;
    let text = (form.action == "edit-comment")
        .then(|| form.words("comment"))
        .transpose()?;
    Ok(Decision::Comment {
        comment: id.into(),
        value: text.map(|text| match earlier.clone() {
            Comment::OnALine(on_a_line) => Comment::OnALine(LineComment { text, ..on_a_line }),
            Comment::General { .. } => Comment::General { text },
        }),
    })
}

/// Returns the decisions that use the mark of the marker's edited copy. They also remove any
/// earlier mark for the whole work, which would otherwise overrule the copy's mark.
fn take(
    session: &MarkingSession,
    form: &PostedForm,
    index: usize,
) -> anyhow::Result<Vec<Decision>> {
    let graded_copy = session
        .graded_copies
        .get(&session.all()[index].id)
        .filter(|graded_copy| Some(&*graded_copy.id) == form.get("trial"));
    let graded_copy =
        graded_copy.context("The copy has changed since that mark was shown. Regrade the copy")?;
    let most = session.snapshot()?.assignment.max_score();
    let penalty = form.read("penalty", |text| marks::number(text, 0.0..=most))?;
    let edited = EditedCopy {
        files: graded_copy.files.clone(),
        score: graded_copy.score,
        doubts: graded_copy.doubts(),
        penalty: penalty.context("Type the points to take off for the edit, even if that is 0")?,
    };
    let mut decisions = vec![Decision::Mark {
        of: MarkTarget::Work,
        value: None,
    }];
    decisions.retain(|cleared| !session.change(index, cleared.clone()).replaces.is_empty());
    decisions.push(Decision::Edit {
        value: Some(edited),
    });
    Ok(decisions)
}
