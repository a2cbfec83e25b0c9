//! Applies the decisions from the marking page to a submission's `Adjustment`, each time that the
//! submission is scored. These decisions overrule the rows of adjustments files. A decision that is
//! disputed, out of date or no longer allowed raises a doubt. This file also describes each
//! decision in words, for the history and for messages.

use super::adjustment::Adjustment;
use super::decision::{Decision, MarkTarget};
use super::ledger::{AuthoredChange, Ledger, SlotDecisions, WHOLE_CLASS};
use super::rubric::{self, RubricLine};
use super::seen_scores;
use crate::assignment::Assignment;
use crate::results::Doubt;
use crate::text::{counted, points};

/// A ledger together with the current rubric, which is worked out once for the whole class.
pub struct Marking<'a> {
    pub assignment: &'a Assignment,
    pub ledger: &'a Ledger,
    pub rubric: Vec<RubricLine<'a>>,
}

impl<'a> Marking<'a> {
    pub fn new(assignment: &'a Assignment, ledger: &'a Ledger) -> Self {
        Self {
            assignment,
            ledger,
            rubric: rubric::of(assignment, ledger),
        }
    }

    /// Adds the decisions that stand for the submission `id` to the adjustment `to`. `version` is
    /// the current version of the submission's files.
    pub fn adjust(&self, id: &str, version: &str, to: &mut Adjustment) {
        let all = self.ledger.standing(id);
        let mut decisions = all.iter().map(|slot| &slot.latest.change.decision);
        if decisions.any(|decision| matches!(decision, Decision::Edit { value: Some(_) })) {
            let row = to.before_lateness.take();
            to.overruled.extend(row.map(|row| {
                format!(
                    "the mark in {} is not used, because a marker has edited a copy of the code, \
                     and that copy's mark counts instead",
                    row.place
                )
            }));
        }
        for standing in &all {
            to.marking_doubts.extend(self.dispute(standing));
            let is_current = standing.all().any(|act| act.change.version == version);
            self.apply(standing.latest, is_current, to);
            let current = standing.all().filter(|act| act.change.version == version);
            to.seen_scores.extend(current.filter_map(|act| {
                Some((
                    act.entry.by.clone(),
                    act.change.decision.seen_score()?.clone(),
                ))
            }));
        }
        let mut acts = all.iter().map(|standing| standing.latest);
        to.page_count_allows_for_extension = acts.clone().find_map(|count| {
            let Decision::DaysLate {
                value: Some(_),
                before_extension,
            } = count.change.decision
            else {
                return None;
            };
            let is_extended_later = acts.clone().any(|act| {
                matches!(act.change.decision, Decision::Due { .. }) && act.entry.at > count.entry.at
            });
            Some(!before_extension && !is_extended_later)
        });
        if let Some(old) =
            acts.find(|act| act.change.decision.judges_the_work() && act.change.version != version)
        {
            to.marking_doubts.push(Doubt::MarkedOtherFiles {
                marker: old.entry.by.clone(),
            });
        }
    }

    /// Whether a marker has accepted the mark for this version of the submission's files.
    pub fn is_accepted(&self, id: &str, version: &str) -> bool {
        let standing = self.ledger.standing(id);
        let mut changes = standing.iter().map(|slot| slot.latest.change);
        changes.any(|change| change.decision == Decision::Accept && change.version == version)
    }

    fn apply(&self, act: AuthoredChange, is_current: bool, to: &mut Adjustment) {
        let place = format!("{} on the marking page", act.entry.by);
        match &act.change.decision {
            Decision::Apply { item, value: true } => self.apply_item(item, act, to),
            Decision::Settle { .. } if !is_current => {}
            decision if !self.fits(decision) => to.marking_doubts.push(self.does_not_fit(act)),
            decision => {
                if let Some(row) = to.decide(decision, &place) {
                    to.overruled.push(format!("{row} is overruled by {place}"));
                }
            }
        }
    }

    /// Whether the assignment still allows the decision's mark. The instructor may have removed a
    /// group or lowered its points since the mark was given.
    fn fits(&self, decision: &Decision) -> bool {
        let (mark, most) = match decision {
            Decision::Mark {
                of,
                value: Some(mark),
            } => (*mark, of.range(self.assignment).map(|range| *range.end())),
            Decision::Edit {
                value: Some(edited),
            } => (edited.score, Some(self.assignment.automatic_points())),
            _ => return true,
        };
        most.is_some_and(|most| mark <= most + 0.005)
    }

    fn does_not_fit(&self, act: AuthoredChange) -> Doubt {
        let action = self.describe(&act.change.decision);
        let seen = format!("On the marking page, {} {action}", act.entry.by);
        Doubt::MarkDoesNotFit { seen }
    }

    fn apply_item(&self, id: &str, act: AuthoredChange, to: &mut Adjustment) {
        let Some(line) = self.rubric.iter().find(|line| line.id == id) else {
            // The item is no longer in the rubric. If it was removed from `assignment.toml`, and
            // not deleted by a marker on the page, raise a doubt.
            let on_the_page = self
                .ledger
                .standing_in(WHOLE_CLASS, &act.change.decision.slot());
            if on_the_page.is_empty() && rubric::title_in_the_assignment(id).is_some() {
                to.marking_doubts.push(self.does_not_fit(act));
            }
            return;
        };
        to.marking_doubts.extend(self.dispute_about(id));
        let mut item = line.item.clone();
        let mut groups = self.assignment.manual_groups();
        item.group
            .take_if(|name| !groups.any(|group| group.name == *name));
        to.items.push(item);
    }

    /// Returns a doubt if two markers have given the rubric item different values.
    pub fn dispute_about(&self, item: &str) -> Option<Doubt> {
        let line = self.rubric.iter().find(|line| line.id == item)?;
        self.dispute(line.standing.as_ref()?)
    }

    fn dispute(&self, standing: &SlotDecisions) -> Option<Doubt> {
        let [first, second] = [standing.conflicting()?, standing.latest]
            .map(|act| format!("{} {}", act.entry.by, self.describe(&act.change.decision)));
        Some(Doubt::MarkersDisagree {
            first,
            second: second + ", which counts for now",
        })
    }

    fn title_of<'s>(&'s self, id: &'s str) -> &'s str {
        rubric::last_title(self.ledger, id).unwrap_or("an unknown rubric item")
    }

    /// Describes a decision in words that follow the marker's name, such as "accepted the mark".
    pub fn describe(&self, decision: &Decision) -> String {
        match decision {
            Decision::Item {
                value: Some(item), ..
            } => {
                format!(
                    "made the rubric item \"{}\" worth {}",
                    item.title,
                    points(item.points)
                )
            }
            Decision::Item { item, .. } => {
                format!("deleted the rubric item \"{}\"", self.title_of(item))
            }
            Decision::Order { .. } => "reordered the rubric".into(),
            Decision::Apply { item, value: true } => format!("applied \"{}\"", self.title_of(item)),
            Decision::Apply { item, .. } => {
                format!("removed the rubric item \"{}\"", self.title_of(item))
            }
            Decision::Accept => "accepted the mark".into(),
            Decision::Saw(seen) => seen_scores::describe(seen),
            Decision::Settle { .. } => "closed a reason for review".into(),
            Decision::StrikeOut { value: true, .. } => "hid a finding from the student".into(),
            Decision::StrikeOut { .. } => "restored a finding to the student's feedback".into(),
            Decision::Mark { of, value } => {
                let what = match of {
                    MarkTarget::Work => "the work",
                    MarkTarget::Final => "the final score",
                    MarkTarget::Extra => "extra points",
                    MarkTarget::Group(name) => {
                        let mut groups = self.assignment.groups.iter();
                        groups
                            .find(|group| group.name == *name)
                            .map_or(name, |group| &group.title)
                    }
                };
                value.map_or(format!("removed the mark for {what}"), |value| {
                    format!("gave {} for {what}", points(value))
                })
            }
            Decision::Comment {
                value: Some(comment),
                ..
            } => format!("wrote \"{}\"", beginning_of(comment.text())),
            Decision::Comment { .. } => "removed a comment".into(),
            Decision::Due { value: Some(due) } => format!(
                "extended the due time to {}",
                due.strftime("%Y-%m-%d %H:%M")
            ),
            Decision::Due { .. } => "removed the extension".into(),
            Decision::DaysLate {
                value: Some(days), ..
            } => {
                format!(
                    "counted the work as {} late",
                    counted(*days as usize, "day")
                )
            }
            Decision::DaysLate { .. } => "removed the number of days late".into(),
            Decision::Edit {
                value: Some(edited),
            } => {
                let files = edited.file_list();
                format!(
                    "edited {files}, and used the copy's mark of {} with {} taken off",
                    points(edited.score),
                    points(edited.penalty)
                )
            }
            Decision::HandedIn { value } => format!("set the hand-in time to {value}"),
            Decision::Step { step, value } => match value {
                Some(true) => format!("counted the step \"{}\" as correct", step.title()),
                Some(false) => format!("counted the step \"{}\" as wrong", step.title()),
                None => format!(
                    "restored the grader's result for the step \"{}\"",
                    step.title()
                ),
            },
            Decision::Reviewed { value: true } => "marked the submission as reviewed".into(),
            Decision::Reviewed { value: false } => "held the score back for review".into(),
            Decision::Edit { .. } => "went back to the mark for the student's original code".into(),
        }
    }
}

/// Returns the first ten words of a comment on one line, followed by "…" if there are more.
fn beginning_of(text: &str) -> String {
    const MOST_WORDS: usize = 10;
    let words = Vec::from_iter(text.split_whitespace().take(MOST_WORDS + 1));
    match words.split_at_checked(MOST_WORDS) {
        Some((first, [_])) => first.join(" ") + "…",
        _ => words.join(" "),
    }
}
