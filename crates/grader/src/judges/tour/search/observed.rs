//! What replaying one run showed.

use std::collections::HashSet;

use tourboard::Point;

use super::breach::{Breach, Fault};
use crate::results::Step;

#[derive(Default)]
pub struct Observed {
    /// The first breach of each kind.
    pub breaches: Vec<Breach>,
    /// The steps that were put to the test, each with a site that carried it out.
    pub tested: Vec<(Step, Option<usize>)>,
    /// How often anything went wrong, by which the readings of a program are compared.
    pub faults: usize,
    pub knights_moves: usize,
    pub other_moves: usize,
    /// How many of the moves were made inside a recursive call.
    pub moves_in_calls: usize,
    pub longest_path: usize,
    /// Whether another move was made after one had failed.
    pub backtracks: bool,
    /// Each move's square, or `None` for going back, with its site.
    pub history: Vec<(Option<Point>, Option<usize>)>,
    /// Each knight's move that was made, as an offset.
    pub offsets: HashSet<Point>,
}

impl Observed {
    pub fn add(&mut self, breach: Breach) {
        self.faults += 1;
        let kind = std::mem::discriminant(&breach.fault);
        if !self
            .breaches
            .iter()
            .any(|known| std::mem::discriminant(&known.fault) == kind)
        {
            self.breaches.push(breach);
        }
    }

    pub fn test(&mut self, step: Step, site: Option<usize>) {
        if !self.tested.iter().any(|(tested, _)| *tested == step) {
            self.tested.push((step, site));
        }
    }

    /// Whether the path has had a step that no tour can have.
    pub fn has_gone_astray(&self) -> bool {
        let mut faults = self.breaches.iter().map(|breach| &breach.fault);
        self.other_moves > 0
            || faults.any(|fault| {
                matches!(
                    fault,
                    Fault::MovesOffTheBoard { .. } | Fault::Revisits { .. }
                )
            })
    }

    pub fn breaks(&self, step: Step) -> bool {
        self.breaches
            .iter()
            .any(|breach| breach.fault.step() == step)
    }
}
