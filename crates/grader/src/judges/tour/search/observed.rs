//! What replaying one run showed.

use std::collections::HashSet;
use std::mem::discriminant;

use tourboard::Point;

use super::breach::{Breach, BreachKind};
use crate::results::Step;

#[derive(Default)]
pub struct RunObservations {
    /// The first breach of each kind.
    pub breaches: Vec<Breach>,
    /// The steps that were put to the test, each with a site that carried it out.
    pub tested: Vec<(Step, Option<usize>)>,
    /// How often anything went wrong, by which the readings of a program are compared.
    pub breach_count: usize,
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

impl RunObservations {
    pub fn add(&mut self, breach: Breach) {
        self.breach_count += 1;
        let is_alike = |known: &Breach| discriminant(&known.kind) == discriminant(&breach.kind);
        if !self.breaches.iter().any(is_alike) {
            self.breaches.push(breach);
        }
    }

    pub fn note_tested(&mut self, step: Step, site: Option<usize>) {
        if !self.has_tested(step) {
            self.tested.push((step, site));
        }
    }

    /// Whether the path has had a step that no tour can have.
    pub fn has_illegal_move(&self) -> bool {
        let mut kinds = self.breaches.iter().map(|breach| &breach.kind);
        self.other_moves > 0
            || kinds.any(|kind| {
                matches!(
                    kind,
                    BreachKind::MovesOffTheBoard { .. } | BreachKind::Revisits { .. }
                )
            })
    }

    pub fn has_tested(&self, step: Step) -> bool {
        self.tested.iter().any(|(tested, _)| *tested == step)
    }

    pub fn breaks(&self, step: Step) -> bool {
        self.breaches
            .iter()
            .any(|breach| breach.kind.step() == step)
    }
}
