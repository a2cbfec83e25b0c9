//! Defines `Sum`, the running total that scoring builds up. Each change to the total is recorded as
//! a step with a reason, so that feedback can show how the score adds up.

use crate::results::{GroupScore, ScoreStep};

/// Rounds to hundredths, so that the points shown to a student add up. Adding 0.0 turns -0.0 into
/// 0.0.
pub fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// A score that is being added up. `total` is always the points of the test groups plus each later
/// addition or deduction in `steps`, rounded to two decimal places.
pub struct Sum {
    pub total: f64,
    pub steps: Vec<ScoreStep>,
    /// The number of free late days that the student has left.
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
