//! Counts the moves that backtracking or Warnsdorff's rule tries. The counter shows a progress bar,
//! stops the search when `--budget` is used up, and can record the moves for a replay.

use indicatif::{ProgressBar, ProgressStyle};
use tourboard::{MAX_SIDE, MOVES, Move};

/// The most moves that a replay records. That many make a page of about 220 kB.
pub const MOST_RECORDED: u64 = 100_000;

/// The number of moves between updates of the progress bar. A shorter search shows no bar.
const MOVES_BETWEEN_UPDATES: u64 = 1 << 21;

/// The reason why a search stopped without an answer. A tour may still exist.
#[derive(Debug, thiserror::Error)]
pub enum GaveUp {
    #[error("it reached the limit on moves (--budget raises the limit)")]
    OverBudget,
    #[error("the knight is stuck, and this algorithm never undoes a move")]
    Stuck,
    #[error("it visited every square but did not end a knight's move from the start")]
    OpenEnded,
    #[error("the coursework's board holds at most {MAX_SIDE}x{MAX_SIDE}")]
    BoardTooLarge,
}

#[derive(Default)]
pub struct SearchLog {
    pub moves: u64,
    /// The recorded steps, if any: a digit for each move, and `u` for each undo.
    pub steps: String,
}

pub struct MoveCounter {
    log: SearchLog,
    moves_to_record: u64,
    budget: u64,
    bar: ProgressBar,
}

impl MoveCounter {
    pub fn new(budget: u64) -> Self {
        Self {
            log: SearchLog::default(),
            moves_to_record: 0,
            budget,
            bar: progress_bar(
                budget,
                "{bar:30} {human_pos} of at most {human_len} moves tried",
            ),
        }
    }

    pub fn recording(budget: u64) -> Self {
        Self {
            moves_to_record: MOST_RECORDED,
            ..Self::new(budget)
        }
    }

    pub fn count_move(&mut self, step: Move) -> Result<(), GaveUp> {
        if self.log.moves == self.budget {
            return Err(GaveUp::OverBudget);
        }
        self.log.moves += 1;
        if self.is_recording() {
            self.log.steps.push(digit_of(step));
        }
        if self.log.moves.is_multiple_of(MOVES_BETWEEN_UPDATES) {
            self.bar.set_position(self.log.moves);
        }
        Ok(())
    }

    pub fn count_undo(&mut self) {
        if self.is_recording() {
            self.log.steps.push('u');
        }
    }

    fn is_recording(&self) -> bool {
        self.log.moves <= self.moves_to_record
    }

    /// Clears the progress bar, and returns the count and the recorded steps.
    pub fn finish(self) -> SearchLog {
        self.log
    }
}

/// Returns the move's index in `MOVES`, as a digit.
pub fn digit_of(step: Move) -> char {
    let mut numbered = ('0'..).zip(MOVES);
    numbered
        .find(|&(_, other)| other == step)
        .expect("a knight made the move")
        .0
}

/// Returns a progress bar on standard error. The bar shows only in a terminal, and is cleared when
/// it is dropped.
pub fn progress_bar(length: u64, template: &'static str) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
