//! Counts the moves that a teaching algorithm tries, shows progress, and stops it at its budget.

use indicatif::{ProgressBar, ProgressStyle};
use tourboard::MAX_SIDE;

/// A search that ends sooner than this shows no progress at all.
const MOVES_BETWEEN_UPDATES: u64 = 1 << 21;

/// Why an algorithm stopped without an answer. None of these shows that there is no tour.
#[derive(Debug, thiserror::Error)]
pub enum GaveUp {
    #[error("its budget is spent (--budget raises it)")]
    OverBudget,
    #[error("the knight is stuck, and this algorithm never takes a move back")]
    Stuck,
    #[error("it visited every square but did not end a move from the start")]
    OpenEnded,
    #[error("the coursework's board holds at most {MAX_SIDE}x{MAX_SIDE}")]
    BoardTooLarge,
}

pub struct Effort {
    moves: u64,
    budget: u64,
    bar: ProgressBar,
}

impl Effort {
    pub fn new(budget: u64) -> Self {
        Self {
            moves: 0,
            budget,
            bar: progress_bar(
                budget,
                "{bar:30} {human_pos} of at most {human_len} moves tried",
            ),
        }
    }

    pub fn count_move(&mut self) -> Result<(), GaveUp> {
        if self.moves == self.budget {
            return Err(GaveUp::OverBudget);
        }
        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_BETWEEN_UPDATES) {
            self.bar.set_position(self.moves);
        }
        Ok(())
    }

    /// Clears the progress bar and returns the number of moves tried.
    pub fn finish(self) -> u64 {
        self.moves
    }
}

/// A bar on stderr that shows only in a terminal, and is cleared when dropped.
pub fn progress_bar(length: u64, template: &'static str) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
