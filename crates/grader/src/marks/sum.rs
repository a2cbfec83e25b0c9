//! A score, and the steps by which it was reached.

use crate::results::{GroupScore, ScoreStep};

/// To hundredths, so that the points that a student is shown add up. Adding zero clears a minus
/// sign.
pub fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// The steps always add up to the total, to the hundredth.
pub struct Sum {
    pub total: f64,
    pub steps: Vec<ScoreStep>,
    /// How many of the student's free late days the steps have not spent.
    pub free_late_days: u32,
}

impl Sum {
    pub fn of(groups: &[GroupScore]) -> Self {
        Self {
            total: round(groups.iter().filter_map(|group| group.score).sum()),
            steps: Vec::new(),
            free_late_days: 0,
        }
    }

    pub fn step(&mut self, reason: impl Into<String>, change: f64) {
        let change = round(change);
        self.total = round(self.total + change);
        self.steps.push(ScoreStep {
            reason: reason.into(),
            change,
        });
    }

    pub fn not_below_zero(&mut self) {
        if self.total < 0.0 {
            self.step("A score does not go below zero", -self.total);
        }
    }
}
