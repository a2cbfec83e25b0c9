//! Lays the decisions of the marking page over those of the markers' files.

use super::adjustment::Adjustment;
use super::decision::{Decision, Marked};
use super::ledger::{Act, Ledger, RubricLine, Standing};
use crate::assignment::{Assignment, GroupKind};
use crate::results::Doubt;
use crate::text::{counted, list, points};

/// A ledger, with its rubric worked out once for the whole class.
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
            rubric: ledger.rubric(),
        }
    }

    /// `version` is that of the submission's files now.
    pub fn adjust(&self, id: &str, version: &str, to: &mut Adjustment) {
        let all = self.ledger.standing(id);
        if all.iter().any(|slot| {
            matches!(
                slot.latest.change.decision,
                Decision::Edit { value: Some(_) }
            )
        }) {
            let row = to.before_lateness.take();
            to.overruled
                .extend(row.map(|row| format!("{} is overruled by an edited copy", row.place)));
        }
        for standing in &all {
            to.reopened.extend(self.dispute(standing));
            let is_current = standing.all().any(|act| act.change.version == version);
            self.apply(standing.latest, is_current, to);
        }
        let mut acts = all.iter().map(|standing| standing.latest);
        if let Some(old) =
            acts.find(|act| act.change.decision.judges() && act.change.version != version)
        {
            to.reopened.push(Doubt::MarkedOtherFiles {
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

    fn apply(&self, act: Act, is_current: bool, to: &mut Adjustment) {
        let place = format!("{} on the marking page", act.entry.by);
        match &act.change.decision {
            Decision::Apply { item, value: true } => self.apply_item(item, to),
            Decision::Settle { .. } if !is_current => {}
            decision if !self.fits(decision) => {
                let seen = format!("{place} {}", self.describe(decision));
                to.reopened.push(Doubt::MarkDoesNotFit { seen });
            }
            decision => {
                if let Some(row) = to.decide(decision, &place) {
                    to.overruled.push(format!("{row} is overruled by {place}"));
                }
            }
        }
    }

    /// The assignment may have been changed since a mark was given.
    fn fits(&self, decision: &Decision) -> bool {
        let Decision::Mark {
            of,
            value: Some(mark),
        } = decision
        else {
            return true;
        };
        let range = of.range(self.assignment);
        range.is_some_and(|range| *mark <= range.end() + 0.005)
    }

    fn apply_item(&self, id: &str, to: &mut Adjustment) {
        let Some(line) = self.rubric.iter().find(|line| line.id == id) else {
            return;
        };
        to.reopened.extend(self.dispute(&line.standing));
        let mut item = line.item.clone();
        let mut groups = self.assignment.groups.iter();
        item.group.take_if(|name| {
            !groups.any(|group| group.name == *name && group.kind == GroupKind::Manual)
        });
        to.items.push(item);
    }

    fn dispute(&self, standing: &Standing) -> Option<Doubt> {
        let [first, second] = [standing.rival()?, standing.latest]
            .map(|act| format!("{} {}", act.entry.by, self.describe(&act.change.decision)));
        Some(Doubt::MarkersDisagree { first, second })
    }

    /// To follow the marker's name.
    pub fn describe(&self, decision: &Decision) -> String {
        match decision {
            Decision::Item { value, .. } => {
                format!("made \"{}\" worth {}", value.title, points(value.points))
            }
            Decision::Apply { item, value } => {
                let line = self.rubric.iter().find(|line| line.id == item);
                let title = line.map_or("an item that was undone", |line| &line.item.title);
                format!(
                    "{} \"{title}\"",
                    if *value { "applied" } else { "took off" }
                )
            }
            Decision::Accept => "accepted the mark".into(),
            Decision::Settle { doubt } => format!("settled \"{}\"", doubt.replace('-', " ")),
            Decision::Mark { of, value } => {
                let what = match of {
                    Marked::Work => "the work",
                    Marked::Final => "the final score",
                    Marked::Extra => "extra points",
                    Marked::Group(name) => name,
                };
                value.map_or(format!("removed the mark for {what}"), |value| {
                    format!("gave {} for {what}", points(value))
                })
            }
            Decision::Comment {
                value: Some(comment),
                ..
            } => format!("wrote \"{}\"", comment.text()),
            Decision::Comment { .. } => "removed a comment".into(),
            Decision::Due { value: Some(due) } => format!(
                "extended the due time to {}",
                due.strftime("%Y-%m-%d %H:%M")
            ),
            Decision::Due { .. } => "removed the extension".into(),
            Decision::DaysLate { value: Some(days) } => {
                format!("counted it {} late", counted(*days as usize, "day"))
            }
            Decision::DaysLate { .. } => "removed the count of days".into(),
            Decision::Edit {
                value: Some(edited),
            } => {
                let files = list(&Vec::from_iter(
                    edited.files.iter().map(|file| file.path.clone()),
                ));
                format!(
                    "edited {files}, and took {} less {}",
                    points(edited.score),
                    points(edited.penalty)
                )
            }
            Decision::HandedIn { value } => format!("gave {value} as the time of handing in"),
            Decision::Step { step, value } => match value {
                Some(true) => format!("counted \"{}\" as right", step.title()),
                Some(false) => format!("counted \"{}\" as wrong", step.title()),
                None => format!("left \"{}\" to the grader", step.title()),
            },
            Decision::Reviewed { value: true } => "marked it reviewed".into(),
            Decision::Reviewed { value: false } => "held the mark back".into(),
            Decision::Edit { .. } => "dropped the edited copy".into(),
        }
    }
}
