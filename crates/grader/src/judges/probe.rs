//! Finds out which input format a program expects. The tour judge and the game judge both use this
//! module.
//!
//! A *probe* is a trial run that is not scored. A *dialogue* is one input format: the way to write
//! a square, such as `2 3` or `b3`, and perhaps a [`Detour`] to get past a menu. [`search`] gives
//! each dialogue a short probe, and spends longer probes only on the dialogues that pass it.

mod caching_runner;
mod detour;

use std::time::Duration;

use super::runner::Conditions;
use crate::sandbox::{Limits, SandboxError};

pub use caching_runner::CachingRunner;
pub use detour::Detour;

/// The formats in which a program may expect a square. `{file}` is `{x}` as a letter, and the
/// formats that use it come last.
pub const SQUARE_FORMS: [&str; 6] = [
    "({x}, {y})",
    "{x} {y}",
    "{x}\n{y}",
    "{x},{y}",
    "{file}{y}",
    "{FILE}{y}",
];
pub const FORMS_WITHOUT_LETTERS: usize = 4;

/// The search for an input format stops after this many trial runs have timed out.
pub const MOST_TIMEOUTS: usize = 4;
/// The most input formats that get the longer trial runs.
const MOST_FOLLOWED_UP: usize = 8;

/// A judge's test of whether the program understands one input format (a dialogue).
pub trait DialogueTest {
    type Dialogue;
    type Found;

    /// Runs the short probe. Returns whether the program prints a board that begins on the square
    /// that was typed.
    fn passes_short_probe(&mut self, dialogue: &Self::Dialogue) -> Result<bool, SandboxError>;

    /// Runs the longer probes. Returns what they showed, or `None` if they do not confirm the input
    /// format.
    fn follow_up(&mut self, dialogue: Self::Dialogue) -> Result<Option<Self::Found>, SandboxError>;

    /// Returns the number of trial runs that have timed out so far.
    fn timeouts(&self) -> usize;
}

/// Tries the input formats in order, and returns the result for the first that the program
/// understands. Returns `None` if no format works before the limits on trial runs are reached.
pub fn search<T: DialogueTest>(
    test: &mut T,
    dialogues: impl IntoIterator<Item = T::Dialogue>,
) -> Result<Option<T::Found>, SandboxError> {
    let mut followed_up = 0;
    for dialogue in dialogues {
        if test.timeouts() >= MOST_TIMEOUTS || followed_up >= MOST_FOLLOWED_UP {
            break;
        }
        if test.passes_short_probe(&dialogue)? {
            followed_up += 1;
            if let Some(found) = test.follow_up(dialogue)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// Returns the assignment's limits, lowered for a trial run. A program that gets input in the wrong
/// format often repeats its prompt for ever, so both its time and its output are limited.
pub fn short_limits(conditions: &Conditions, cpu: Duration, output_bytes: u64) -> Limits {
    let limits = conditions.limits_within(cpu);
    Limits {
        output_bytes: limits.output_bytes.min(output_bytes),
        ..limits
    }
}

/// Replaces the placeholders in `form` with a square's coordinates. Column 1 is the letter `a`, and
/// column 0 is the character before `a`, so that a program's check of that edge can be tested.
pub fn fill_square(form: &str, [x, y]: [i32; 2]) -> String {
    let letter = |first: u8| char::from(first - 1 + x.clamp(0, 26) as u8).to_string();
    form.replace("{x}", &x.to_string())
        .replace("{y}", &y.to_string())
        .replace("{file}", &letter(b'a'))
        .replace("{FILE}", &letter(b'A'))
}
