//! The credit for a program that passes everything after a repair, and how a marker's marks for
//! groups combine with it.
//!
//! The repair earns a share of each group's points. A marker's mark that is at least what the
//! group's cases earned can only raise that share, and a lower mark can only lower it. So giving
//! more points never lowers a score.

use super::adjustment::Adjustment;
use super::groups::AutomaticScore;
use super::requirements::points_for;
use super::sum::{Sum, round};
use crate::assignment::{Assignment, GroupKind};
use crate::results::{Examination, GroupScore};
use crate::text::points;

pub(super) struct RepairCredit<'a> {
    edits: usize,
    share: f64,
    /// Each group that no person marks, and what the repaired program earns in it.
    groups: Vec<(&'a GroupScore, f64)>,
}

impl<'a> RepairCredit<'a> {
    /// Returns `None` if there is no repair. A repaired program passes every case, so only its
    /// requirements can cost it anything.
    pub fn of(
        assignment: &Assignment,
        examination: &Examination,
        scores: &'a [GroupScore],
    ) -> Option<Self> {
        let edits = examination.repair.as_ref()?.edits.len();
        let groups = assignment.groups.iter().filter_map(|group| {
            let score = scores.iter().find(|score| score.name == group.name)?;
            // Its penalties are not capped at the little that the broken program earned.
            match group.kind {
                GroupKind::Manual => None,
                GroupKind::Requirement { penalty } => {
                    Some((score, points_for(group, penalty, examination)))
                }
                _ => Some((score, group.points)),
            }
        });
        Some(Self {
            edits,
            share: assignment.repair?.share_for(edits),
            groups: groups.collect(),
        })
    }

    /// The better of the program's own score and this credit, before any marker's decision.
    pub fn raise(&self, score: AutomaticScore) -> AutomaticScore {
        AutomaticScore {
            earned: score.earned.max(self.total(|_| None)),
            ..score
        }
    }

    /// Adds a step if the credit is more than the groups earn with the markers' marks.
    pub fn add_to(&self, sum: &mut Sum, adjustment: &Adjustment) {
        let mark_for = |group: &GroupScore| adjustment.mark_for(group);
        let (credit, without_repair) = (self.total(mark_for), self.without_repair(mark_for));
        if credit <= without_repair {
            return;
        }
        let slips = match self.edits {
            1 => "one slip",
            _ => "two slips",
        };
        let unmarked = self.total(|_| None);
        let mut reason = format!(
            "With {slips} mended it would earn {}, and {}% of that is {}",
            points(self.groups.iter().map(|(_, repaired)| repaired).sum()),
            points(self.share * 100.0),
            points(unmarked)
        );
        if credit != unmarked {
            reason += &format!(". The marker's marks make that {}", points(credit));
        }
        sum.step(reason, credit - without_repair);
    }

    /// Why a marker's mark for the named group leaves the score as it is, if the repair is why.
    pub fn reason_for_no_effect(&self, name: &str, adjustment: &Adjustment) -> Option<String> {
        let (group, repaired) = self.groups.iter().find(|(group, _)| group.name == name)?;
        let with = |other: &GroupScore| adjustment.mark_for(other);
        let without = |other: &GroupScore| with(other).filter(|_| other.name != name);
        let credit = self.total(with);
        let is_unchanged = credit == self.total(without).max(self.without_repair(without));
        (is_unchanged && credit > self.without_repair(with)).then(|| {
            format!(
                "the repair already earns {} for \"{}\"",
                points(self.share * repaired),
                group.title
            )
        })
    }

    fn total(&self, mark_for: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
        let each = self.groups.iter().map(|(group, repaired)| {
            let credit = self.share * repaired;
            match mark_for(group) {
                Some(mark) if Some(mark) < group.score => mark.min(credit),
                Some(mark) => mark.max(credit),
                None => credit,
            }
        });
        round(each.sum())
    }

    fn without_repair(&self, mark_for: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
        let groups = self.groups.iter();
        round(
            groups
                .filter_map(|(group, _)| mark_for(group).or(group.score))
                .sum(),
        )
    }
}
