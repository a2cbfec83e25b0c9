//! Works out the partial credit for a program that fails test cases. The program earns credit
//! either because a repair (an automatic fix) makes it pass, or because some steps of its search
//! are correct. The credit is a share of each group's points, and is used only if it is more than
//! the test cases earned.
//!
//! A marker may also give a mark for a group. A mark that is at least what the group's test cases
//! earned can only raise the group's credit, and a lower mark can only lower it. So giving more
//! points never lowers a score.

use super::adjustment::Adjustment;
use super::groups::AutomaticScore;
use super::requirements::points_for;
use super::sum::{Sum, round};
use crate::assignment::{Assignment, GroupKind};
use crate::results::{Examination, GroupScore, SearchStep};
use crate::text::points;

pub(super) struct Credit<'a> {
    basis: CreditBasis,
    share: f64,
    /// Each automatically marked group, with the points that the program would earn in the group if
    /// it passed every test case.
    groups: Vec<(&'a GroupScore, f64)>,
}

#[derive(Clone, Copy)]
enum CreditBasis {
    Repair { edits: usize },
    Steps { earning: usize },
}

impl<'a> Credit<'a> {
    /// Returns the credit for a repair or the credit for the steps of the search, whichever is
    /// larger. Returns `None` if the program earns neither.
    pub fn of(
        assignment: &Assignment,
        examination: &Examination,
        scores: &'a [GroupScore],
    ) -> Option<Self> {
        let repair = examination.repair.as_ref().zip(assignment.repair);
        let for_repair = repair.map(|(repair, settings)| {
            let edits = repair.edits.len();
            (CreditBasis::Repair { edits }, settings.share_for(edits))
        });
        let has_failures = examination.failures().next().is_some();
        let failing_search = examination.search.as_ref().filter(|_| has_failures);
        let search = failing_search.zip(assignment.search_credit.as_ref());
        let for_steps = search.map(|(search, settings)| {
            let steps = search.steps.iter();
            let earning = steps.filter(|step| step.earns_its_part()).count();
            (CreditBasis::Steps { earning }, settings.share_for(search))
        });
        let credits = for_steps
            .into_iter()
            .chain(for_repair)
            .filter(|(_, share)| *share > 0.0);
        // In a tie `max_by` returns the last item, which is the repair: the stronger evidence.
        let (basis, share) =
            credits.max_by(|a, b| round(a.1 * 100.0).total_cmp(&round(b.1 * 100.0)))?;
        let groups = assignment.groups.iter().filter_map(|group| {
            let score = scores.iter().find(|score| score.name == group.name)?;
            // A requirement's penalty is worked out again here, because the penalty in `score` is
            // capped at the few points that the failing program earned.
            match group.kind {
                GroupKind::Manual => None,
                GroupKind::Requirement { penalty } => {
                    Some((score, points_for(group, penalty, examination)))
                }
                _ => Some((score, group.points)),
            }
        });
        Some(Self {
            basis,
            share,
            groups: groups.collect(),
        })
    }

    /// Returns `score`, raised to this credit if the credit is larger. Markers' marks are not
    /// included.
    pub fn raise(&self, score: AutomaticScore) -> AutomaticScore {
        AutomaticScore {
            earned: score.earned.max(self.total(|_| None)),
            ..score
        }
    }

    /// Adds a step that raises `sum` to the credit, unless the groups already earn at least as
    /// much. Both amounts include the markers' marks for groups.
    pub fn add_to(&self, sum: &mut Sum, adjustment: &Adjustment) {
        let mark_for = |group: &GroupScore| adjustment.mark_for(group);
        let (credit, without_credit) = (self.total(mark_for), self.without_credit(mark_for));
        if credit <= without_credit {
            return;
        }
        let unmarked = self.total(|_| None);
        let mut reason = match self.basis {
            CreditBasis::Repair { edits } => format!(
                "With {} fixed, your program would earn {}. You get {}% of that, which is {}",
                if edits == 1 {
                    "one small bug"
                } else {
                    "two small bugs"
                },
                points(self.groups.iter().map(|(_, whole)| whole).sum()),
                points(self.share * 100.0),
                points(unmarked)
            ),
            CreditBasis::Steps { earning } => format!(
                "Your search earns {} points for getting {earning} of the {} steps of the \
                 algorithm right",
                points(unmarked),
                SearchStep::ALL.len()
            ),
        };
        if credit != unmarked {
            reason += &format!(
                ". With the marker's marks for test groups, that becomes {}",
                points(credit)
            );
        }
        sum.step(reason, credit - without_credit);
    }

    /// If this credit stops a marker's mark for the group `name` from changing the score, returns
    /// the reason as words to follow "because".
    pub fn reason_for_no_effect(&self, name: &str, adjustment: &Adjustment) -> Option<String> {
        let (group, whole) = self.groups.iter().find(|(group, _)| group.name == name)?;
        let with = |other: &GroupScore| adjustment.mark_for(other);
        let without = |other: &GroupScore| with(other).filter(|_| other.name != name);
        let credit = self.total(with);
        let is_unchanged = credit == self.total(without).max(self.without_credit(without));
        (is_unchanged && credit > self.without_credit(with)).then(|| {
            let earner = match self.basis {
                CreditBasis::Repair { .. } => "the automatic fix already earns",
                CreditBasis::Steps { .. } => "the correct steps of the search already earn",
            };
            format!(
                "{earner} {} for \"{}\"",
                points(self.share * whole),
                group.title
            )
        })
    }

    fn total(&self, mark_for: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
        let each = self.groups.iter().map(|(group, whole)| {
            let credit = self.share * whole;
            match mark_for(group) {
                Some(mark) if Some(mark) < group.score => mark.min(credit),
                Some(mark) => mark.max(credit),
                None => credit,
            }
        });
        round(each.sum())
    }

    fn without_credit(&self, mark_for: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
        let groups = self.groups.iter();
        round(
            groups
                .filter_map(|(group, _)| mark_for(group).or(group.score))
                .sum(),
        )
    }
}
