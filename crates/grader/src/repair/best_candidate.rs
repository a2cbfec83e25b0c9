//! The best of the edits so far, and whether to look for a better.

use super::copy::EditedProgram;
use super::edit::Edit;
use crate::results::Examination;

const MOST_CONFIRMATIONS: usize = 6;
const RANKS_AFTER_AN_ODD_REPAIR: u8 = 2;

/// A program with one more edit made, and how it fares.
pub struct Step<'a> {
    pub edit: Edit,
    pub copy: EditedProgram<'a>,
    pub examination: Examination,
}

pub struct BestCandidate<'a> {
    pub best: Option<Step<'a>>,
    /// The edit that got furthest through the quick filter without getting through it, and how far.
    pub nearest: Option<(usize, Edit)>,
    failures: usize,
    confirmations: usize,
}

pub fn failures(examination: &Examination) -> usize {
    examination.failures().count()
}

/// An edit elsewhere can make up for a slip. It may turn the whole board round, so that the program
/// has habits that are not the handout's, or make the board class as wrong as its caller.
fn oddness(examination: &Examination) -> usize {
    examination.convention.as_ref().map_or(0, String::len)
        + usize::from(examination.earlier_part.is_some())
}

impl<'a> BestCandidate<'a> {
    pub fn new(failures: usize) -> Self {
        Self {
            best: None,
            nearest: None,
            failures,
            confirmations: 0,
        }
    }

    pub fn consider(&mut self, step: Step<'a>) {
        self.confirmations += 1;
        let failures = failures(&step.examination);
        let is_plainer = (self.best.as_ref())
            .is_some_and(|best| oddness(&step.examination) < oddness(&best.examination));
        if failures < self.failures || (failures == self.failures && is_plainer) {
            (self.failures, self.best) = (failures, Some(step));
        }
    }

    /// Whether edits of this rank are still worth trying.
    pub fn is_open_to(&self, rank: u8) -> bool {
        let is_settled = self.best.as_ref().is_some_and(|best| {
            self.failures == 0
                && (oddness(&best.examination) == 0
                    || rank > best.edit.rank + RANKS_AFTER_AN_ODD_REPAIR)
        });
        !is_settled && self.confirmations < MOST_CONFIRMATIONS
    }

    pub fn is_over(&self) -> bool {
        self.failures == 0 || !self.is_open_to(0)
    }

    /// Whether these edits are worth a build. Odd habits are usually the student's own, so they are
    /// not reason enough to go on.
    pub fn wants(&self, batch: &[Edit]) -> bool {
        let has_a_wrong_class =
            (self.best.as_ref()).is_some_and(|best| best.examination.earlier_part.is_some());
        (!self.is_over() || has_a_wrong_class)
            && batch.iter().any(|edit| self.is_open_to(edit.rank))
    }

    /// One statement can often be changed in many ways to the same end.
    pub fn has_repaired(&self, edit: &Edit) -> bool {
        self.failures == 0
            && self
                .best
                .as_ref()
                .is_some_and(|best| (&best.edit.file, &best.edit.unit) == (&edit.file, &edit.unit))
    }
}
