//! Finds out how a program wants its input typed. The tour judge and the game judge both use it.
//!
//! A probe is a run that is not scored. A dialogue is one way of typing: the form of a square, such
//! as `2 3` or `b3`, and perhaps a [`Detour`] past a menu. [`search`] gives each dialogue a short
//! probe, and spends longer probes only on the dialogues that pass it.

mod caching_runner;
mod detour;

use std::time::Duration;

use super::runner::Conditions;
use crate::sandbox::{Limits, SandboxError};

pub use caching_runner::Remembering;
pub use detour::Detour;

/// The ways of typing a square. `{file}` is `{x}` as a letter, and the forms that use it come last.
pub const SQUARE_FORMS: [&str; 6] = [
    "({x}, {y})",
    "{x} {y}",
    "{x}\n{y}",
    "{x},{y}",
    "{file}{y}",
    "{FILE}{y}",
];
pub const FORMS_WITHOUT_LETTERS: usize = 4;

/// After this many probes have run out of time, a search makes do with what it has seen.
pub const MOST_TIMEOUTS: usize = 4;
/// How many dialogues may have the longer probes.
const MOST_FOLLOWED_UP: usize = 8;

/// A judge's way of telling whether a dialogue suits the program.
pub trait DialogueTest {
    type Dialogue;
    type Found;

    /// The short probe: whether the program shows a board that begins on the square that was typed.
    fn opens(&mut self, dialogue: &Self::Dialogue) -> Result<bool, SandboxError>;

    /// The longer probes. Returns `None` if they are not convincing.
    fn follow_up(&mut self, dialogue: Self::Dialogue) -> Result<Option<Self::Found>, SandboxError>;

    /// How many probes have run out of time.
    fn timeouts(&self) -> usize;
}

/// Returns what was found for the first of the dialogues that suits the program.
pub fn search<T: DialogueTest>(
    test: &mut T,
    dialogues: impl IntoIterator<Item = T::Dialogue>,
) -> Result<Option<T::Found>, SandboxError> {
    let mut followed_up = 0;
    for dialogue in dialogues {
        if test.timeouts() >= MOST_TIMEOUTS || followed_up >= MOST_FOLLOWED_UP {
            break;
        }
        if test.opens(&dialogue)? {
            followed_up += 1;
            if let Some(found) = test.follow_up(dialogue)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// The assignment's limits, lowered for a probe. A program that is given input in the wrong form often
/// asks again without end, so both its time and its output are cut short.
pub fn short_limits(conditions: &Conditions, cpu: Duration, output_bytes: u64) -> Limits {
    let limits = conditions.limits_within(cpu);
    Limits {
        output_bytes: limits.output_bytes.min(output_bytes),
        ..limits
    }
}

/// Fills in the blanks for a square. Column 1 is the letter `a`, and column 0 is the character that
/// comes before `a`, so that a program's check of that edge can be tested.
pub fn fill_square(form: &str, [x, y]: [i32; 2]) -> String {
    let letter = |first: u8| char::from(first - 1 + x.clamp(0, 26) as u8).to_string();
    form.replace("{x}", &x.to_string())
        .replace("{y}", &y.to_string())
        .replace("{file}", &letter(b'a'))
        .replace("{FILE}", &letter(b'A'))
}
