//! Counts the moves that a teaching algorithm tries, shows progress, and stops it at its budget.

use indicatif::{ProgressBar, ProgressStyle};
use tourboard::{MAX_SIDE, MOVES, Move};

/// A replay holds this many moves, in a page of about 220 kB.
pub const MOST_RECORDED: u64 = 100_000;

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

#[derive(Default)]
pub struct Spent {
    pub moves: u64,
    /// If they were recorded: a move's letter, or `u` for an undo.
    pub steps: String,
}

pub struct Effort {
    spent: Spent,
    moves_to_record: u64,
    budget: u64,
    bar: ProgressBar,
}

impl Effort {
    pub fn new(budget: u64) -> Self {
        Self {
            spent: Spent::default(),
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
        if self.spent.moves == self.budget {
            return Err(GaveUp::OverBudget);
        }
        self.spent.moves += 1;
        if self.is_recording() {
            self.spent.steps.push(letter_of(step));
        }
        if self.spent.moves.is_multiple_of(MOVES_BETWEEN_UPDATES) {
            self.bar.set_position(self.spent.moves);
        }
        Ok(())
    }

    pub fn count_undo(&mut self) {
        if self.is_recording() {
            self.spent.steps.push('u');
        }
    }

    fn is_recording(&self) -> bool {
        self.spent.moves <= self.moves_to_record
    }

    /// Clears the progress bar.
    pub fn finish(self) -> Spent {
        self.spent
    }
}

/// The digit of its place among the eight moves.
pub fn letter_of(step: Move) -> char {
    let mut lettered = ('0'..).zip(MOVES);
    lettered
        .find(|&(_, other)| other == step)
        .expect("a knight made the move")
        .0
}

/// A bar on stderr that shows only in a terminal, and is cleared when dropped.
pub fn progress_bar(length: u64, template: &'static str) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
